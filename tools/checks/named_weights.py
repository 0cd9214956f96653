"""NumPy and the safetensors package read pirkit's files of weights, and pirkit reads theirs.

Run it with a Python that has both.
"""

import argparse
import io
import json
import os
import struct
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import safetensors
import safetensors.numpy

Arrays = dict[str, Any]

# From a dtype in a program's text to Paddle's code, NumPy's dtype and the code of safetensors.
DTYPES = {
    "b": (0, "bool", "BOOL"),
    "u8": (20, "uint8", "U8"),
    "i8": (21, "int8", "I8"),
    "i16": (1, "int16", "I16"),
    "i32": (2, "int32", "I32"),
    "i64": (3, "int64", "I64"),
    "f8e4m3fn": (32, "int8", "F8_E4M3"),
    "f8e5m2": (33, "int8", "F8_E5M2"),
    "f16": (4, "float16", "F16"),
    "bf16": (22, "uint16", "BF16"),
    "f32": (5, "float32", "F32"),
    "f64": (6, "float64", "F64"),
    "c64": (23, "complex64", "C64"),
    "c128": (24, "complex128", None),
}
SHAPES = [(), (0, 3), (7,), (5, 3), (40, 41, 21)]


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(fault)


def dtype_in(name: str) -> str:
    return name.split("/")[0]


class Model:
    """Random bits in each of the dtypes and each shape, as a program and a .pdiparams."""

    def __init__(self, pirkit: Path, folder: Path, dtypes: list[str]) -> None:
        self.pirkit, self.folder = pirkit, folder
        self.arrays: Arrays = {}
        self.records = b""
        generator = np.random.default_rng(0)
        lines: list[str] = []
        for dtype in sorted(dtypes):
            code, numpy_dtype, _ = DTYPES[dtype]
            for index, shape in enumerate(SHAPES):
                name = f"{dtype}/权重 {index}"
                size = int(np.prod(shape)) * np.dtype(numpy_dtype).itemsize
                data = generator.integers(2 if dtype == "b" else 256, size=size, dtype="u1")
                self.arrays[name] = np.frombuffer(data.tobytes(), numpy_dtype).reshape(shape)
                description = bytes([8, code, *(byte for n in shape for byte in (16, n))])
                self.records += struct.pack("<IQII", 0, 0, 0, len(description))
                self.records += description + data.tobytes()
                lines.append(
                    f'(%{len(lines)}) = "builtin.parameter" () {{parameter_name:"{name}"}}'
                    f" : () -> tensor<{'x'.join([*map(str, shape), dtype])}>"
                )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "m.pir").write_text("\n".join(["{", *lines, "}"]), encoding="utf-8")
        (folder / "m.pdiparams").write_bytes(self.records)

    def run(self, command: str, *arguments: str, zone: str = "UTC0") -> None:
        line = [str(self.pirkit), command, "m.pir", *arguments]
        env = {**os.environ, "TZ": zone}
        done = subprocess.run(line, cwd=self.folder, env=env, capture_output=True, text=True)
        require(done.returncode == 0, f"{line}: {done.stderr}")

    def export(self, name: str) -> bytes:
        files = set()
        for zone in ("UTC0", "CST-8"):
            self.run("weights", "-o", name, zone=zone)
            files.add((self.folder / name).read_bytes())
        require(len(files) == 1, f"{name} differs between two runs")
        return files.pop()

    def take_back(self, form: str, data: bytes) -> None:
        (self.folder / "params").write_bytes(data)
        self.run("convert", "--params", "params", "-o", "back.pir")
        is_same = (self.folder / "back.pdiparams").read_bytes() == self.records
        require(is_same, f"{form}: the weights have changed")
        print(f"{form}: {len(self.arrays)} tensors come back bit for bit")


def saved(save: Callable[..., None], arrays: Arrays) -> bytes:
    stream = io.BytesIO()
    save(stream, **dict(reversed(arrays.items())))
    return stream.getvalue()


def archives_of_numpy(arrays: Arrays) -> Iterator[tuple[str, bytes]]:
    fortran = {name: array.copy(order="F") for name, array in arrays.items()}
    turned = {name: a.byteswap().view(a.dtype.newbyteorder(">")) for name, a in fortran.items()}
    for save in (np.savez, np.savez_compressed):
        yield save.__name__, saved(save, arrays)
        yield f"{save.__name__}, Fortran order", saved(save, fortran)
        yield f"{save.__name__}, Fortran order, big-endian", saved(save, turned)
        with mock.patch("zipfile.ZIP64_LIMIT", 0):
            yield f"{save.__name__}, ZIP64", saved(save, arrays)


def check_npz(model: Model) -> None:
    ours = model.export("w.npz")
    require(zipfile.ZipFile(io.BytesIO(ours)).testzip() is None, "a checksum is wrong")
    read = {k: (a.dtype, a.shape, a.tobytes()) for k, a in np.load(io.BytesIO(ours)).items()}
    wanted = {k: (a.dtype, a.shape, a.tobytes()) for k, a in model.arrays.items()}
    require(read == wanted, "NumPy reads other arrays")
    model.take_back("our .npz", ours)
    for form, data in archives_of_numpy(model.arrays):
        model.take_back(form, data)


def with_other_header(data: bytes) -> bytes:
    """The same file with its keys reversed, escapes, indentation and an odd padding."""
    end = 8 + int.from_bytes(data[:8], "little")
    entries = json.loads(data[8:end], object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    header = json.dumps(entries, indent=1).encode() + b"   "
    return struct.pack("<Q", len(header)) + header + data[end:]


def check_safetensors(model: Model) -> None:
    ours = model.export("w.safetensors")
    tensors = safetensors.deserialize(ours)
    read = {k: (t["dtype"], tuple(t["shape"]), bytes(t["data"])) for k, t in tensors}
    wanted = {k: (DTYPES[dtype_in(k)][2], a.shape, a.tobytes()) for k, a in model.arrays.items()}
    require(read == wanted, "the safetensors package reads other tensors")
    model.take_back("our .safetensors", ours)
    theirs = safetensors.numpy.save(model.arrays, metadata={"format": "np"})
    model.take_back("safetensors.numpy.save", theirs)
    model.take_back("another spelling of the header", with_other_header(theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", type=Path, required=True, help="the program")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the files")
    args = parser.parse_args()
    pirkit = args.pirkit.resolve()
    check_npz(Model(pirkit, args.work / "npz", list(DTYPES)))
    in_form = [dtype for dtype, (_, _, code) in DTYPES.items() if code]
    check_safetensors(Model(pirkit, args.work / "safetensors", in_form))


if __name__ == "__main__":
    main()
