"""Converts a model with large weights, and measures its memory and its time beside `cp`."""

import argparse
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TENSOR_BYTES = 128 << 20
MEMORY_LIMIT_MIB = 100
TIME_LIMIT = 1.3


def write_model(folder: Path, count: int, sparse: bool) -> None:
    # A float32[33554432], whose size is the varint 80 80 80 10.
    header = struct.pack("<IQIi", 0, 0, 0, 7) + bytes.fromhex("0805 1080808010")
    block = os.urandom(1 << 20)
    lines = []
    with (folder / "model.pdiparams").open("wb") as weights:
        for index in range(count):
            lines.append(
                f'(%{index}) = "builtin.parameter" () {{parameter_name:"w{index:04}"}}'
                f" : () -> tensor<{TENSOR_BYTES // 4}xf32>"
            )
            weights.write(header)
            if sparse:
                weights.truncate(weights.seek(TENSOR_BYTES, os.SEEK_CUR))
            else:
                weights.writelines([block] * (TENSOR_BYTES // len(block)))
    (folder / "model.pir").write_text("\n".join(["{", *lines, "}"]))


def measure(command: list[str | Path], output: Path) -> tuple[float, float, int]:
    """Seconds, peak memory in MiB, and the size of the output, which is then deleted."""
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed")
    size = output.stat().st_size
    output.unlink()
    return seconds, usage.ru_maxrss / 1024, size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", type=Path, required=True, help="the program")
    parser.add_argument("--work", type=Path, required=True, help="a folder with room")
    parser.add_argument("--gib", type=float, default=4)
    parser.add_argument("--rounds", type=int, default=0, help="timed beside cp, on real data")
    args = parser.parse_args()
    count = round(args.gib * (1 << 30) / TENSOR_BYTES)
    if shutil.disk_usage(args.work).free < 3 * count * TENSOR_BYTES:
        sys.exit(f"{args.work} has too little room")

    with tempfile.TemporaryDirectory(dir=args.work) as name:
        folder = Path(name)
        write_model(folder, count, sparse=args.rounds == 0)
        source, output = folder / "model.pdiparams", folder / "out.pdiparams"
        convert = [args.pirkit, "convert", folder / "model.pir", "-o", folder / "out.json"]
        times, copies, peak = [], [], 0.0
        for _ in range(max(args.rounds, 1)):
            seconds, memory, size = measure(convert, output)
            if size != source.stat().st_size:
                sys.exit(f"wrote {size} bytes of {source.stat().st_size}")
            times.append(seconds)
            peak = max(peak, memory)
            if args.rounds:
                copies.append(measure(["cp", source, output], output)[0])
    print(f"{args.gib} GiB of weights: {min(times):.2f} s in at most {peak:.0f} MiB")
    ratio = min(times) / min(copies) if copies else 0
    if copies:
        print(f"cp: {min(copies):.2f} s; converting takes {ratio:.2f} times as long")
    return 0 if peak < MEMORY_LIMIT_MIB and ratio <= TIME_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
