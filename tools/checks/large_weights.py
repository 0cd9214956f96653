"""Measures the memory that large weights take to convert, to export and to read by name.

With --rounds it also times the conversion beside `cp`.
"""

import argparse
import filecmp
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

COLUMNS = 1 << 14
MEMORY_LIMIT_MIB = 100
TIME_LIMIT = 1.3


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def write_model(folder: Path, count: int, rows: int, sparse: bool) -> None:
    """It has `count` weights of float32[rows, COLUMNS]."""
    description = b"\x08\x05\x10" + varint(rows) + b"\x10" + varint(COLUMNS)
    header = struct.pack("<IQIi", 0, 0, 0, len(description)) + description
    size = 4 * rows * COLUMNS
    block = os.urandom(1 << 20)
    lines = []
    with (folder / "model.pdiparams").open("wb") as weights:
        for index in range(count):
            lines.append(
                f'(%{index}) = "builtin.parameter" () {{parameter_name:"w{index:04}"}}'
                f" : () -> tensor<{rows}x{COLUMNS}xf32>"
            )
            weights.write(header)
            if sparse:
                weights.truncate(weights.seek(size, os.SEEK_CUR))
            else:
                weights.writelines([block] * (size // len(block)))
    (folder / "model.pir").write_text("\n".join(["{", *lines, "}"]))


def write_in_fortran_order(file: Path, count: int, rows: int) -> None:
    header = repr({"descr": "<f4", "fortran_order": True, "shape": (rows, COLUMNS)}).encode()
    with zipfile.ZipFile(file, "w") as archive:
        for index in range(count):
            with archive.open(f"w{index:04}.npy", "w", force_zip64=True) as entry:
                entry.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
                entry.writelines([bytes(4 * COLUMNS)] * rows)


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Seconds, and peak memory in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed")
    return seconds, usage.ru_maxrss / 1024


def measure_by_name(pirkit: Path, folder: Path, count: int, rows: int) -> float:
    """The peak memory on the way out to each form, and back. The weights must be zeros."""
    model, back = folder / "model.pir", folder / "back.pdiparams"
    peak = 0.0
    for name in ("w.safetensors", "w.npz", "fortran.npz"):
        file = folder / name
        steps: dict[str, list[str | Path]] = {}
        if name == "fortran.npz":
            write_in_fortran_order(file, count, rows)
        else:
            steps["to"] = ["weights", model, "-o", file]
        steps["from"] = ["convert", model, "--params", file, "-o", folder / "back.json"]
        for direction, arguments in steps.items():
            seconds, memory = measure([pirkit, *arguments])
            print(f"{direction} {name}: {seconds:.2f} s in {memory:.0f} MiB")
            peak = max(peak, memory)
        if name == "w.npz" and zipfile.ZipFile(file).testzip():
            sys.exit("Python finds a wrong checksum in the archive")
        if not filecmp.cmp(folder / "model.pdiparams", back, shallow=False):
            sys.exit(f"the weights have changed on their way through {name}")
        file.unlink()
        back.unlink()
    return peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", type=Path, required=True, help="the program")
    parser.add_argument("--work", type=Path, required=True, help="a folder with room")
    parser.add_argument("--gib", type=float, default=4)
    parser.add_argument("--tensors", type=int, default=32, help="how many share that size")
    parser.add_argument("--rounds", type=int, default=0, help="timed beside cp, on real data")
    args = parser.parse_args()
    rows = 16 * round(args.gib * (1 << 10) / args.tensors)  # Sixteen rows make a MiB.
    args.work.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(args.work).free < 3 * args.gib * (1 << 30):
        sys.exit(f"{args.work} has too little room")

    with tempfile.TemporaryDirectory(dir=args.work) as name:
        folder = Path(name)
        write_model(folder, args.tensors, rows, sparse=args.rounds == 0)
        source, output = folder / "model.pdiparams", folder / "out.pdiparams"
        convert = [args.pirkit, "convert", folder / "model.pir", "-o", folder / "out.json"]
        times, copies, peak = [], [], 0.0
        for _ in range(max(args.rounds, 1)):
            seconds, memory = measure(convert)
            size = output.stat().st_size
            output.unlink()
            if size != source.stat().st_size:
                sys.exit(f"wrote {size} bytes of {source.stat().st_size}")
            times.append(seconds)
            peak = max(peak, memory)
            if args.rounds:
                copies.append(measure(["cp", source, output])[0])
                output.unlink()
        print(f"{args.gib} GiB of weights: {min(times):.2f} s in at most {peak:.0f} MiB")
        if not args.rounds:
            peak = max(peak, measure_by_name(args.pirkit, folder, args.tensors, rows))
    ratio = min(times) / min(copies) if copies else 0
    if copies:
        print(f"cp: {min(copies):.2f} s; converting takes {ratio:.2f} times as long")
    return 0 if peak < MEMORY_LIMIT_MIB and ratio <= TIME_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
