"""Times reading and writing JSON in pirkit and in the Paddle 3 that runs this script.

Both work on the same programs, on one thread. Paddle has no form that works in memory, so the time
of reading or writing the bare file is taken off its figures.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import paddle  # type: ignore[import-not-found]

TARGET = 20
ROUNDS = 5


def least_time(action: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def time_paddle(model: Path) -> dict[str, float]:
    core, copy, data = paddle.base.core, model.with_name("copy.json"), model.read_bytes()

    def read() -> object:
        program = paddle.static.Program()
        core.deserialize_pir_program(str(model), program)
        return program

    program = read()
    write = least_time(lambda: core.serialize_pir_program(program, str(copy), True, False, True))
    return {
        "read": least_time(read) - least_time(model.read_bytes),
        "write": write - least_time(lambda: copy.write_bytes(data)),
    }


def time_pirkit(bench: Path, model: Path) -> dict[str, float]:
    command = [str(bench), "--benchmark_filter=^json/[a-z]+/[^/]+$", "--benchmark_format=json"]
    command += ["--benchmark_min_time=0.02", f"--benchmark_repetitions={ROUNDS}"]
    output = subprocess.check_output(command, env=os.environ | {"PIRKIT_BENCH_MODELS": str(model)})
    runs = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
    return {
        way: min(run["cpu_time"] for run in runs if run["name"].split("/")[1] == way) / 1e6
        for way in ("read", "write")
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="holds pirkit and pirkit-bench")
    parser.add_argument("models", type=Path, nargs="+", help="folders")
    args = parser.parse_args()
    paddle.enable_static()
    ratios = []
    for source in args.models:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.json")
            command = [args.bin / "pirkit", "convert", source, "-o", model, "--target", "3.3"]
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            theirs, ours = time_paddle(model), time_pirkit(args.bin / "pirkit-bench", model)
        for way, seconds in ours.items():
            ratios.append(theirs[way] / seconds)
            figures = f"{theirs[way] * 1e3:.2f} ms against {seconds * 1e3:.3f} ms"
            print(f"{source.name}: {way}: {figures}, {ratios[-1]:.1f} times faster")
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
