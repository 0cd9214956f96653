"""Translate, inspect, edit and convert PaddlePaddle programs. Paddle itself is not needed."""

from pirkit import _core, name_analysis
from pirkit._core import Block, Operation, Program, Type, Value, compare, diff, verify
from pirkit._loading import (
    convert,
    info,
    load,
    look_up_ops,
    parse,
    simplify,
    translate_to_new_ir_with_param_map,
    translate_to_pir,
    translate_to_pir_with_param_map,
)
from pirkit._records import Diagnostic, Error, NamedValue
from pirkit._running import CheckReport, Runner, check_models, run
from pirkit._weights import export_weights, list_weights

__version__ = _core.version()

__all__ = [
    "Block",
    "CheckReport",
    "Diagnostic",
    "Error",
    "NamedValue",
    "Operation",
    "Program",
    "Runner",
    "Type",
    "Value",
    "__version__",
    "check_models",
    "compare",
    "convert",
    "diff",
    "export_weights",
    "info",
    "list_weights",
    "load",
    "look_up_ops",
    "name_analysis",
    "parse",
    "run",
    "simplify",
    "translate_to_new_ir_with_param_map",
    "translate_to_pir",
    "translate_to_pir_with_param_map",
    "verify",
]
