"""Jobs for Paddle 2 that turn a bare legacy program into a model with feeds and weights."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from paddle.base.proto import framework_pb2 as proto

from python.pirkit_adapters.loaders import LOD

TENSOR, FEED_HOLDER, FETCH_HOLDER = 7, 9, 10
DTYPES = {0: "bool", 1: "int16", 2: "int32", 3: "int64", 5: "float32", 6: "float64", 20: "uint8"}
DTYPES |= {21: "int8", 23: "complex64", 24: "complex128"}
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


def _draw(numbers: Any, tensor: Any, size: int, positive: bool) -> Any:
    """`size` stands for each open size. Positive values suit logarithms, roots and counts."""
    shape, dtype = [size if dim < 0 else dim for dim in tensor.dims], DTYPES[tensor.data_type]
    value = numbers.uniform(0.1, 0.9, shape) if positive else numbers.standard_normal(shape)
    if dtype.startswith("complex"):
        value = value + 1j * numbers.standard_normal(shape)
    elif not dtype.startswith("float"):
        value = numbers.integers(int(positive), 2 + int(positive and dtype != "bool"), shape)
    return np.array(value, dtype)


def _weight_record(numbers: Any, tensor: Any) -> bytes:
    """A vector may be a variance or a scale, and so is positive."""
    description = tensor.SerializeToString()
    value = _draw(numbers, tensor, 1, positive=len(tensor.dims) < 2)
    # Two versions and the count of offsets, all 0, precede the description.
    return b"".join([bytes(16), struct.pack("<i", len(description)), description, value.tobytes()])


def close(model: str) -> tuple[bool, list[int]]:
    """Gives whether the program is from Paddle 1, and the values to try for its open sizes."""
    program = proto.ProgramDesc.FromString(Path(model).read_bytes())
    _close(program)
    Path(model).write_bytes(program.SerializeToString())
    # An open size may have to equal a fixed one.
    dims = [dim for var in program.blocks[0].vars for dim in var.type.lod_tensor.tensor.dims]
    sizes = [3, *sorted({dim for dim in dims if 0 < dim < 10 and -1 in dims} - {3})]
    return 0 < program.version.version < PADDLE_2, sizes


def seed(model: str, size: int, positive: bool) -> None:
    """Writes feeds beside the program, and weights unless it has some."""
    path, numbers = Path(model), np.random.default_rng(0)
    blocks = proto.ProgramDesc.FromString(path.read_bytes()).blocks
    tensors = {var.name: var for block in blocks for var in block.vars if var.type.type == TENSOR}
    feeds = {}
    for name in (op.outputs[0].arguments[0] for op in blocks[0].ops if op.type == "feed"):
        declared = tensors[name].type.lod_tensor
        feeds[name] = _draw(numbers, declared.tensor, size, positive)
        if declared.lod_level > 0:
            feeds[name + LOD] = np.unique([0, len(feeds[name]) // 3, len(feeds[name])])
    np.savez(path.with_name("feeds.npz"), **feeds)
    stored = [var.type.lod_tensor.tensor for _, var in sorted(tensors.items()) if var.persistable]
    weights = path.with_suffix(".pdiparams")
    if stored and not weights.exists():
        weights.write_bytes(b"".join(_weight_record(numbers, tensor) for tensor in stored))
