"""Converts models with pirkit, runs the results in Paddle, and compares with earlier outputs."""

import argparse
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from paddle_runs import Run, disagreement, load_judge, run_all

LEGACY = "2.6.2"
# A route is the release that runs the result, and the conversions that lead there.
ROUTES: dict[str, tuple[str, list[tuple[str, ...]]]] = {
    "3.3": ("3.3.1", [("model.json", "--target", "3.3")]),
    "3.2": ("3.2.2", [("model.json", "--target", "3.2")]),
    "3.1": ("3.1.1", [("model.json", "--target", "3.1")]),
    "3.0": ("3.0.0", [("model.json", "--target", "3.0")]),
    "back": (LEGACY, [("model.json",), ("back.pdmodel",)]),
}


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--pirkit", type=Path, required=True)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--paddle", type=Path, required=True, help="holds RELEASE/bin/python")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the reference runs")
    parser.add_argument("--routes", nargs="*", choices=ROUTES, default=["3.3", "3.0"])
    parser.add_argument("--filter", nargs="+", default=["*"], metavar="GLOB")
    return parser


def _convert(pirkit: Path, original: Run, steps: Sequence[Sequence[str]], to: Path) -> Run | str:
    to.mkdir(parents=True)
    model, params = original.model, original.params
    for name, *flags in steps:
        weights = ["--params", params] if params.exists() and params.stat().st_size else []
        command = list(map(str, [pirkit, "convert", model, *weights, "-o", to / name, *flags]))
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return " ".join(done.stderr.split()) or f"pirkit ended with status {done.returncode}"
        model = to / name
        params = model.with_suffix(".pdiparams")
    params.touch()  # Or else the run would make up weights.
    return Run(model, params, original.feeds, to / "outputs.npz")


def follow(
    args: argparse.Namespace,
    route: str,
    originals: dict[str, Run],
    flags: Sequence[str] = (),
    unjudged: Collection[str] = (),
) -> dict[str, str]:
    """What goes wrong, by name. The `unjudged` need only give outputs that are finite and vary."""
    judge = load_judge(args.shared)
    release, (first, *later) = ROUTES[route]
    steps = [(*first, *flags), *later]
    with tempfile.TemporaryDirectory() as work:
        results = {
            name: _convert(args.pirkit, run, steps, Path(work, name))
            for name, run in originals.items()
        }
        problems = {name: error for name, error in results.items() if isinstance(error, str)}
        runs = {name: run for name, run in results.items() if isinstance(run, Run)}
        failures = run_all(args.paddle / release / "bin/python", args.shared, list(runs.values()))
        for (name, run), failure in zip(runs.items(), failures, strict=True):
            if failure:
                problems[name] = failure
            elif name in unjudged:
                problems[name] = "; ".join(judge.vacuity(list(np.load(run.out).values())))
            else:
                problems[name] = disagreement(judge, originals[name].out, run.out)
    return {name: problem for name, problem in sorted(problems.items()) if problem}
