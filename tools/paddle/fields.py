"""Holds what pirkit writes to what the target's own exporter writes, field by field.

Loaders and fusion passes rely on more than an op's definition says. For each op, the forms of each
field are gathered over many models on both sides. fields.txt explains the differences that remain.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from tools.paddle.routes import Judge, model_name
from tools.paddle.workers import call

Op = tuple[str, dict[str, str]]  # A name, and the form of each field.
ABSENT = "absent"


def _json_form(attribute: dict[str, Any]) -> str:
    """An empty array shows no element type, and so suits any."""
    tag: str = attribute["#"].partition("_")[2]
    elements = attribute["D"] if tag == "array" else []
    return f"{_json_form(elements[0])}[]" if elements else tag


def _json_ops(holder: dict[str, Any]) -> Iterator[Op]:
    for region in holder.get("regions", []):
        for op in region["blocks"][0]["ops"]:
            if op["#"] != "p":
                attributes = op["A"] + op.get("OA", [])
                fields = {each["N"]: _json_form(each["AT"]) for each in attributes}
                yield op["#"].removeprefix("1."), fields
                yield from _json_ops(op)


def legacy_ops(model: str) -> list[Op]:
    """A job for a worker of Paddle 2."""
    from paddle.base.proto import framework_pb2 as proto

    ops = []
    for block in proto.ProgramDesc.FromString(Path(model).read_bytes()).blocks:
        for op in block.ops:
            fields = {each.name: proto.AttrType.Name(each.type).lower() for each in op.attrs}
            fields |= {f"in:{slot.parameter}": "listed" for slot in op.inputs}
            fields |= {f"out:{slot.parameter}": "listed" for slot in op.outputs}
            ops.append((op.type, fields))
    return ops


def _ops(model: Path, release: str) -> list[Op]:
    if model.suffix == ".json":
        return list(_json_ops(json.loads(model.read_bytes())["program"]))
    return [(name, fields) for name, fields in call(release, "fields.legacy_ops", model)]


def both_exports(judge: Judge, model: Path, own: Path, release: str) -> tuple[list[Op], list[Op]]:
    """The ops of `model` as pirkit converts it, and those of the release's own export."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, model_name(release))
        is_converted = judge.convert(model, output, release)[0] == 0
        return _ops(output, release) if is_converted else [], _ops(own, release)


def _forms(ops: Iterable[Op]) -> dict[str, dict[str, set[str]]]:
    uses = defaultdict(list)
    for name, fields in ops:
        uses[name].append(fields)
    return {
        name: {key: {use.get(key, ABSENT) for use in each} for key in set().union(*each)}
        for name, each in uses.items()
    }


def differences(ours: Iterable[Op], theirs: Iterable[Op]) -> Iterator[str]:
    """Lines of `OP FIELD FORM`, for each form that only pirkit writes."""
    mine, own = _forms(ours), _forms(theirs)
    for name in sorted(mine.keys() & own.keys()):
        for key in sorted(mine[name].keys() | own[name].keys()):
            known = own[name].get(key, {ABSENT})
            for form in sorted(mine[name].get(key, {ABSENT}) - known):
                is_array = any(other.endswith("[]") for other in known)
                suits = is_array if form == "array" else form.endswith("[]") and "array" in known
                if not suits:
                    yield f"{name} {key} {form}"


def unexplained(format_name: str, found: Iterable[str]) -> list[str]:
    lines = Path(__file__).with_name("fields.txt").read_text().splitlines()
    patterns = [line for line in lines if line and not line.startswith("#")]
    lines = [f"{format_name} {line}" for line in found]
    return [line for line in lines if not any(fnmatchcase(line, glob) for glob in patterns)]
