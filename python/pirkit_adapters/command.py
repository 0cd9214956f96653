"""The command `pirkit-adapter`. The module of each name's first word defines `start(name)`."""

import argparse
import importlib
import os
import shlex
import sys
from pathlib import Path

from . import netron
from .protocol import take_standard_output
from .worker import serve

# What pip must install for each adapter.
PACKAGES = {
    "paddle": "paddlepaddle setuptools",
    "paddle-predictor": "paddlepaddle setuptools",
    "openvino": "openvino",
    "lite": "paddlelite==2.13rc0 numpy",
    "paddle2onnx": "paddle2onnx onnxruntime paddlepaddle setuptools onnx_graphsurgeon sympy",
    "netron": "netron",
}


def how_to_install(name: str) -> str:
    if name == "lite" and sys.version_info[:2] != (3, 7):
        return (
            "Its wheel is for Python 3.7. Install it there, and name that Python with --python:\n"
            f"  python3.7 -m pip install {PACKAGES[name]}"
        )
    return f"Install it with:\n  {shlex.quote(sys.executable)} -m pip install {PACKAGES[name]}"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="pirkit-adapter",
        description="Answers pirkit's conformance protocol with a runtime.",
        epilog="Example: pirkit-conformance --impl 'pirkit-adapter openvino' --filter run",
    )
    parser.add_argument("name", choices=PACKAGES, metavar="NAME", help=", ".join(PACKAGES))
    parser.add_argument("--python", metavar="EXE", help="the Python that has the runtime")
    options = parser.parse_args()
    if options.python:
        try:
            os.execvp(options.python, [options.python, str(Path(__file__).parent), options.name])
        except OSError as error:
            sys.exit(f"pirkit-adapter: cannot run {options.python}: {error.strerror}")

    os.environ.setdefault("OMP_NUM_THREADS", "1")
    replies = take_standard_output()
    try:
        if options.name == "netron":
            netron.take_over(replies)
        module = importlib.import_module(f".{options.name.partition('-')[0]}", __package__)
        adapter = module.start(options.name)
    except ModuleNotFoundError as error:
        missing = f"{options.name} needs the module {error.name}, which this Python lacks"
        sys.exit(f"pirkit-adapter: {missing}. {how_to_install(options.name)}")
    serve(adapter, replies)
