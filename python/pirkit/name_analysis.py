"""Paddle's 13 name-analysis functions, in snake case. None stands for the null value."""

from pirkit._core import (
    get_all_named_values,
    get_all_parameter_values,
    get_output_value_by_name,
    get_parameter_value_by_name,
    get_value_all_names,
    get_value_by_name_in_phi_kernel_program,
    get_value_first_name,
    get_value_input_name,
    get_value_output_names,
    has_only_one_value_name,
    rename_value,
    set_value_name,
    try_get_value_first_name,
)

__all__ = [
    "get_all_named_values",
    "get_all_parameter_values",
    "get_output_value_by_name",
    "get_parameter_value_by_name",
    "get_value_all_names",
    "get_value_by_name_in_phi_kernel_program",
    "get_value_first_name",
    "get_value_input_name",
    "get_value_output_names",
    "has_only_one_value_name",
    "rename_value",
    "set_value_name",
    "try_get_value_first_name",
]
