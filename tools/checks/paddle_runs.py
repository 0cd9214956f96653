"""Runs many models in an installed Paddle, which is imported once and forked for each.

The judge is run_model.py of the shared folder: it makes weights and inputs, loads and compares.
"""

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

NO_WEIGHTS = Path("unused")


@dataclass
class Run:
    """Outputs go to `out`. Weights and feeds that do not exist yet are made first."""

    model: Path
    params: Path
    feeds: Path
    out: Path


def load_judge(shared: Path) -> ModuleType:
    sys.path.insert(0, str(shared / "tools"))
    judge = importlib.import_module("run_model")
    judge.PROTO_DTYPES.update({1: "int16", 21: "int8", 23: "complex64", 24: "complex128"})
    return judge


def run_all(python: Path, shared: Path, runs: Sequence[Run]) -> list[str]:
    """Returns, for each run, why it failed, or an empty string."""
    if not runs:
        return []
    done = subprocess.run(
        [python, __file__, shared],
        input=json.dumps([asdict(run) for run in runs], default=str),
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"{python} failed:\n{done.stderr}")
    failures: list[str] = json.loads(done.stdout.splitlines()[-1])
    return failures


def differences(judge: ModuleType, first: Sequence[Any], second: Sequence[Any]) -> str:
    """How two lists of outputs differ, or an empty string."""

    def real(arrays: Sequence[Any]) -> list[Any]:
        return [np.stack([a.real, a.imag]) if a.dtype.kind == "c" else a for a in arrays]

    return "; ".join(judge.differences(real(first), real(second)))


def disagreement(judge: ModuleType, reference: Path, other: Path) -> str:
    """Likewise for the saved outputs of two runs."""
    first, second = (list(np.load(path).values()) for path in (reference, other))
    return differences(judge, first, second)


def _perform(judge: ModuleType, run: Run) -> None:
    run.out.unlink(missing_ok=True)
    if not run.feeds.exists():
        np.savez(run.feeds, **judge.make_feeds(judge.describe(run.model)[0], {}, 0))
    if run.params != NO_WEIGHTS and not run.params.exists():
        judge.make_weights(run.model, run.params, {}, 0)
    np.savez(run.out, *judge.run(run.model, run.params, [dict(np.load(run.feeds))])[0])


def _serve(shared: Path) -> None:
    judge = load_judge(shared)
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    isolate = importlib.import_module("sweep.isolate")
    failures = []
    for fields in json.load(sys.stdin):
        run = Run(**{key: Path(value) for key, value in fields.items()})
        try:
            isolate.isolated(lambda run=run: _perform(judge, run))
            failures.append("")
        except isolate.JobError as error:
            failures.append(" ".join(str(error).split())[:300])
    print(json.dumps(failures))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
