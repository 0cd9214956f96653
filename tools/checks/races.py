"""Races two conversions to one output, and kills one at random moments. No mixed model may load.

Two models of one shape have other weights, so only their bytes can tell a mixture.
"""

import argparse
import collections
import random
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = """{
  (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<32768xf32>
  (%1) = "pd_op.fetch" (%0) {col:0,name:"NAME"} : (tensor<32768xf32>) -> tensor<32768xf32>
}"""
HEADER = struct.pack("<IQIi", 0, 0, 0, 6) + b"\x08\x05\x10\x80\x80\x02"
MODELS = ("first", "second")


def weights_of(name: str) -> bytes:
    return HEADER + name[:4].encode() * 32768


class Arena:
    def __init__(self, pirkit: Path, work: Path) -> None:
        self.pirkit, self.work, self.output = pirkit, work, work / "out/model.json"
        shutil.rmtree(self.output.parent, ignore_errors=True)
        work.mkdir(parents=True, exist_ok=True)
        for name in MODELS:
            (work / f"{name}.pir").write_text(PROGRAM.replace("NAME", name))
            (work / f"{name}.pdiparams").write_bytes(weights_of(name))

    def start(self, source: Path, output: Path) -> subprocess.Popen[str]:
        command = [self.pirkit, "convert", source, "-o", output]
        return subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True)

    def write(self, name: str) -> subprocess.Popen[str]:
        return self.start(self.work / f"{name}.pir", self.output)

    def read(self) -> str:
        """Which model pirkit loads: one of the two, "explained", "mixed" or an error."""
        copy = self.work / "copy.pir"
        reader = self.start(self.output, copy)
        errors = reader.communicate()[1]
        if reader.returncode != 0:
            return "explained" if "cut short" in errors else errors
        name = next(name for name in MODELS if f'"{name}"' in copy.read_text())
        return name if copy.with_suffix(".pdiparams").read_bytes() == weights_of(name) else "mixed"

    def race(self) -> list[str]:
        writers = [self.write(name) for name in MODELS]
        during = self.read()
        failures = [errors for writer in writers if (errors := writer.communicate()[1])]
        return [during, self.read(), *failures]

    def kill(self, delay: float) -> str:
        self.write("first").communicate()
        writer = self.write("second")
        time.sleep(delay)
        writer.kill()
        writer.communicate()
        return self.read()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=200)
    args = parser.parse_args()
    arena = Arena(args.pirkit, args.work)
    durations = []
    for name in MODELS * 5:
        start = time.monotonic()
        arena.write(name).communicate()
        durations.append(time.monotonic() - start)
    span = 1.2 * sorted(durations)[len(durations) // 2]

    moments = random.Random(0)
    races = collections.Counter(seen for _ in range(args.rounds) for seen in arena.race())
    kills = collections.Counter(arena.kill(moments.uniform(0, span)) for _ in range(args.rounds))
    print(f"{args.rounds} races, read during and after each: {dict(races)}")
    print(f"{args.rounds} kills of 'second' over 'first': {dict(kills)}")
    arena.write("first").communicate()
    left = sorted(path.name for path in arena.output.parent.iterdir())
    print(f"after one more save: {left}")
    is_right = set(races) <= set(MODELS) and set(kills) <= {*MODELS, "explained"}
    return 0 if is_right and left == ["model.json", "model.pdiparams"] else 1


if __name__ == "__main__":
    sys.exit(main())
