"""Cuts single ops out of programs, as the inputs of golden cases."""

import fnmatch
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paddle.base.proto import framework_pb2 as pb

MOST_FORMS_TRIED = 16


def variables_of(op: Any) -> list[str]:
    names = [name for slot in (*op.inputs, *op.outputs) for name in slot.arguments]
    for attribute in op.attrs:
        names += [attribute.var_name] if attribute.type == pb.VAR else attribute.vars_name
    return names


def form_of(op: Any, kinds: dict[str, int]) -> tuple[Any, ...]:
    """What may make an op translate in another way."""
    inputs = {name for slot in op.inputs for name in slot.arguments}
    return (
        tuple(
            (slot.parameter, kinds.get(slot.arguments[0]), slot.arguments[0] in inputs)
            for slot in (*op.inputs, *op.outputs)
            if slot.arguments
        ),
        tuple((a.name, a.type, a.b, a.i > 0) for a in op.attrs if not a.name.startswith("op_")),
    )


def single_ops(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each op without a sub-block, and the program's variables."""
    program = pb.ProgramDesc.FromString(path.read_bytes())
    declared = {var.name: var for block in program.blocks for var in block.vars}
    for block in program.blocks:
        for op in block.ops:
            if all(attribute.type not in (pb.BLOCK, pb.BLOCKS) for attribute in op.attrs):
                yield op, declared


def alone(op: Any, declared: dict[str, Any]) -> bytes:
    """A program of the one op, after a feed for each dense tensor that it reads."""
    program = pb.ProgramDesc()
    block = program.blocks.add(idx=0, parent_idx=-1)
    block.vars.extend(
        declared[name] for name in dict.fromkeys(variables_of(op)) if name in declared
    )
    written = {name for slot in op.outputs for name in slot.arguments}
    read = {name for slot in op.inputs for name in slot.arguments}
    for var in block.vars:
        name = var.name
        is_input = name in read or name not in written
        if not is_input or var.persistable or var.type.type != pb.VarType.LOD_TENSOR:
            continue
        feed = block.ops.add(type="feed")
        feed.outputs.add(parameter="Out", arguments=[name])
    block.ops.append(op)
    return bytes(program.SerializeToString())


def translated_ops(pirkit: Path, program: bytes) -> frozenset[str]:
    run = subprocess.run(
        [pirkit, "translate", "-", "--like-paddle"], input=program, capture_output=True
    )
    names = re.findall(r'= "([\w.]+)"', run.stdout.decode())
    return frozenset(names) - {"builtin.parameter", "builtin.set_parameter"}


def plainest_first(path: Path) -> tuple[bool, int, str]:
    return path.stem.endswith(".full"), path.stat().st_size, path.name


def cut(out: Path, sources: list[Path], pattern: str, pirkit: Path) -> int:
    forms: dict[str, dict[Any, bytes]] = defaultdict(dict)
    for folder in sources:
        covered = set(forms)
        for path in sorted(folder.glob("*.pdmodel"), key=plainest_first):
            kinds: dict[str, int] = {}
            for op, declared in single_ops(path):
                if op.type in covered or not fnmatch.fnmatch(op.type, pattern):
                    continue
                kinds = kinds or {name: var.type.type for name, var in declared.items()}
                known, form = forms[op.type], form_of(op, kinds)
                if form not in known and len(known) < MOST_FORMS_TRIED:
                    known[form] = alone(op, declared)

    out.mkdir(parents=True, exist_ok=True)
    for op_type, programs in forms.items():
        seen: frozenset[str] = frozenset()
        count = 0
        for program in programs.values():
            ops = translated_ops(pirkit, program)
            if ops - seen - ({"pd_op.data"} if seen else set()):
                seen |= ops
                count += 1
                suffix = f"-{count}" if count > 1 else ""
                (out / f"{op_type}{suffix}.pdmodel").write_bytes(program)
        if not seen:
            print(f"{op_type}: pirkit translates none of its {len(programs)} forms")
    return 0
