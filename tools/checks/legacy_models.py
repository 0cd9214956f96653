"""Converts the shared legacy models, and compares their outputs with the originals' in 2.6.2.

Run it with any Python that has NumPy. CACHE/NAME/ keeps each model's synthetic weights, its inputs
and its outputs in 2.6.2, which take minutes to make.
"""

import argparse
import csv
import fnmatch
import sys

from paddle_runs import Run, run_all
from routes import LEGACY, ROUTES, follow, make_parser


def originals(args: argparse.Namespace) -> tuple[dict[str, Run], set[str]]:
    """The runs in 2.6.2 by model, and the models for which 2.6.2 is no oracle."""
    runs, unjudged = {}, set()
    with (args.shared / "tools/runnable.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            name = row["model"]
            wanted = any(fnmatch.fnmatch(name, pattern) for pattern in args.filter)
            if row["format"] != "pdmodel" or row["runs"] != "yes" or not wanted:
                continue
            source, cache = args.shared / "models" / name, args.cache / name
            cache.mkdir(parents=True, exist_ok=True)
            params = (source if row["weights"] == "real" else cache) / "model.pdiparams"
            runs[name] = Run(
                source / "model.pdmodel", params, cache / "feeds.npz", cache / "outputs.npz"
            )
            if "no oracle" in row["note"]:
                unjudged.add(name)
    return runs, unjudged


def main() -> int:
    args = make_parser(__doc__).parse_args()
    runs, unjudged = originals(args)
    if not runs:
        sys.exit("no model matches the filter")
    missing = [run for run in runs.values() if not run.out.exists()]
    failures = run_all(args.paddle / LEGACY / "bin/python", args.shared, missing)
    for run, failure in zip(missing, failures, strict=True):
        if failure:
            sys.exit(f"{run.model} does not run in {LEGACY}: {failure}")

    status = 0
    for route in args.routes:
        problems = follow(args, route, runs, unjudged=unjudged)
        for name, problem in problems.items():
            print(f"{name}: {problem}")
            status = 1
        good = runs.keys() - problems.keys()
        print(
            f"route {route}, in Paddle {ROUTES[route][0]}:"
            f" {len(good - unjudged)} of {len(runs) - len(unjudged)} equal;"
            f" {len(good & unjudged)} of {len(unjudged)} without an oracle run"
        )
    return status


if __name__ == "__main__":
    sys.exit(main())
