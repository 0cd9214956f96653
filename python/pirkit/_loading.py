"""The ways to get a program."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from pirkit import _core
from pirkit._core import Program, Value
from pirkit._param_map import LateMap
from pirkit._records import Catalog, Diagnostic, ModelInfo


class ProgramDesc(Protocol):
    """A legacy program as Paddle holds it: `program.desc`."""

    def serialize_to_string(self) -> bytes: ...


Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = ProgramDesc | bytes | bytearray | memoryview | Path


def _bytes_or_path(source: Source) -> bytes | str:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        return os.fsdecode(source)
    serialize = getattr(getattr(source, "desc", source), "serialize_to_string", None)
    if serialize is None:
        raise TypeError(f"expected a ProgramDesc, bytes or a path, not {type(source).__name__}")
    return bytes(serialize())


def _options(
    target: str | None,
    ops: Path | Sequence[Path],
    keep_unknown: bool = False,
    like_paddle: bool = False,
    params: Path | None = None,
) -> _core.LoadOptions:
    files = [os.fsdecode(path) for path in ([ops] if isinstance(ops, str | os.PathLike) else ops)]
    weights = None if params is None else os.fsdecode(params)
    return _core.LoadOptions(target, keep_unknown, like_paddle, files, weights)


def load(
    source: Source,
    *,
    target: str | None = None,
    params: Path | None = None,
    keep_unknown: bool = False,
    like_paddle: bool = False,
    ops: Path | Sequence[Path] = (),
) -> Program:
    """Read a legacy program, JSON or text, from bytes, a file or a model's folder.

    The keywords are the command line's options. Weights stay on disk until `Program.save`.
    """
    options = _options(target, ops, keep_unknown, like_paddle, params)
    return _core.load(_bytes_or_path(source), options, legacy_only=False)


def info(
    source: Path,
    *,
    target: str | None = None,
    params: Path | None = None,
    like_paddle: bool = False,
    ops: Path | Sequence[Path] = (),
    runtime: Path = "",
) -> ModelInfo:
    """Do what `pirkit info` does. A `runtime` is judged instead of the built-in ones."""
    runtimes = [os.fsdecode(runtime)] if runtime else []
    return _core.info(
        os.fsdecode(source), _options(target, ops, True, like_paddle, params), runtimes
    )


def look_up_ops(
    name: str = "", *, target: str | None = None, ops: Path | Sequence[Path] = ()
) -> Catalog:
    """Do what `pirkit ops` does: find a PIR op or a legacy op type, or list all ops."""
    return _core.ops(name, _options(target, ops))


def parse(text: str, *, release: str | None = None, ops: Path | Sequence[Path] = ()) -> Program:
    """Read text of any syntax. Plain text counts as the newest release with its syntax."""
    return _core.parse(text, _options(release, ops))


def translate_to_pir(
    source: Source,
    *,
    target: str | None = None,
    keep_unknown: bool = False,
    like_paddle: bool = False,
    ops: Path | Sequence[Path] = (),
) -> Program:
    """Translate a legacy program."""
    options = _options(target, ops, keep_unknown, like_paddle)
    return _core.load(_bytes_or_path(source), options, legacy_only=True)


def translate_to_pir_with_param_map(
    source: Source,
    *,
    target: str | None = None,
    keep_unknown: bool = False,
    like_paddle: bool = False,
    ops: Path | Sequence[Path] = (),
) -> tuple[Program, dict[str, list[Value]]]:
    """Translate a legacy program, and map each variable to its values, oldest first."""
    program = translate_to_pir(
        source, target=target, keep_unknown=keep_unknown, like_paddle=like_paddle, ops=ops
    )
    return program, LateMap.of(program)


def translate_to_new_ir_with_param_map(
    source: Source,
    *,
    keep_unknown: bool = False,
    like_paddle: bool = False,
    ops: Path | Sequence[Path] = (),
) -> tuple[Program, dict[str, list[Value]]]:
    """`translate_to_pir_with_param_map` under its first name, with Paddle 2.6's ops and syntax."""
    return translate_to_pir_with_param_map(
        source, target="2.6", keep_unknown=keep_unknown, like_paddle=like_paddle, ops=ops
    )


def convert(
    source: Path,
    output: Path,
    *,
    target: str | None = None,
    params: Path | None = None,
    input_shapes: Mapping[str, Sequence[int | str]] | None = None,
    keep_unknown: bool = False,
    like_paddle: bool = False,
    ops: Path | Sequence[Path] = (),
    force: bool = False,
    workarounds: bool = True,
    inputs: Sequence[str] = (),
    outputs: Sequence[str] = (),
    rename: Mapping[str, str] | None = None,
    check: bool = False,
    simplify: bool = False,
    runtime: Path = "",
) -> list[Diagnostic]:
    """Do what `pirkit convert`, `extract` or `rename` does, and return its notes."""
    options = _options(target, ops, keep_unknown, like_paddle, params)
    shapes = input_shapes or {}
    paths = os.fsdecode(source), os.fsdecode(output)
    names = rename or {}
    return _core.convert(
        *paths,
        options,
        shapes,
        force,
        workarounds,
        inputs,
        outputs,
        names,
        check,
        simplify,
        os.fsdecode(runtime),
    )


def simplify(source: Path, output: Path, **options: Any) -> list[Diagnostic]:
    """Do what `pirkit simplify` does, and return its notes. The options are those of `convert`."""
    return convert(source, output, simplify=True, **options)
