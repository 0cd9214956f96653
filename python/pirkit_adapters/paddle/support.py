"""Sets Paddle up, once and before any fork."""

import paddle

VERSION: str = paddle.__version__
RELEASE = ".".join(VERSION.split(".")[:2])

paddle.enable_static()
paddle.disable_signal_handler()  # It spends most of a second on a stack trace for each crash.
if RELEASE.startswith("2."):
    # Only this call registers the dialect in 2.6. In 3.x it would switch on the oneDNN ops.
    paddle.pir.translate_to_pir(paddle.base.core.ProgramDesc())
# Paddle fills its tables on first use: once here, and not in every worker.
paddle.pir.translate_to_pir_with_param_map(paddle.base.core.ProgramDesc())
