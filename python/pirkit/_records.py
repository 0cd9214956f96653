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
