"""A legacy program, translated and printed."""

import paddle  # type: ignore[import-not-found]
from support import Outputs, Request, Unsupported


def answer(request: Request) -> Outputs:
    if "ops" in request.inputs or "keep-unknown" in request.options:
        raise Unsupported("Paddle has no way to add ops or to keep unknown ones")
    legacy = paddle.base.core.ProgramDesc(request.binary("model"))
    program, names = paddle.pir.translate_to_pir_with_param_map(legacy)
    outputs: Outputs = {"text": str(program)}
    if "param-map" in request.options:
        outputs["map"] = repr(names)
    return outputs
