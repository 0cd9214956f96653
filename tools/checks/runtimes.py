"""Converts JSON models to .pdmodel, runs them in OpenVINO, and gives them to Paddle Lite's `opt`.

Run it from the repository's root, as `python -m tools.checks.runtimes`, with a Python that has
OpenVINO. The originals and their outputs in Paddle 3 are those of releases.py, and share its WORK.
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openvino

from tools.checks.releases import CheckError, Paddles, pirkit, prepare

MODELS = [
    "json_pplcnet_doc_orientation",
    "json_ppocrv5_mobile_det",
    "json_ppocrv5_mobile_rec",
    "json_ppocrv5_server_det",
]


def run_openvino(model: Path, original: Path, args: argparse.Namespace) -> None:
    # Left to itself, OpenVINO computes in bfloat16 where the processor can.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
    try:
        compiled = openvino.Core().compile_model(model, "CPU", settings)
        results = compiled(dict(np.load(original / "feeds.npz")))
    except RuntimeError as error:
        raise CheckError(str(error)) from error
    outputs = [results[output] for output in compiled.outputs]
    expected = list(np.load(original / "expected.npz").values())
    if problems := importlib.import_module("run_model").differences(expected, outputs):
        raise CheckError("; ".join(problems))


def run_lite(model: Path, original: Path, args: argparse.Namespace) -> None:
    weights = model.with_suffix(".pdiparams")
    weights.touch()  # It wants the file even of a model without weights.
    command = [args.lite, f"--model_file={model}", f"--param_file={weights}"]
    command += [f"--optimize_out={model.with_suffix('')}", "--valid_targets=arm"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0 or not model.with_suffix(".nb").exists():
        raise CheckError((done.stdout + done.stderr)[-300:] or f"status {done.returncode}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=MODELS, help="as releases.py names them")
    parser.add_argument("--pirkit", type=Path, required=True, help="the program")
    parser.add_argument("--lite", type=Path, required=True, help="paddle_lite_opt")
    parser.add_argument("--paddle", type=Path, required=True, help="holds VERSION/bin/python")
    parser.add_argument("--shared", type=Path, required=True, help="holds models/ and tools/")
    parser.add_argument("--work", type=Path, required=True, help="keeps the originals")
    args = parser.parse_args()
    sys.path.append(str(args.shared / "tools"))

    checks = {"runs equal in OpenVINO": run_openvino, "accepted by Paddle Lite": run_lite}
    passed = dict.fromkeys(checks, 0)
    with Paddles(args.paddle, args.shared) as paddles:
        for name in args.names:
            with tempfile.TemporaryDirectory() as folder:
                model = Path(folder, "model.pdmodel")
                for claim, check in checks.items():
                    try:
                        original = prepare(name, args, paddles)
                        pirkit(args, "convert", original, "-o", model)
                        check(model, original.parent, args)
                        passed[claim] += 1
                    except CheckError as error:
                        cause = " ".join(str(error).split())[-400:]
                        print(f"{name}: fails '{claim}': {cause}", flush=True)
    for claim, count in passed.items():
        print(f"{claim}: {count} of {len(args.names)}")
    return 0 if all(count == len(args.names) for count in passed.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
