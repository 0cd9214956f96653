"""Text, read and printed again. Paddle removed its parser after 2.6."""

import signal

import paddle

from ...protocol import Outputs, Request, Unsupported

SUPPORTED = hasattr(paddle.pir, "parse_program")
CPU_SECONDS = 0.5


def answer(request: Request) -> Outputs:
    text = request.binary("text")
    if "exact" in request.options or text.startswith(b"pir exact"):
        raise Unsupported("Paddle has no exact text")
    if b"pd_op.if" in text or b"pd_op.while" in text:
        raise Unsupported("Paddle's parser has no control flow")
    # Its lexer loops for ever on some texts that end early. This timer then ends the worker.
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        return {"text": str(paddle.pir.parse_program(text))}
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
