import os
from collections.abc import Mapping, Sequence
from typing import Any

import pirkit._records

def version() -> str: ...

class Type:
    """The type of a value. It may be used in any program."""

    @staticmethod
    def tensor(dtype: str, shape: Sequence[int]) -> Type:
        """A dense tensor. -1 is a dynamic size."""

    @staticmethod
    def vector(elements: Sequence[Type | None]) -> Type:
        """The type of a list of values."""

    @property
    def kind(self) -> str:
        """'tensor', 'vector', 'tensor_array', 'selected_rows' and so on."""

    @property
    def dtype(self) -> str | None:
        """The type of the elements, such as 'float32'."""

    @property
    def shape(self) -> list[int] | None: ...
    @property
    def elements(self) -> list[Type | None]:
        """The types in a vector."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __repr__(self) -> str: ...

class Value:
    """An op's result or a block's argument."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def erased(self) -> bool:
        """Whether it has been erased. Any other use then raises Error."""

    def type(self) -> Type | None:
        """None for a result that the op does not produce."""

    def set_type(self, type: Type | None) -> None: ...
    def get_defining_op(self) -> Operation | None:
        """None for an argument."""

    def index(self) -> int:
        """Which result or positional argument this is."""

    @property
    def block(self) -> Block: ...
    def all_used_ops(self) -> list[Operation]:
        """The op of each use, newest first."""

    def use_empty(self) -> bool: ...
    def replace_all_uses_with(self, value: Value | None) -> None: ...
    def __repr__(self) -> str: ...

class Operation:
    """A node of a program."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def erased(self) -> bool:
        """Whether it has been erased. Any other use then raises Error."""

    def name(self) -> str: ...
    @property
    def location(self) -> str:
        """Where in its source the op is, as diagnostics say it."""

    def operands_source(self) -> list[Value | None]:
        """The values that the op reads. An absent one is None."""

    def operand_source(self, index: int) -> Value | None: ...
    def set_operand(self, index: int, value: Value | None) -> None: ...
    def results(self) -> list[Value]: ...
    def result(self, index: int) -> Value: ...
    def attrs(self) -> dict[str, Any]:
        """A copy of the attributes."""

    def set_attr(self, name: str, value: object | None, kind: str | None = None) -> None:
        """
        None removes the attribute. `kind`, such as 'i64' or 'f32[]', overrides the op's spec.
        """

    def blocks(self) -> list[Block]:
        """The block of each region."""

    def get_parent_block(self) -> Block: ...
    def move_before(self, op: Operation) -> None: ...
    def move_to_block_end(self, block: Block) -> None: ...
    def erase(self) -> None:
        """Removes the op for good. Raises Error if a result is still used."""

    def __repr__(self) -> str: ...

class Block:
    """A list of ops, with its arguments."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def erased(self) -> bool:
        """Whether it has been erased. Any other use then raises Error."""

    @property
    def ops(self) -> list[Operation]:
        """A list of the ops as they are now."""

    def walk(self) -> list[Operation]:
        """A list of the ops at any depth, each ahead of those inside it."""

    @property
    def parent_op(self) -> Operation | None: ...
    def args(self) -> list[Value]: ...
    def kwargs(self) -> dict[str, Value]: ...
    def add_arg(self, type: Type) -> Value: ...
    def add_kwarg(self, keyword: str, type: Type) -> Value: ...
    def erase_arg(self, value: Value) -> None:
        """Erases an unused argument of either kind."""

    def create_op(
        self,
        name: str,
        operands: Sequence[Value | None] = (),
        result_types: Sequence[Type | None] = (),
        attrs: Mapping[str, object] | None = None,
        *,
        num_blocks: int = 0,
        before: Operation | None = None,
    ) -> Operation:
        """
        Adds an op ahead of `before`, or at the end. Only `verify` checks it against its spec.
        """

class Program:
    """A program, with the weights that it was loaded with."""

    def __init__(self, release: str | None = None) -> None: ...
    @property
    def release(self) -> str:
        """The release of Paddle whose op definitions it follows, such as '3.3'."""

    @property
    def notes(self) -> list[pirkit._records.Diagnostic]:
        """The upgrades and corrections that made it, and any warnings."""

    def global_block(self) -> Block: ...
    def param_map(self) -> dict[str, list[Value]]:
        """
        The values of each legacy variable, oldest first. Empty unless it was translated.
        """

    def names(self, reference: str | None = None) -> list[pirkit._records.NamedValue]:
        """
        All named values, or those that `reference` means: 'x', 'output:x' or '%12'.
        """

    def rename(self, names: Mapping[str, str]) -> list[pirkit._records.Diagnostic]:
        """
        Renames inputs, outputs and parameters all at once, with the weights. Returns notes.
        """

    def extract(self, *, inputs: Sequence[str] = (), outputs: Sequence[str]) -> Program:
        """
        A new program that computes `outputs` from `inputs`, or from the inputs that it needs.
        """

    def set_input_shapes(self, shapes: Mapping[str, Sequence[int | str]]) -> None:
        """
        Fixes the sizes of inputs, or frees them with 'any', and carries them forward.
        """

    def graph(self, *, format: str = "dot", around: str | None = None, depth: int = 3) -> str:
        """
        A picture as 'dot' or 'svg', of the program or of `depth` ops around one value.
        """

    def save_graph(
        self, path: str | os.PathLike[str], *, around: str | None = None, depth: int = 3
    ) -> None:
        """Writes that picture as .dot or .svg, by the extension."""

    def simplify(self) -> list[pirkit._records.Diagnostic]:
        """
        Folds constants and batch norms, and drops needless ops. Returns what it did.
        """

    def clone(self) -> Program:
        """A copy with the same weights, and without the parameter map."""

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        target: str | None = None,
        keep_unknown: bool = False,
        force: bool = False,
        workarounds: bool = True,
        runtime: str | None = None,
    ) -> list[pirkit._records.Diagnostic]:
        """
        Writes .json, .pdmodel or .pir by the extension, and the weights beside. Returns notes.
        """

    def exact_text(self) -> str:
        """Text that reads back to an identical program."""

    def __repr__(self) -> str: ...

class Variables:
    def __init__(self, program: Program) -> None: ...
    def first(self, most: int | None) -> dict[str, list[Value]]: ...

class LoadOptions:
    def __init__(
        self,
        target: str | None,
        keep_unknown: bool,
        like_paddle: bool,
        ops: Sequence[str],
        params: str | None,
    ) -> None: ...

def load(source: object, options: LoadOptions, legacy_only: bool) -> Program: ...
def list_weights(program: Program) -> list[pirkit._records.WeightInfo]: ...
def export_weights(program: Program, path: str) -> list[pirkit._records.Diagnostic]: ...
def parse(text: str, options: LoadOptions) -> Program: ...
def convert(
    source: str,
    output: str,
    options: LoadOptions,
    shapes: Mapping[str, Sequence[int | str]],
    force: bool,
    workarounds: bool,
    inputs: Sequence[str],
    outputs: Sequence[str],
    names: Mapping[str, str],
    check: bool,
    simplify: bool,
    runtime: str,
) -> list[pirkit._records.Diagnostic]: ...
def verify(program: Program, *, strict: bool = False) -> list[pirkit._records.Diagnostic]:
    """
    Every rule that the program breaks. `strict` reports warnings as errors.
    """

def compare(
    first: Program, second: Program, *, weights: bool = False
) -> pirkit._records.Difference:
    """What `diff` finds, as data."""

def info(path: str, options: LoadOptions, runtimes: Sequence[str]) -> pirkit._records.ModelInfo: ...
def ops(name: str, options: LoadOptions) -> pirkit._records.Catalog: ...
def diff(first: Program, second: Program, *, weights: bool = False) -> str | None:
    """The first difference in structure, and with `weights` each one that differs; or None."""

class RunOptions:
    def __init__(
        self,
        outputs: Sequence[str],
        shapes: Mapping[str, Sequence[int]],
        seed: int,
        random_weights: bool,
        threads: int,
        max_memory: int | None,
        max_steps: int | None,
    ) -> None: ...

class Runner:
    def __init__(self, program: Program, options: RunOptions) -> None: ...
    def run(self, feeds: Sequence[tuple[str, bytes]]) -> list[tuple[str, bytes]]: ...
    def seeded_feeds(self) -> list[tuple[str, bytes]]: ...

def check(
    first: Program, second: Program, feeds: Sequence[tuple[str, bytes]], options: RunOptions
) -> tuple[str, str]: ...
def get_value_input_name(value: Value | None) -> str | None:
    """The name of an argument, a parameter, a data op or a constant tensor."""

def get_value_output_names(value: Value | None) -> list[str]:
    """A name for each use by shadow_output or set_parameter, newest first."""

def get_value_all_names(value: Value | None) -> list[str]:
    """The input name, then the output names."""

def try_get_value_first_name(value: Value | None) -> str | None: ...
def get_value_first_name(value: Value | None) -> str:
    """Raises Error if the value has no name."""

def has_only_one_value_name(value: Value | None) -> bool:
    """Whether the value has at most one distinct name."""

def get_parameter_value_by_name(program: Program, name: str) -> Value | None: ...
def get_output_value_by_name(program: Program, name: str) -> Value | None:
    """
    The operand of a shadow_output, or the result of a data, feed or fetch op.
    """

def get_value_by_name_in_phi_kernel_program(program: Program, name: str) -> Value | None:
    """The operand of a shadow_output, or the result of a lowered data op."""

def get_all_parameter_values(program: Program) -> dict[str, Value]: ...
def get_all_named_values(program: Program) -> dict[str, Value]:
    """The values of the top block, each under its first name."""

def set_value_name(value: Value, name: str) -> None:
    """
    Sets the name of a parameter or data op, or that of a newest use by shadow_output.
    """

def rename_value(value: Value | None, new_name: str, block: Block) -> dict[str, str]:
    """
    Sets the input name and every output name, and maps each old name to the new one.
    """
