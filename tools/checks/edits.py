"""Renames and cuts the shared models, and compares their outputs in real Paddle.

Renaming gives every parameter another's name, which reverses the weight file, and renames the
inputs and outputs. Cutting splits a model near its middle, and feeds the second part with what the
first computes. Run it from the repository's root, as `python -m tools.checks.edits`, with a Python
that has NumPy.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from tools.paddle import corpora
from tools.paddle.loaders import LOD
from tools.paddle.routes import Runtime, problems, release_of
from tools.paddle.workers import JobError, call

# An op of the top block that computes one tensor of numbers from others.
CUT_AFTER = re.compile(r'^    \((%\d+)\) = "pd_op\.(?!fetch)\w+" \(%.* -> tensor<[^>]*\d>$', re.M)


class CheckError(Exception):
    """A model could not be edited, or gave other outputs."""


class Check:
    """One model, written in one format."""

    def __init__(self, pirkit: Path, model: Path, form: str) -> None:
        self.pirkit, self.model, self.form = pirkit, model, form
        self.feeds = dict(np.load(model.with_name("feeds.npz")))
        self.names: list[dict[str, Any]] = json.loads(self.read("names", "--json"))["names"]

    def read(self, command: str, *options: str) -> str:
        return subprocess.check_output([self.pirkit, command, self.model, *options], text=True)

    def named(self, role: str) -> list[str]:
        return [entry["name"] for entry in self.names if entry["role"] == role]

    def write(self, folder: Path, command: str, *options: str) -> Path:
        folder.mkdir(exist_ok=True)
        output = folder / f"model.{self.form}"
        line = [str(self.pirkit), command, str(self.model), "-o", str(output), *options]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise CheckError(done.stderr or f"pirkit exited with {done.returncode}")
        return output

    def compare(self, edited: Path, feeds: dict[str, Any]) -> None:
        np.savez(edited.with_name("feeds.npz"), **feeds)
        edited.with_name("expected.npz").symlink_to(self.model.with_name("expected.npz").resolve())
        if problem := problems(edited, edited.parent, Runtime.parse(release_of(edited)))[0]:
            raise CheckError(problem)

    def run(self, edited: Path) -> Any:
        """The first output for the original's feeds."""
        shutil.copy(self.model.with_name("feeds.npz"), edited.parent)
        call(release_of(edited), "outputs.record", edited)
        return np.load(edited.with_name("expected.npz"))["arr_0"]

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
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pirkit", type=Path, default="build/release/bin/pirkit", help="the program")
    add("--shared", type=Path, default="../shared", help="holds models/ and tools/")
    add("--work", type=Path, default="build/runs", help="keeps the originals")
    add("--formats", nargs="+", choices=["json", "pdmodel"], default=["json"], help="to write")
    add("--only", nargs="+", default=["*"], metavar="GLOB", help="the models to take")
    args = parser.parse_args()
    verdicts = []
    for name in corpora.real_model_names(args.shared):
        if not any(fnmatchcase(name, glob) for glob in args.only):
            continue
        model = corpora.real_model(name, args.shared, args.work).model
        for form in args.formats:
            check = Check(args.pirkit, model, form)
            for edit in (check.rename, check.extract):
                verdict = "equal"
                with tempfile.TemporaryDirectory() as folder:
                    try:
                        edit(Path(folder))
                    except (CheckError, JobError) as error:
                        verdict = " ".join(str(error).split())[:300]
                print(f"{name} {edit.__name__} {form}: {verdict}", flush=True)
                verdicts.append(verdict == "equal")
    print(f"{sum(verdicts)} of {len(verdicts)} edited models give the original's outputs")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
