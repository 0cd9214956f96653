"""Reaches the C++ functions that Paddle's Python does not, through a small library of our own."""

import ctypes
import hashlib
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import paddle


@cache
def load(name: str) -> ctypes.CDLL:
    """Compiles NAME.cc against the installed wheel, once per user, and loads it."""
    source = Path(__file__).with_name(f"{name}.cc")
    wheel = Path(paddle.__file__).parent
    key = hashlib.sha256(source.read_bytes() + f"{wheel} {paddle.__version__}".encode())
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pirkit"
    library = folder / f"{name}-{key.hexdigest()[:16]}.so"
    if not library.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            built = Path(scratch, library.name)
            command = [os.environ.get("CXX", "g++"), "-std=c++17", "-O1", "-w", "-fPIC", "-shared"]
            command += [str(source), "-o", str(built), f"-I{wheel}/include"]
            command += [f"-L{wheel}/base", f"-L{wheel}/libs", "-l:libpaddle.so", "-lcommon"]
            command += ["-lphi_core", f"-Wl,-rpath,{wheel}/base:{wheel}/libs"]
            subprocess.run(command, check=True)
            built.replace(library)
    return ctypes.CDLL(str(library))
