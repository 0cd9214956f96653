"""PIR JSON, read and printed."""

import tempfile

import paddle

from ...protocol import Outputs, Request

SUPPORTED = hasattr(paddle.base.core, "deserialize_pir_program")


def load(text: bytes) -> "paddle.static.Program":
    program = paddle.static.Program()
    with tempfile.NamedTemporaryFile() as file:
        file.write(text)
        file.flush()
        paddle.base.core.deserialize_pir_program(file.name, program)
    return program


def answer(request: Request) -> Outputs:
    return {"text": str(load(request.binary("model")))}
