"""A legacy program, translated and printed."""

import paddle
from google.protobuf.message import DecodeError
from paddle.base.proto import framework_pb2

from ...protocol import Outputs, Request, Unsupported


def reads_out_of_bounds(model: bytes) -> bool:
    """Paddle checks neither the index of a block nor the number of select_input's values."""
    try:
        blocks = framework_pb2.ProgramDesc.FromString(model).blocks
    except (DecodeError, UnicodeDecodeError):
        return False
    links = [link for block in blocks for link in (block.parent_idx, block.forward_block_idx)]
    indices = [link for link in links if link != -1]
    for op in (op for block in blocks for op in block.ops):
        indices += [attr.block_idx for attr in op.attrs if attr.HasField("block_idx")]
        values = sum(len(slot.arguments) for slot in op.inputs if slot.parameter == "X")
        if op.type == "select_input" and values < 2:
            return True
    return any(not 0 <= index < len(blocks) for index in indices)


def answer(request: Request) -> Outputs:
    if "ops" in request.inputs or "keep-unknown" in request.options:
        raise Unsupported("Paddle has no way to add ops or to keep unknown ones")
    if reads_out_of_bounds(request.binary("model")):
        raise Unsupported("Paddle reads out of bounds: it mostly crashes, but not in every run")
    legacy = paddle.base.core.ProgramDesc(request.binary("model"))
    program, names = paddle.pir.translate_to_pir_with_param_map(legacy)
    outputs: Outputs = {"text": str(program)}
    if "param-map" in request.options:
        outputs["map"] = repr(names)
    return outputs
