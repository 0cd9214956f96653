"""Runs the golden cases of upgrades and corrections in real Paddle.

Paddle 3.3.1 must refuse each upgrade's case, and get each correction's wrong. Converted by pirkit,
every case must give the outputs of 2.6.2, or of 1.8.5 if it says that it is from Paddle 1.
Run it from the repository's root, as `python3 -m tools.checks.rewrites`.
"""

import argparse
import base64
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from tools.paddle import corpora
from tools.paddle.environments import NEWEST, python_of
from tools.paddle.routes import Judge, Result, Runtime, table
from tools.paddle.workers import ROOT, JobError

HANDSHAKE = {"protocol": 1, "name": "recorder", "releases": ["3.3"], "kinds": ["translate"]}
# These need several processes or a reader's queue.
CANNOT_RUN = {"upgrade.collective-v1", "upgrade.reader"}


def extract(args: argparse.Namespace, case: Path, model: Path) -> None:
    """Writes a case's input as bytes, by recording the request that the runner makes of it."""
    recorder = f"echo {shlex.quote(json.dumps(HANDSHAKE))}; head -n 1 > {shlex.quote(str(model))}"
    runner = args.pirkit.with_name("pirkit-conformance")
    subprocess.run([runner, case, "--impl", recorder], capture_output=True, check=False)
    given = json.loads(model.read_text())["inputs"]["model"]
    model.write_bytes(
        given.encode() if isinstance(given, str) else base64.b64decode(given["base64"])
    )


def accepted_upgrades(folder: Path) -> list[str]:
    sweep = [python_of(NEWEST), ROOT / "tools/sweep"]
    command = [*map(str, sweep), "answer", str(folder), "--filter", "upgrade.*"]
    subprocess.run(command, capture_output=True, check=True)
    return [path.stem for path in folder.glob(f"{NEWEST}/*.txt")]


def run_case(args: argparse.Namespace, program: Path, problems: list[str]) -> list[Result]:
    """The runs of the converted case. Adds to `problems` unless there is a fault to cure."""
    name, model = program.stem, program.with_suffix("") / "model.pdmodel"
    model.parent.mkdir()
    shutil.copyfile(program, model)
    try:
        if corpora.bare_program(model, args.shared) is None:
            print(f"{name}: skipped, as Paddle 1 needs micromamba")
            return []
    except JobError as error:
        problems.append(f"{name}: the original does not run: {error}")
        return []
    if name.startswith("correction."):
        uncorrected = Judge(args.pirkit, ["--like-paddle"])
        if uncorrected.follow(name, model, Runtime.parse(NEWEST))[0].is_right:
            problems.append(f"{name}: right without the correction")
    return Judge(args.pirkit).follow(name, model, args.to)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pirkit", type=Path, default="build/release/bin/pirkit", help="the program")
    add("--shared", type=Path, default="../shared", help="holds tools/")
    add("--to", type=Runtime.parse, default=f"{NEWEST},3.0.0", help="the runtimes")
    add("--only", nargs="+", default=["*"], metavar="GLOB", help="as 'upgrade.pad2d*'")
    args = parser.parse_args()
    results: list[Result] = []
    with tempfile.TemporaryDirectory() as work:
        programs = []
        for topic in ("upgrade", "correction"):
            for case in sorted((ROOT / "golden" / topic).glob("*.case")):
                name = f"{topic}.{case.stem}"
                if any(fnmatchcase(name, glob) for glob in args.only):
                    programs.append(Path(work, f"{name}.pdmodel"))
                    extract(args, case, programs[-1])
        problems = [f"{name}: Paddle accepts it" for name in accepted_upgrades(Path(work))]
        for program in programs:
            if program.stem not in CANNOT_RUN:
                results += run_case(args, program, problems)
    problems += [str(result) for result in results if not result.is_right]
    print(table(results), *problems, sep="\n")
    return 1 if problems or not results else 0


if __name__ == "__main__":
    sys.exit(main())
