"""Runs two models in Paddle on the same seeded inputs, and compares their outputs.

    python -m pirkit.check new/inference.json old/inference.pdmodel --python-b paddle2/bin/python

Each model runs in a process of its own, under the interpreter named for it, which needs Paddle but
not pirkit. The exit status is 0 if the outputs agree, 1 if not, and 2 for bad usage.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_WORKER = Path(__file__).with_name("_check_worker.py")
# Run as a script, the worker would put this package's modules ahead of the standard library's.
_BOOT = "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')"
_LOG_LINES = 8


class _RunError(Exception):
    """A model could not be run."""


def _is_program(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return path.suffix.lower() == ".pdmodel" or path.name in ("__model__", "model")
    return b'"base_code"' in path.read_bytes()


def _find_program(path: Path) -> Path:
    if not path.exists():
        raise _RunError(f"{path}: no such file or folder")
    if not path.is_dir():
        return path
    programs = sorted(file for file in path.iterdir() if file.is_file() and _is_program(file))
    if len(programs) != 1:
        raise _RunError(f"{path}: the folder holds {len(programs)} programs; name one")
    return programs[0]


def _run(python: str, model: Path, job: dict[str, Any], folder: Path) -> dict[str, Any]:
    answer = folder / "answer.json"
    answer.unlink(missing_ok=True)
    request = {**job, "model": str(model.absolute()), "folder": str(folder)}
    try:
        process = subprocess.run(
            [python, "-c", _BOOT, str(_WORKER), json.dumps(request)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    except OSError as error:
        raise _RunError(f"{python}: cannot start: {error.strerror}") from error
    if not answer.exists():
        log = process.stdout.decode(errors="replace").strip().splitlines()[-_LOG_LINES:]
        cause = f"{model}: {python} ended with status {process.returncode}"
        raise _RunError("\n  ".join([cause, *log]))
    result: dict[str, Any] = json.loads(answer.read_text(encoding="utf-8"))
    if "error" in result:
        raise _RunError(f"{model}: {result['error']}")
    return result


def _shape(text: str) -> tuple[str, list[int]]:
    name, _, sizes = text.rpartition("=")
    try:
        dims = [int(size) for size in sizes.split(",")] if sizes else []
    except ValueError:
        dims = [-1]
    if not name or min(dims, default=0) < 0:
        raise argparse.ArgumentTypeError(f"expected NAME=1,3,640,640, not {text!r}")
    return name, dims


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m pirkit.check",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    for side in "ab":
        parser.add_argument(side, type=Path, metavar=side.upper(), help="a program or its folder")
    for side in "ab":
        parser.add_argument(
            f"--python-{side}",
            default=sys.executable,
            metavar="PYTHON",
            help=f"the interpreter whose Paddle runs {side.upper()}; by default this one",
        )
    parser.add_argument(
        "--input-shape",
        type=_shape,
        action="append",
        default=[],
        metavar="NAME=1,3,640,640",
        help="by default an unknown batch size is 2, and any other unknown size 64",
    )
    parser.add_argument("--inputs", type=Path, metavar="NPZ", help="your own values, by name")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rtol", type=float, default=1e-4, help="relative to each value")
    parser.add_argument("--atol", type=float, default=1e-5, help="relative to an output's largest")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> int:
    args = _parse(arguments)
    job = {
        "shapes": dict(args.input_shape),
        "inputs": args.inputs and str(args.inputs.absolute()),
        "seed": args.seed,
        "rtol": args.rtol,
        "atol": args.atol,
    }
    try:
        models = [_find_program(args.a), _find_program(args.b)]
        job["other"] = str(models[1].absolute())
        with tempfile.TemporaryDirectory() as folder:
            first = _run(args.python_a, models[0], {**job, "side": "a"}, Path(folder))
            second = _run(args.python_b, models[1], {**job, "side": "b"}, Path(folder))
    except (_RunError, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1

    agree = all(output["agrees"] for output in second["outputs"])
    if args.json:
        releases = [first["paddle"], second["paddle"]]
        report = {"version": 1, "agree": agree, "paddle": releases, "outputs": second["outputs"]}
        print(json.dumps(report))
    else:
        for side, model, result in zip("AB", models, (first, second), strict=True):
            print(f"{side}: {model}, in Paddle {result['paddle']}")
        for output in second["outputs"]:
            print(output["detail"])
        print("the models agree" if agree else "the models differ")
    if agree and not second["informative"]:
        print("warning: no output varies, so this shows little; try --inputs", file=sys.stderr)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
