"""Measures how many fewer ops `pirkit simplify` leaves, as `pirkit print` shows them."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

OP = re.compile(r'\) = +"')


def run(pirkit: Path, *arguments: str | Path) -> str:
    command = [pirkit, *arguments, "--keep-unknown"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def share_left(pirkit: Path, model: Path, extension: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, f"model.{extension}")
        run(pirkit, "simplify", model, "-o", output)
        before, after = (len(OP.findall(run(pirkit, "print", each))) for each in (model, output))
    return after / before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pirkit", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="of one name, the last counts")
    parser.add_argument("--at-least", type=float, default=0, metavar="PCT", help="or fail")
    args = parser.parse_args()
    models = {folder.name: folder for folder in args.folders}.values()
    status = 0
    for extension in ("json", "pdmodel"):
        saved = 100 - 100 * geometric_mean(share_left(args.pirkit, m, extension) for m in models)
        print(f".{extension}: {len(models)} models, {saved:.1f}% fewer ops in the geometric mean")
        status |= saved < args.at_least
    return status


if __name__ == "__main__":
    sys.exit(main())
