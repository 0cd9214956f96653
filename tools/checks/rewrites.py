"""Runs the golden cases of upgrades and corrections in real Paddle.

Paddle 3.3.1 must refuse each upgrade's case, and get each correction's wrong. Converted by pirkit,
every case must give the outputs of 2.6.2, or of 1.8.5 if it says that it is from Paddle 1 and
$PADDLE1 names such a Python. Run it with any Python that has NumPy.
"""

import argparse
import base64
import fnmatch
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from routes import ROUTES, follow, make_parser
from swept_programs import references

ROOT = Path(__file__).resolve().parents[2]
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


def accepted_upgrades(args: argparse.Namespace, folder: Path) -> list[str]:
    python = args.paddle / "3.3.1/bin/python"
    command = [python, ROOT / "tools/sweep", "answer", folder, "--filter", "upgrade.*"]
    subprocess.run(command, capture_output=True, check=True)
    return [path.stem for path in folder.glob("3.3.1/*.txt")]


def main() -> int:
    args = make_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as work:
        models = []
        for topic in ("upgrade", "correction"):
            for case in sorted((ROOT / "golden" / topic).glob("*.case")):
                name = f"{topic}.{case.stem}"
                if any(fnmatch.fnmatch(name, pattern) for pattern in args.filter):
                    models.append(Path(work, f"{name}.pdmodel"))
                    extract(args, case, models[-1])
        problems = [f"{name}: Paddle accepts it" for name in accepted_upgrades(args, Path(work))]
        runs = references(args, [model for model in models if model.stem not in CANNOT_RUN])

    for model in models:
        if (reason := args.cache / model.stem / "skipped").exists():
            problems.append(f"{model.stem}: the original does not run: {reason.read_text()[:200]}")
    corrections = {name: run for name, run in runs.items() if name.startswith("correction.")}
    faults = follow(args, "3.3", corrections, ["--like-paddle"])
    problems += [f"{name}: right without the correction" for name in corrections.keys() - faults]
    print(f"{len(runs)} of {len(models)} cases have a reference run")
    print(f"uncorrected, {len(faults)} of {len(corrections)} go wrong in Paddle 3.3.1")
    for route in args.routes:
        wrong = follow(args, route, runs)
        print(f"in Paddle {ROUTES[route][0]}: {len(runs) - len(wrong)} of {len(runs)} equal")
        problems += [f"{name}: {problem}" for name, problem in wrong.items()]
    print(*problems, sep="\n")
    return 1 if problems or not runs else 0


if __name__ == "__main__":
    sys.exit(main())
