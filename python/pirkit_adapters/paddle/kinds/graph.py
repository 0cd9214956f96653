"""The ops, edges and attributes of a model."""

import itertools
import json
import math
from collections.abc import Iterator
from typing import Any

import paddle

from ...protocol import Outputs, Request, Unsupported
from . import json as json_kind

Record = dict[str, Any]


def plain(value: Any) -> Any:
    if isinstance(value, list):
        return [plain(element) for element in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, paddle.base.core.Place):
        return str(value).removeprefix("Place(").rstrip(")").partition(":")[0]
    return value.name.lower().replace("undefined", "Undefined")


def labels(values: list[Any]) -> list[str | None]:
    return [str(value.hash()) if value.initialized() or value.hash() else None for value in values]


def read_block(block: Any, numbers: Iterator[int]) -> Iterator[Record]:
    number = next(numbers)
    for op in block.ops:
        blocks = list(op.blocks())
        yield {
            "op": op.name(),
            "block": number,
            "inputs": labels(op.operands_source()),
            "outputs": labels(op.results()),
            "arguments": labels(blocks[0].args()) if blocks else [],
            "attributes": {name: plain(value) for name, value in op.attrs().items()},
        }
        for inner in blocks:
            yield from read_block(inner, numbers)


def legacy_attribute(op: Any, name: str) -> Any:
    is_block = op.attr_type(name) == paddle.base.core.AttrType.BLOCK
    return op._block_attr_id(name) if is_block else plain(op.attr(name))


def read_legacy(program: Any) -> Iterator[Record]:
    for number in range(program.num_blocks()):
        block = program.block(number)
        for op in map(block.op, range(block.op_size())):
            yield {
                "op": op.type(),
                "block": number,
                "inputs": op.inputs(),
                "outputs": op.outputs(),
                "attributes": {name: legacy_attribute(op, name) for name in op.attr_names()},
            }


def answer(request: Request) -> Outputs:
    if "pdmodel" in request.inputs:
        ops = list(read_legacy(paddle.base.core.ProgramDesc(request.binary("pdmodel"))))
    elif json_kind.SUPPORTED:
        program = json_kind.load(request.binary("json"))
        ops = list(read_block(program.global_block(), itertools.count()))
    else:
        raise Unsupported("this release has no JSON format")
    return {"ops": json.dumps(ops)}
