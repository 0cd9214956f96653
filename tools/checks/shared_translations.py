"""Checks the shared programs that need no --keep-unknown, and the two older syntaxes."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from tools.sweep.corpus import find_programs

MAY_HAVE_UNKNOWN_OPS = {"custom_op_gap", "pointpillars", "ctr_training"}


def translate(pirkit: Path, program: Path, *options: str) -> str | None:
    run = subprocess.run([pirkit, "translate", program, *options], capture_output=True, text=True)
    return run.stdout if run.returncode == 0 else None


def outline(line: str) -> str:
    """A line of the June 2023 syntax, without what that printer left to chance."""
    head, attributes, types = re.split(r"[{}]", re.sub(r"%\d+", "%", line.strip()))
    items = sorted(re.split(r",(?=\w+:)", attributes))
    if "shape:IntArray<>" in items:
        items = [item for item in items if not item.startswith(("dtype:", "place:"))]
    return f"{head}{items}{types}"


def faults(pirkit: Path, shared: Path, answers: Path) -> list[str]:
    programs = find_programs(shared / "models") | find_programs(shared / "programs")
    found = [
        f"{name} does not translate"
        for name, path in programs.items()
        if name not in MAY_HAVE_UNKNOWN_OPS and translate(pirkit, path) is None
    ]

    # Control flow has the structure of Paddle 3 in every syntax.
    texts = {path.stem: path.read_text() for path in answers.glob("*/2.6.2/*.txt")}
    plain = {name: text for name, text in texts.items() if "cf.yield" not in text}
    differing = [
        name
        for name, text in plain.items()
        if translate(pirkit, programs[name], "--target", "2.6", "--like-paddle") != text
    ]
    print(f"As 2.6.2 prints them: {len(plain) - len(differing)} of {len(plain)}")
    found += [f"{name} differs from 2.6.2" for name in differing] if plain else ["no answers"]

    document = (shared / "seeds/param_map.txt").read_text()
    shown = translate(pirkit, programs["seed_param_map"], "--target", "2.6", "--param-map")
    if not shown or "\n" + shown not in document:
        found.append("the parameter map's example differs")

    document = (shared / "seeds/mutable_attributes.txt").read_text()
    wanted = [outline(line) for line in document.splitlines() if line.startswith("(%")]
    shown = translate(pirkit, programs["resnet50_training"], "--target", "2023.06") or ""
    lines = iter(outline(line) for line in shown.splitlines() if "(%" in line)
    matched = sum(line in lines for line in wanted)
    print(f"Lines of the June 2023 example, in order: {matched} of {len(wanted)}")
    return found + ["the June 2023 example differs"] * (matched != len(wanted))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--pirkit", "--shared", "--answers"):
        parser.add_argument(option, type=Path, required=True)
    args = parser.parse_args()
    found = faults(args.pirkit, args.shared, args.answers)
    print(*found, sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
