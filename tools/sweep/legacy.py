"""Saving and inspecting legacy programs, under Paddle 2.6."""

import sys
from collections.abc import Iterator
from typing import Any

import paddle

from sweep.corpus import SweepError

core = paddle.base.core


def enter_static_mode() -> None:
    if not paddle.__version__.startswith("2.6."):
        raise SweepError(f"building legacy programs needs Paddle 2.6, not {paddle.__version__}")
    paddle.enable_static()
    sys.tracebacklimit = 0  # Each op records the Python stack, which takes a fifth of the time.


def ops_of(desc: Any) -> Iterator[Any]:
    for block in map(desc.block, range(desc.num_blocks())):
        yield from map(block.op, range(block.op_size()))


def op_types(data: bytes) -> set[str]:
    desc = core.ProgramDesc(data)
    return {op.type() for op in ops_of(desc)}


def serialise(desc: Any) -> bytes:
    for op in ops_of(desc):
        op.remove_attr("op_callstack")  # Holds local file paths.
    desc._set_version()
    core.save_op_version_info(desc)
    desc.flush()
    return bytes(desc.serialize_to_string())
