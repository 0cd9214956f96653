"""The Python environments of the runtimes, each installed when it is first needed."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

PADDLE_1 = "1.8.5"  # It only runs the originals whose ops Paddle 2 has dropped.
LEGACY = "2.6.2"
NEWEST = "3.3.1"
RELEASES = [LEGACY, "3.0.0", "3.1.1", "3.2.2", NEWEST]

PACKAGES = {
    **{release: [f"paddlepaddle=={release}", "setuptools"] for release in RELEASES},
    # Its quantisers do not work with a later NumPy.
    LEGACY: [f"paddlepaddle=={LEGACY}", "setuptools", "numpy<2"],
    PADDLE_1: [f"paddlepaddle=={PADDLE_1}", "protobuf<3.21"],
    "openvino": ["openvino==2026.5.1"],
    "netron": ["netron==9.3.8"],
    "lite": ["paddlelite==2.13rc0", "numpy"],
    "paddle2onnx": [
        "paddle2onnx==2.1.0",
        "onnxruntime==1.32.0",
        f"paddlepaddle=={NEWEST}",
        "setuptools",
        # It folds constants with these, and would install them as it runs.
        "polygraphy==0.53.6",
        "onnx_graphsurgeon==0.6.1",
        "sympy",
    ],
    # Paddle2ONNX 1 is the line that reads `.pdmodel` itself.
    "paddle2onnx-1": [
        "paddle2onnx==1.3.1",
        "onnxruntime==1.32.0",
        f"paddlepaddle=={LEGACY}",
        "setuptools",
    ],
}
ON_PYTHON_37 = {PADDLE_1, "lite"}  # They have no wheel for a later one.


def root() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    return Path(os.environ.get("PIRKIT_RUNTIMES", cache / "pirkit-ci/paddle"))


def is_available(name: str) -> bool:
    """Python 3.7 comes from conda-forge, and so needs micromamba."""
    return name not in ON_PYTHON_37 or bool(shutil.which("micromamba"))


def _create(name: str, folder: Path) -> None:
    if not is_available(name):
        sys.exit(f"{name} needs Python 3.7; put micromamba on the path to install it")
    shutil.rmtree(folder, ignore_errors=True)
    if name in ON_PYTHON_37:
        command = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", str(folder)]
        subprocess.run([*command, "python=3.7", "pip"], check=True, stdout=sys.stderr)
    else:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [str(folder / "bin/python"), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, *PACKAGES[name]], check=True, stdout=sys.stderr)


def python_of(name: str) -> Path:
    folder = root() / name
    root().mkdir(parents=True, exist_ok=True)
    with (root() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        mark, wanted = folder / "complete", " ".join(PACKAGES[name])
        if not mark.exists() or mark.read_text() != wanted:
            print(f"installing {name} in {folder}", file=sys.stderr)
            _create(name, folder)
            mark.write_text(wanted)
    return folder / "bin/python"
