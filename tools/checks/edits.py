"""Renames and cuts the shared models, and compares their outputs in real Paddle.

Renaming gives every parameter another's name, which reverses the weight file, and renames the
inputs and outputs. Cutting splits a model near its middle, and feeds the second part with what the
first computes. It takes the options of releases.py: `python -m tools.checks.edits --help`.
Run it with a Python that has NumPy.
"""

import argparse
import fnmatch
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from tools.checks import releases
from tools.checks.releases import CheckError, Paddles, pirkit

LOD = "@lod"
# Paddle 2.6 computes this one wrongly, so there is nothing to compare with.
NO_ORACLE = "mobilenet_v1_qat"
# An op of the top block that computes one tensor of numbers from others.
CUT_AFTER = re.compile(r'^    \((%\d+)\) = "pd_op\.(?!fetch)\w+" \(%.* -> tensor<[^>]*\d>$', re.M)


class Check:
    """One model, written in one format and run by one release."""

    def __init__(self, args: argparse.Namespace, paddles: Paddles, model: Path, form: str) -> None:
        self.args, self.paddles, self.model, self.form = args, paddles, model, form
        self.release = releases.LEGACY if form == "pdmodel" else releases.NEWEST
        self.feeds = dict(np.load(model.with_name("feeds.npz")))
        self.names: list[dict[str, Any]] = json.loads(self.read("names", "--json"))["names"]

    def read(self, command: str, *options: str) -> str:
        return subprocess.check_output([self.args.pirkit, command, self.model, *options], text=True)

    def named(self, role: str) -> list[str]:
        return [entry["name"] for entry in self.names if entry["role"] == role]

    def write(self, folder: Path, command: str, *options: str) -> Path:
        folder.mkdir(exist_ok=True)
        output = folder / f"model.{self.form}"
        pirkit(self.args, command, self.model, "-o", output, *options)
        return output

    def compare(self, edited: Path, feeds: dict[str, Any]) -> None:
        np.savez(edited.with_name("feeds.npz"), **feeds)
        edited.with_name("expected.npz").symlink_to(self.model.with_name("expected.npz").resolve())
        self.paddles.call(self.release, "compare", edited, edited.parent, "static")

    def run(self, edited: Path) -> Any:
        """The first output for the original's feeds."""
        output = edited.with_name("outputs.npz")
        command = [self.args.paddle / self.release / "bin/python", "-B"]
        command += [self.args.shared / "tools/run_model.py", "run", edited]
        command += [edited.with_suffix(".pdiparams"), self.model.with_name("feeds.npz"), output]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise CheckError(result.stderr[-300:])
        return np.load(output)["arr_0"]

    def rename(self, folder: Path) -> None:
        old = sorted(set(self.named("parameter")))
        pairs = [f"parameter:{a}={b}" for a, b in zip(old, reversed(old), strict=True)]
        pairs += [f"input:{name}=in.{name}" for name in self.named("input")]
        pairs += [f"output:{name}=out.{name}" for name in set(self.named("output"))]
        feeds = {f"in.{name}": feed for name, feed in self.feeds.items()}
        self.compare(self.write(folder, "rename", *pairs), feeds)

    def extract(self, folder: Path) -> None:
        """Prefers a cut after which the images, the inputs of rank 4, are not needed."""
        values = CUT_AFTER.findall(self.read("print"))
        variables = {e["value"]: e["name"] for e in self.names if e["role"] == "variable"}
        last_values = {name: value for value, name in variables.items()}
        points = [variables[v] if v in last_values.values() else v for v in values]
        middle = points[len(points) // 2 :][:20]
        inputs = self.named("input")
        small = [name for name in inputs if self.feeds[name].ndim != 4]
        attempts = [(point, small) for point in middle] + [(point, inputs) for point in middle[:1]]
        for point, others in attempts:
            options = ["--inputs", ",".join([point, *others])]
            options += ["--outputs", ",".join(self.named("output"))]
            try:
                tail = self.write(folder / "tail", "extract", *options)
                break
            except CheckError as error:
                if "not closed" not in str(error):
                    raise
        else:
            raise CheckError("found no place to cut")
        head = self.write(folder / "head", "extract", "--outputs", point)
        between = self.run(head)
        name = point.replace("%", "value_")
        # A value with a row for each step of a sequence has that sequence's offsets.
        offsets = [feed for key, feed in self.feeds.items() if key.endswith(LOD)]
        fitting = [feed for feed in offsets if between.shape[:1] == (feed[-1],)]
        lod = {name + LOD: fitting[0]} if fitting else {}
        self.compare(tail, self.feeds | lod | {name: between})


def main() -> int:
    args = releases.parse_arguments(__doc__)
    names = [
        name for form in ("pdmodel", "json") for name in releases.shared_models(args.shared, form)
    ]
    verdicts = []
    with Paddles(args.paddle, args.shared) as paddles:
        for name in names:
            if name == NO_ORACLE or not any(
                fnmatch.fnmatch(name, glob) for glob in args.names or ["*"]
            ):
                continue
            try:
                model = releases.prepare(name, args, paddles)
            except CheckError as error:
                verdicts.append(releases.report(f"{name} as it is", error))
                continue
            for form in args.formats:
                check = Check(args, paddles, model, form)
                for edit in (check.rename, check.extract):
                    failure = None
                    with tempfile.TemporaryDirectory(dir=args.work) as folder:
                        try:
                            edit(Path(folder))
                        except CheckError as error:
                            failure = error
                    verdicts.append(releases.report(f"{name} {edit.__name__} {form}", failure))
    print(f"{sum(verdicts)} of {len(verdicts)} edited models give the original's outputs")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
