"""Running and checking models. NumPy is imported only when arrays go in or come out."""

from __future__ import annotations

import importlib
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pirkit import _core
from pirkit._core import Program
from pirkit._loading import Source, load

# The values are NumPy's arrays, or for feeds anything that `numpy.asarray` takes.
Arrays: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class CheckReport:
    """What `pirkit check --json` gives. `str()` gives the command's text."""

    same: bool
    agreement: str
    outputs: list[dict[str, Any]]
    parting: dict[str, Any] | None
    notes: list[str]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.same


def _numpy() -> Any:
    try:
        return importlib.import_module("numpy")
    except ImportError as error:
        raise ImportError("arrays need NumPy: pip install numpy") from error


def _encode(feeds: Arrays | None) -> list[tuple[str, bytes]]:
    encoded = []
    for name, array in (feeds or {}).items():
        stream = io.BytesIO()
        _numpy().save(stream, array)
        encoded.append((name, stream.getvalue()))
    return encoded


def _decode(encoded: list[tuple[str, bytes]]) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name, data in encoded:
        key = name
        while key in arrays:
            key += f"@{len(arrays)}"
        arrays[key] = _numpy().load(io.BytesIO(data))
    return arrays


def _program(model: Program | Source) -> Program:
    return model if isinstance(model, Program) else load(model)


def _run_options(
    *,
    outputs: Sequence[str] = (),
    input_shapes: Mapping[str, Sequence[int]] | None = None,
    seed: int = 0,
    random_weights: bool = False,
    threads: int = 0,
    max_memory: int | None = None,
    max_steps: int | None = None,
) -> _core.RunOptions:
    names = [outputs] if isinstance(outputs, str) else outputs
    shapes = input_shapes or {}
    return _core.RunOptions(names, shapes, seed, random_weights, threads, max_memory, max_steps)


class Runner:
    """A model that is ready to be run many times. Later edits of the program do not reach it.

    The keywords are the options of `pirkit run`: `outputs`, `input_shapes`, `seed`,
    `random_weights`, `threads`, `max_memory` in bytes, and `max_steps`.
    """

    def __init__(self, model: Program | Source, **options: Any) -> None:
        self._runner = _core.Runner(_program(model), _run_options(**options))

    def seeded_feeds(self) -> dict[str, Any]:
        """Feeds that are valid for the model, the same for the same seed."""
        return _decode(self._runner.seeded_feeds())

    def run(self, feeds: Arrays | None = None) -> dict[str, Any]:
        """The outputs by name, in the order of their columns. By default the feeds are seeded."""
        return _decode(self._runner.run(_encode(feeds)))


def run(model: Program | Source, feeds: Arrays | None = None, **options: Any) -> dict[str, Any]:
    """Run a model once. The keywords are those of `Runner`."""
    return Runner(model, **options).run(feeds)


def check_models(
    first: Program | Source, second: Program | Source, feeds: Arrays | None = None, **options: Any
) -> CheckReport:
    """Do what `pirkit check` does. The keywords are those of `Runner`."""
    programs = _program(first), _program(second)
    text, fields = _core.check(*programs, _encode(feeds), _run_options(**options))
    members = json.loads(fields)
    del members["version"]
    return CheckReport(**members, text=text)
