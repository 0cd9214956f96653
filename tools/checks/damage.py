"""Gives pirkit damaged copies of models, and extreme inputs, under 1 GiB and 10 seconds.

Each run must succeed, or end with status 1, an error that names the file, and no output file.
The input of a run that does neither is kept in WORK.
"""

import argparse
import fnmatch
import random
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from damage_extremes import all_inputs, varint

MEMORY = 1 << 30
SECONDS = 10
LIMITS = ["--max-memory", "256M", "--max-steps", "1000", "--threads", "1"]
ITSELF = "ITSELF"  # It stands for the input, in a command that takes two.
COMMANDS = [
    ["print"],
    ["verify"],
    ["info"],
    ["names"],
    ["convert", "-o", "out/model.json"],
    ["convert", "-o", "out/model.pdmodel"],
    ["convert", "-o", "out/model.pir"],
    ["convert", "-o", "out/model.json", "--target", "3.0"],
    ["run", "-o", "out/outputs.npz", "--random-weights", *LIMITS],
    ["check", ITSELF, *LIMITS],
    ["translate"],
    ["diff", ITSELF],
    ["graph", "--json"],
    ["weights"],
    ["extract", "--outputs", "%30", "-o", "out/model.json"],
    ["rename", "-o", "out/model.json"],
    ["simplify", "-o", "out/model.json"],
    ["convert", "-o", "out/model.pdmodel", "--for", "openvino"],
    ["convert", "-o", "out/model.pdmodel", "--for", "lite"],
    ["convert", "-o", "out/model.json", "--for", "paddle2onnx"],
]
WEIGHT_READERS = [command for command in COMMANDS if command[0] in ("convert", "check", "simplify")]


def damaged(original: bytes, rng: random.Random, reach: int) -> bytes:
    """A copy with one kind of damage, which starts within the first `reach` bytes."""
    data = bytearray(original)
    kind = rng.choice(["cut", "bit", "bit", "zeros", "noise", "drop", "repeat", "length", "digit"])
    for _ in range(1 if kind == "cut" else rng.choice([1, 1, 2, 8])):
        at, size = rng.randrange(min(reach, len(data))), rng.choice([1, 4, 64, 4096])
        span = slice(at, at + size)
        if kind == "cut":
            del data[at:]
        elif kind == "bit":
            data[at] ^= 1 << rng.randrange(8)
        elif kind == "zeros":
            data[span] = bytes(len(data[span]))
        elif kind == "noise":
            data[span] = rng.randbytes(len(data[span]))
        elif kind == "drop":
            data[span] = data[at : at + 1] if size > 1 else b""
        elif kind == "repeat":
            data[at:at] = data[span]
        elif kind == "length":
            length = varint(rng.choice([2**31 - 1, 2**32, 2**63 - 1, -1]))
            data[at : at + len(length)] = length
        elif digit := re.compile(rb"\d").search(data, at):
            data[digit.start()] = rng.choice(b"0123456789")
    return bytes(data)


class Runner:
    def __init__(self, pirkit: Path, work: Path) -> None:
        self.pirkit, self.work, self.folder = pirkit, work, work / "run"
        self.outcomes: Counter[str] = Counter()
        self.slowest = (0.0, "")

    def run(self, title: str, files: dict[str, bytes], arguments: list[str]) -> None:
        arguments = [next(iter(files)) if word == ITSELF else word for word in arguments]
        if arguments[0] == "rename":
            arguments.append("x=renamed")
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "out").mkdir(parents=True)
        for name, data in files.items():
            (self.folder / name).write_bytes(data)
        start = time.monotonic()
        outcome = self.judge(files, arguments)
        self.slowest = max(self.slowest, (time.monotonic() - start, title))
        if outcome not in ("accepted", "refused"):
            kept = self.work / f"failure-{self.outcomes['failed']}"
            shutil.copytree(self.folder, kept, dirs_exist_ok=True)
            print(f"{title}: pirkit {' '.join(arguments)}: {outcome}; see {kept}", flush=True)
            outcome = "failed"
        self.outcomes[outcome] += 1

    def judge(self, files: dict[str, bytes], arguments: list[str]) -> str:
        try:
            result = subprocess.run(
                [str(self.pirkit), *arguments],
                cwd=self.folder,
                stdout=subprocess.PIPE if arguments[0] == "verify" else subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=SECONDS,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
            )
        except subprocess.TimeoutExpired:
            return "too slow"
        if result.returncode == 0:
            return "accepted"
        text = ((result.stdout or b"") + result.stderr).decode(errors="replace")
        names = "|".join(map(re.escape, files))
        if result.returncode != 1 or not re.search(rf"^({names}):.*error: \S", text, re.M):
            return f"status {result.returncode}, {text[-200:]!r}"
        return "left a file behind" if any((self.folder / "out").iterdir()) else "refused"

    def report(self, what: str) -> bool:
        counts = ", ".join(
            f"{self.outcomes[key]} {key}" for key in ("accepted", "refused", "failed")
        )
        print(f"{what}: {counts}; the slowest took {self.slowest[0]:.2f} s ({self.slowest[1]})")
        return self.outcomes["failed"] == 0


def check_models(args: argparse.Namespace) -> bool:
    runner = Runner(args.pirkit, args.work / "models")
    programs = sorted([*args.models.glob("*/model.pdmodel"), *args.models.glob("*/model.json")])
    if not programs:
        sys.exit(f"{args.models} holds no models")
    for number in range(args.copies):
        rng = random.Random(f"{args.seed} {number}")
        program = programs[number % len(programs)]
        weights = program.with_suffix(".pdiparams")
        files = {file.name: file.read_bytes() for file in (program, weights) if file.exists()}
        victim, command = program.name, rng.choice(COMMANDS)
        reach = len(files[victim])
        if weights.exists() and rng.random() < 0.3:
            # Most of a weights file is numbers, of which any will do.
            victim, command = weights.name, rng.choice(WEIGHT_READERS)
            reach = rng.choice([32, MEMORY])
        elif rng.random() < 0.2:
            printing = [str(args.pirkit), "print", "--keep-unknown", str(program)]
            printing += rng.choice([[], ["--exact"]])
            victim = "model.pir"
            files = {victim: subprocess.run(printing, check=True, capture_output=True).stdout}
            reach = len(files[victim])
        files[victim] = damaged(files[victim], rng, reach)
        title = f"copy {number}, of {program.parent.name}"
        runner.run(title, files, [*command, next(iter(files))])
    return runner.report(f"{args.copies} damaged copies")


def check_extremes(args: argparse.Namespace) -> bool:
    runner = Runner(args.pirkit, args.work / "extremes")
    for name, make in all_inputs(args.size).items():
        if not fnmatch.fnmatch(name, args.extremes):
            continue
        files = {name: make()}
        if name.endswith(".yaml"):
            runner.run(name, files, ["ops", "relu", "--ops", name])
            continue
        for command in COMMANDS:
            runner.run(name, files, [*command, name, "--keep-unknown"])
    return runner.report(f"runs on extreme inputs of size {args.size}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pirkit", type=lambda path: Path(path).resolve())
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--models", type=lambda path: Path(path).resolve(), help="holds folders")
    parser.add_argument("--copies", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--extremes", metavar="GLOB", help="which to run, as '*' or 'deep*'")
    parser.add_argument("--size", type=int, default=100_000, help="their depth or count")
    args = parser.parse_args()
    if not args.models and not args.extremes:
        parser.error("give --models or --extremes")
    passed = [not args.models or check_models(args), not args.extremes or check_extremes(args)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
