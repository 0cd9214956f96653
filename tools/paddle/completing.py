"""Jobs for Paddle 2 that turn a bare legacy program into a model with feeds and weights."""

from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from paddle.base.proto import framework_pb2 as proto

from tools.paddle.loaders import LOD
from tools.paddle.seeding import shared_tool

TENSOR, FEED_HOLDER, FETCH_HOLDER = 7, 9, 10
PADDLE_2 = 2_000_000
# Outputs that only serve a gradient, and whose contents no release promises.
SCRATCH = {"XShape", "ReserveSpace", "Reserve", "DropoutState", "SavedMean", "SavedVariance"}


def _add_op(block: Any, kind: str, source: str, target: str, column: int) -> None:
    op = block.ops.add(type=kind)
    op.inputs.add(parameter="X", arguments=[source])
    op.outputs.add(parameter="Out", arguments=[target])
    op.attrs.add(name="col", type=proto.INT, i=column)


def _close(program: Any) -> None:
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


def _feeds(tool: ModuleType, tensors: list[Any], size: int, positive: bool) -> dict[str, Any]:
    feeds = {}
    for tensor in tensors:
        shape = [size if dim < 0 else dim for dim in tensor.dims]
        dtype, rng = tool.PROTO_DTYPES[tensor.dtype], tensor.rng(0)
        value = rng.uniform(0.1, 0.9, shape) if positive else rng.standard_normal(shape)
        if dtype.startswith("complex"):
            value = value + 1j * rng.standard_normal(shape)
        elif not dtype.startswith("float"):
            value = rng.integers(int(positive), 2 + int(positive and dtype != "bool"), shape)
        feeds[tensor.name] = np.array(value, dtype)
        if tensor.is_sequence:
            feeds[tensor.name + LOD] = np.unique([0, shape[0] // 3, shape[0]])
    return feeds


def close(model: str) -> tuple[bool, list[int]]:
    """Gives whether the program is from Paddle 1, and the values to try for its open sizes."""
    program = proto.ProgramDesc.FromString(Path(model).read_bytes())
    _close(program)
    Path(model).write_bytes(program.SerializeToString())
    # An open size may have to equal a fixed one.
    dims = [dim for var in program.blocks[0].vars for dim in var.type.lod_tensor.tensor.dims]
    sizes = [3, *sorted({dim for dim in dims if 0 < dim < 10 and -1 in dims} - {3})]
    return 0 < program.version.version < PADDLE_2, sizes


def seed(model: str, shared: str, size: int, positive: bool) -> None:
    tool, path = shared_tool(shared), Path(model)
    tool.PROTO_DTYPES.update({1: "int16", 21: "int8", 23: "complex64", 24: "complex128"})
    inputs, weights = tool.describe(path)
    if weights:
        tool.write_params(weights, 1.0, 0, path.with_suffix(".pdiparams"))
    np.savez(path.with_name("feeds.npz"), **_feeds(tool, inputs, size, positive))
