"""Compares the instructions that some benchmarks execute with bench/instructions.json."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BASELINE = Path(__file__).with_suffix(".json")
MARGIN = 0.10
# Each benchmark, and the function whose instructions count.
TRACKED = {
    "Translate/chain/10000": "pir::Translate(*",
    "Translate/parameters/10000": "pir::Translate(*",
    "Translate/nests/10000": "pir::Translate(*",
    "Translate/models": "pir::Translate(*",
    "Convert/json/chain/10000": "pir::SaveModel(*",
    "Convert/pdmodel/chain/10000": "pir::SaveModel(*",
    "Convert/openvino/chain/1000": "pir::SaveModel(*",
    "Simplify/chain/10000": "pir::Simplify(*",
    "Simplify/biases/1000": "pir::Simplify(*",
    "RunExample/convnet": "pir::Runner::Run(*",
    "RunExample/classifier": "pir::Runner::Run(*",
    "LookUpEveryParameter": "pir::utils::name_analysis::GetParameterValueByName(*",
    "Names/GetAllNamedValues/10000": "pir::utils::name_analysis::GetAllNamedValues*",
}


def count(bench: Path, name: str) -> int:
    """With no least time a benchmark runs once, whatever the machine's load."""
    with tempfile.NamedTemporaryFile() as out:
        tool = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={out.name}"]
        options = [f"--benchmark_filter=^{name}$", "--benchmark_min_time=0"]
        command = [*tool, f"--toggle-collect={TRACKED[name]}", str(bench), *options]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    collected = re.search(r"Collected : ([1-9]\d*)", report)
    if collected is None:
        sys.exit(f"{name}: callgrind counted nothing in {TRACKED[name]}")
    return int(collected[1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="pirkit-bench, from the release preset")
    parser.add_argument("--refresh", action="store_true", help="make these counts the baseline")
    args = parser.parse_args()
    counts = {name: count(args.bench, name) for name in TRACKED}
    if args.refresh:
        BASELINE.write_text(json.dumps(counts, indent=2) + "\n")
    baseline = json.loads(BASELINE.read_text())
    changes = {name: counts[name] / baseline[name] - 1 for name in TRACKED}
    for name, change in changes.items():
        print(f"{name}: {counts[name]:,} instructions ({change:+.1%})")
    if all(abs(change) <= MARGIN for change in changes.values()):
        return 0
    print(f"A count moved by more than {MARGIN:.0%}. If that is meant, commit the result of:")
    print(f"  python3 bench/instructions.py {args.bench} --refresh")
    return 1


if __name__ == "__main__":
    sys.exit(main())
