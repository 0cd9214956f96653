"""Paddle2ONNX, with ONNX Runtime to run what it writes."""

from . import loaders
from .protocol import Adapter
from .running import run_with

LACKS = "[Nn]ot support|[Oo]nly support|[Uu]nsupported|NOT_IMPLEMENTED|Due to opset version"


def start(name: str) -> Adapter:
    version = loaders.prepare("paddle2onnx").__version__
    kinds = {
        "run": run_with(
            loaders.paddle2onnx,
            has_sequences=False,
            lacked_dtypes=("uint16", "complex64", "complex128"),
        )
    }
    # Version 2 takes any JSON for that of Paddle 3.0, whichever Paddle is installed beside it.
    release = "2.6" if version.startswith(("0.", "1.")) else "3.0"
    return Adapter(name, version, release, kinds, lacks=LACKS)
