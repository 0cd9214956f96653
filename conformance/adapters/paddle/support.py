"""What the module of a kind uses. Such a module defines

    def answer(request: Request) -> Outputs

which raises Unsupported for what this Paddle cannot be asked, and lets Paddle's own exception
reject the input. It may also define SUPPORTED = False, for a release without the feature, and
ISOLATED = True, if answering changes Paddle's global state.
"""

from dataclasses import dataclass

import paddle

VERSION: str = paddle.__version__
RELEASE = ".".join(VERSION.split(".")[:2])

Outputs = dict[str, str | bytes]


@dataclass
class Request:
    options: dict[str, str | bool]
    inputs: dict[str, str | bytes]

    def binary(self, name: str) -> bytes:
        value = self.inputs[name]
        return value.encode() if isinstance(value, str) else value


class Unsupported(Exception):
    """Paddle has no way to do what the request asks."""


paddle.enable_static()
paddle.disable_signal_handler()  # It spends most of a second on a stack trace for each crash.
if RELEASE.startswith("2."):
    # Only this call registers the dialect in 2.6. In 3.x it would switch on the oneDNN ops.
    paddle.pir.translate_to_pir(paddle.base.core.ProgramDesc())
# Paddle fills its tables on first use: once here, and not in every worker.
paddle.pir.translate_to_pir_with_param_map(paddle.base.core.ProgramDesc())
