"""Runs a folder of legacy programs in 2.6.2 and, converted, in later releases.

This is how faults of the translation are found. Run it with any Python that has NumPy.
"""

import argparse
import fnmatch
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from paddle_runs import Run
from routes import LEGACY, ROUTES, follow, make_parser


def references(args: argparse.Namespace, programs: Iterable[Path]) -> dict[str, Run]:
    """The runs in 2.6.2 of those programs that give the same finite outputs twice."""
    paths = list(programs)
    script = Path(__file__).with_name("make_runnable.py")
    python = args.paddle / LEGACY / "bin/python"
    subprocess.run([python, script, args.shared, args.cache, *paths], check=True)
    files = ("model.pdmodel", "model.pdiparams", "feeds.npz", "outputs.npz")
    runs = {path.stem: Run(*(args.cache / path.stem / file for file in files)) for path in paths}
    return {name: run for name, run in runs.items() if run.out.exists()}


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("programs", type=Path, help="as `tools/sweep build` makes it")
    parser.add_argument("--like-paddle", action="store_true")
    parser.add_argument("--min-equal", type=float, default=100, metavar="PCT")
    args = parser.parse_args()
    paths = [
        path
        for path in sorted(args.programs.glob("*.pdmodel"))
        if any(fnmatch.fnmatch(path.stem, pattern) for pattern in args.filter)
    ]
    runs = references(args, paths)
    if not runs:
        sys.exit(f"none of the {len(paths)} programs runs in {LEGACY}")
    status = 0
    for route in args.routes:
        problems = follow(args, route, runs, ["--like-paddle"] if args.like_paddle else [])
        for name, problem in problems.items():
            print(f"{name}: {problem}")
        equal = len(runs) - len(problems)
        print(f"route {route}, in Paddle {ROUTES[route][0]}: {equal} of {len(runs)} equal")
        if 100 * equal < args.min_equal * len(runs):
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
