"""Turns bare legacy programs into models with inputs, weights and reference outputs.

Usage, under Paddle 2.6: make_runnable.py SHARED OUT PROGRAM.pdmodel...

OUT/NAME/ gets model.pdmodel, model.pdiparams, feeds.npz and outputs.npz, or else `skipped`, which
says why the program is no oracle. A folder that has either result is left alone.

A program that says it is from Paddle 1 runs in the Python that $PADDLE1 names, if that is set.
"""

import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from paddle.base.proto import framework_pb2 as proto
from paddle_runs import differences, load_judge

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from sweep.isolate import JobError, isolated

TENSOR, FEED_HOLDER, FETCH_HOLDER = 7, 9, 10
PADDLE_2 = 2_000_000
# Outputs that only serve a gradient, and whose contents no release promises.
SCRATCH = {"XShape", "ReserveSpace", "Reserve", "DropoutState", "SavedMean", "SavedVariance"}


def _add_op(block: Any, kind: str, source: str, target: str, column: int) -> None:
    op = block.ops.add(type=kind)
    op.inputs.add(parameter="X", arguments=[source])
    op.outputs.add(parameter="Out", arguments=[target])
    op.attrs.add(name="col", type=proto.INT, i=column)


def close(program: Any) -> None:
    """Feeds what is never written and, unless there are fetches, fetches what is never read."""
    top = program.blocks[0]
    tensors = {var.name: var for var in top.vars if var.type.type == TENSOR}
    body = [op for op in top.ops if op.type not in ("feed", "data")]
    feeds: dict[str, None] = {}
    written: set[str] = set()
    unread: dict[str, None] = {}
    for op in body:
        for name in (name for slot in op.inputs for name in slot.arguments if name in tensors):
            unread.pop(name, None)
            if name not in written and not tensors[name].persistable:
                feeds[name] = None
        for slot in op.outputs:
            written.update(slot.arguments)
            if slot.parameter not in SCRATCH:
                unread.update(dict.fromkeys(name for name in slot.arguments if name in tensors))
    for name, kind in (("feed", FEED_HOLDER), ("fetch", FETCH_HOLDER)):
        if all(var.name != name for var in top.vars):
            top.vars.add(name=name, persistable=True).type.type = kind
    del top.ops[:]
    for column, name in enumerate(feeds):
        _add_op(top, "feed", "feed", name, column)
    top.ops.extend(body)
    if all(op.type != "fetch" for op in body):
        for column, name in enumerate(unread):
            _add_op(top, "fetch", name, "fetch", column)


def _feeds(judge: ModuleType, tensors: list[Any], size: int, positive: bool) -> dict[str, Any]:
    feeds = {}
    for tensor in tensors:
        shape = [size if dim < 0 else dim for dim in tensor.dims]
        dtype, rng = judge.PROTO_DTYPES[tensor.dtype], tensor.rng(0)
        value = rng.uniform(0.1, 0.9, shape) if positive else rng.standard_normal(shape)
        if dtype.startswith("complex"):
            value = value + 1j * rng.standard_normal(shape)
        elif not dtype.startswith("float"):
            value = rng.integers(int(positive), 2 + int(positive and dtype != "bool"), shape)
        feeds[tensor.name] = np.array(value, dtype)
        if tensor.is_sequence:
            feeds[tensor.name + judge.LOD] = np.unique([0, shape[0] // 3, shape[0]])
    return feeds


def _run_in_paddle1(folder: Path) -> list[Any]:
    script = Path(__file__).with_name("run_in_paddle1.py")
    command = [os.environ["PADDLE1"], str(script), str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise JobError(done.stderr[-600:])
    return list(np.load(folder / "outputs.npz").values())


def _attempt(judge: ModuleType, folder: Path, size: int, positive: bool, old: bool) -> None:
    model, params = folder / "model.pdmodel", folder / "model.pdiparams"
    inputs, weights = judge.describe(model)
    judge.write_params(weights, 1.0, 0, params)
    feeds = _feeds(judge, inputs, size, positive)
    np.savez(folder / "feeds.npz", **feeds)
    if old:
        first = second = _run_in_paddle1(folder)
    else:
        first, second = (judge.run(model, params, [feeds])[0] for _ in range(2))
    if not first or not all(np.isfinite(output).all() for output in first):
        raise ValueError("no outputs, or outputs that are not finite")
    if differences(judge, first, second):
        raise ValueError("the outputs are random")
    np.savez(folder / "outputs.npz", *first)


def prepare(judge: ModuleType, source: Path, folder: Path) -> None:
    program = proto.ProgramDesc.FromString(source.read_bytes())
    close(program)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.pdmodel").write_bytes(program.SerializeToString())

    old = 0 < program.version.version < PADDLE_2
    if old and "PADDLE1" not in os.environ:
        return

    def search() -> None:
        # A dynamic size may have to equal a fixed one, and an op may need positive inputs.
        tensors = [var.type.lod_tensor.tensor for var in program.blocks[0].vars]
        dims = [dim for tensor in tensors for dim in tensor.dims]
        sizes = [3, *sorted({dim for dim in dims if 0 < dim < 10 and -1 in dims} - {3})]
        errors = []
        if old:  # Each attempt would import Paddle 1 anew.
            return _attempt(judge, folder, sizes[0], False, old)
        for size in sizes:
            for positive in (False, True):
                try:
                    return _attempt(judge, folder, size, positive, old)
                except Exception as error:
                    errors.append(error)
        raise errors[0]

    try:
        isolated(search)
    except JobError as error:
        (folder / "outputs.npz").unlink(missing_ok=True)
        (folder / "skipped").write_text(f"{error}\n")


def main() -> None:
    shared, out, *sources = map(Path, sys.argv[1:])
    judge = load_judge(shared)
    for source in sources:
        folder = out / source.stem
        if not (folder / "outputs.npz").exists() and not (folder / "skipped").exists():
            prepare(judge, source, folder)


if __name__ == "__main__":
    main()
