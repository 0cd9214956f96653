"""The plain records and the exception that the compiled module makes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from pirkit._core import Value


class Diagnostic(NamedTuple):
    """One finding about an input. `text` is all of it, as the command line shows it.

    Its place is a line and column of text, a block and op of a legacy program, or a byte offset.
    """

    text: str
    severity: Literal["note", "warning", "error"]
    message: str
    file: str | None = None
    rule: str | None = None
    notes: tuple[str, ...] = ()
    line: int | None = None
    column: int | None = None
    block: int | None = None
    op: int | None = None
    offset: int | None = None

    def __str__(self) -> str:
        return self.text


class NamedValue(NamedTuple):
    """A name in a model. For an output, `value` is the value that is fetched."""

    name: str
    role: Literal["input", "parameter", "output", "variable"]
    value: Value | None


class TensorInfo(NamedTuple):
    """An input, an output or a parameter. A size of -1 is known only at run time."""

    name: str
    dtype: str
    shape: tuple[int, ...]


class WeightInfo(NamedTuple):
    """A weight as it is stored. `bytes` is the size of its elements."""

    name: str
    dtype: str
    shape: tuple[int, ...]
    bytes: int


class Support(NamedTuple):
    """Whether a release of Paddle or a runtime can run a model, why not, and what will differ."""

    runs: Literal["as-is", "after-conversion", "no"]
    reasons: list[str]
    warnings: list[str]


class ModelInfo(NamedTuple):
    """What `pirkit info` reports. A string is empty where there is nothing to say."""

    file: str
    format: Literal["pdmodel", "json", "pir"]
    written_by: str
    inputs: list[TensorInfo]
    outputs: list[TensorInfo]
    parameters: list[TensorInfo]
    weights_file: str
    weight_bytes: int
    weight_faults: list[Diagnostic]
    ops: dict[str, int]
    releases: dict[str, Support]
    runtimes: dict[str, Support]


class Difference(NamedTuple):
    """What `pirkit diff` reports: where two programs first part, and each weight that differs."""

    same: bool
    exact: bool
    message: str
    first_op: str
    second_op: str
    weights: dict[str, str]


class FieldInfo(NamedTuple):
    """An operand, an attribute or a result of an op."""

    name: str
    kind: str
    optional: bool
    variadic: bool
    default: str | None


class OpInfo(NamedTuple):
    """An op as some releases define it."""

    name: str
    family: str
    releases: list[str]
    operands: list[FieldInfo]
    attributes: list[FieldInfo]
    results: list[FieldInfo]
    effects: list[str]
    type_rule: str
    differences: list[str]


class RuleInfo(NamedTuple):
    """How a legacy op type is translated."""

    type: str
    op: str
    text: str


class Catalog(NamedTuple):
    """What `pirkit ops` reports."""

    ops: list[OpInfo]
    rules: list[RuleInfo]
    upgrade: str


class Error(Exception):
    """Bad input or misuse. It holds one or more diagnostics, and has the fields of the first."""

    __module__ = "pirkit"

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)
        first = diagnostics[0]
        self.message, self.rule, self.notes = first.message, first.rule, first.notes
        self.file, self.line, self.column = first.file, first.line, first.column
        self.block, self.op, self.offset = first.block, first.op, first.offset

    def __str__(self) -> str:
        return "\n".join(diagnostic.text for diagnostic in self.diagnostics)
