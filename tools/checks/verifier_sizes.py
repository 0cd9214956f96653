"""Fixes the input sizes of models with `convert --input-shape`, and runs them in Paddle 3.

Each size that became fixed must be the one that the value has at run time. The report also counts
the values that keep a dynamic size, and names the ops where those begin.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from tools.checks import run_types
from tools.sweep.isolate import JobError, isolated

BATCH = 2
EXTENT = 64


def is_dynamic(value: Any) -> bool:
    return run_types.is_tensor(value) and run_types.DYNAMIC in value.shape


def results_of(program: Any) -> list[Any]:
    """The tensors that the top block computes and uses."""
    ops = [op for op in program.global_block().ops if op.num_operands() > 0]
    values = [value for op in ops for value in op.results()]
    return [value for value in values if run_types.is_tensor(value) and not value.use_empty()]


def check(pirkit: str, folder: Path, work: Path) -> tuple[str, list[str]]:
    def convert(source: Path, name: str, *options: str) -> Any:
        command = [pirkit, "convert", str(source), "-o", str(work / name), *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise ValueError(done.stderr)
        return run_types.load(work / name)

    before = convert(folder, "before.json")
    (work / "before.pdiparams").unlink(missing_ok=True)
    options = []
    for name, value in run_types.inputs_of(before).items():
        defaults = [BATCH] + [EXTENT] * len(value.shape)
        sizes = [size if size >= 0 else defaults[i] for i, size in enumerate(value.shape)]
        if is_dynamic(value):
            options += ["--input-shape", f"{name}={','.join(map(str, sizes))}"]
    after = convert(work / "before.json", "after.json", *options)

    values = results_of(after)
    sources = Counter(
        op.name().removeprefix("pd_op.")
        for op in after.global_block().ops
        if any(is_dynamic(value) and not value.use_empty() for value in op.results())
        and not any(is_dynamic(value) for value in op.operands_source())
    )
    summary = f"{len(values)} values, dynamic: {sum(map(is_dynamic, results_of(before)))} before"
    summary += f", {sum(map(is_dynamic, values))} after {dict(sources) or ''}"
    pairs = zip(results_of(before), values, strict=True)
    changed = [new for old, new in pairs if old.shape != new.shape]
    observations = run_types.observe(after, changed) if changed else []
    return summary, [str(seen) for seen in observations if seen.conflicts()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", required=True)
    parser.add_argument("models", type=Path, nargs="+", metavar="DIR")
    options = parser.parse_args()
    failures = 0
    for folder in options.models:
        with tempfile.TemporaryDirectory() as work:
            try:
                summary, faults = isolated(lambda: check(options.pirkit, folder, Path(work)))  # noqa: B023
            except JobError as error:
                summary, faults = "failed", [str(error)[:400]]
        print(f"{folder.name}: {summary}", *faults[:5], sep="\n  ")
        failures += bool(faults)
    print(f"{len(options.models) - failures} of {len(options.models)} agree with Paddle")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
