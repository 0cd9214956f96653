"""Converts models for other releases, and compares their outputs in real Paddle.

The originals are the shared models and networks that the newest Paddle exports. Each is run once
and kept in WORK/NAME. Run it from the repository's root, as `python -m tools.checks.releases`.
"""

import argparse
import csv
import fnmatch
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

LEGACY = "2.6.2"
JSON_RELEASES = ["3.0.0", "3.1.1", "3.2.2", "3.3.1"]
NEWEST = JSON_RELEASES[-1]


class CheckError(Exception):
    """A model could not be converted or run, or gave other outputs."""


class Paddles(ExitStack):
    """One interpreter for each release, started when first needed. See paddle_jobs.py."""

    def __init__(self, root: Path, shared: Path) -> None:
        super().__init__()
        self.root = root
        self.environment = os.environ | {
            "OMP_NUM_THREADS": "1",
            "PYTHONPATH": f"tools:{shared}/tools",
        }
        self.processes: dict[str, subprocess.Popen[str]] = {}

    def call(self, release: str, *job: str | Path) -> Any:
        if release not in self.processes:
            command = [f"{self.root}/{release}/bin/python", "-Bm", "tools.checks.paddle_jobs"]
            pipe, silence = subprocess.PIPE, subprocess.DEVNULL
            self.processes[release] = self.enter_context(
                subprocess.Popen(
                    command,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=silence,
                    text=True,
                    env=self.environment,
                )
            )
        process = self.processes[release]
        assert process.stdin and process.stdout
        print(json.dumps([str(part) for part in job]), file=process.stdin, flush=True)
        error, result = json.loads(process.stdout.readline() or f'["{release} did not start", 0]')
        if error is not None:
            raise CheckError(error)
        return result


def shared_models(shared: Path, suffix: str) -> list[str]:
    with (shared / "tools/runnable.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return [row["model"] for row in rows if row["runs"] == "yes" and row["format"] == suffix]


def prepare(name: str, args: argparse.Namespace, paddles: Paddles) -> Path:
    """The original model, with weights, feeds and outputs beside it."""
    folder: Path = args.work / name
    source: Path = args.shared / "models" / name
    is_legacy = (source / "model.pdmodel").exists()
    model = folder / ("model.pdmodel" if is_legacy else "model.json")
    if not (folder / "expected.npz").exists():
        release = LEGACY if is_legacy else NEWEST
        folder.mkdir(parents=True, exist_ok=True)
        if "." in name:
            paddles.call(release, "export_recipe", name, model)
            paddles.call(release, "record_recipe", model)
            return model
        if source.exists():
            for file in source.iterdir():
                shutil.copyfile(file, folder / file.name)
            if not model.with_suffix(".pdiparams").exists():
                paddles.call(release, "make_weights", model)
        else:
            paddles.call(release, "export", name, model)
        paddles.call(release, "record", model)
    return model


def pirkit(args: argparse.Namespace, *arguments: str | Path) -> None:
    result = subprocess.run([args.pirkit, *arguments], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise CheckError(result.stderr or f"pirkit exited with {result.returncode}")


def runs(model: Path, args: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """The release and the loader of each run. The original's own run needs no repeat."""
    if "json" in args.formats:
        for release in args.releases:
            for loader in args.loaders:
                is_export = not (args.shared / "models" / model.parent.name).exists()
                if not (is_export and release == NEWEST and loader == "static"):
                    yield release, loader
    if "pdmodel" in args.formats:
        yield LEGACY, "static"


def check(
    model: Path, release: str, loader: str, args: argparse.Namespace, paddles: Paddles
) -> None:
    with tempfile.TemporaryDirectory(dir=args.work) as folder:
        output = Path(folder, "model.pdmodel" if release == LEGACY else "model.json")
        source = model
        if model.suffix == output.suffix == ".pdmodel":
            source = Path(folder, "between.json")
            pirkit(args, "convert", model, "-o", source)
        pirkit(args, "convert", source, "-o", output, "--target", release.rpartition(".")[0])
        paddles.call(release, "compare", output, model.parent, loader)


def parse_arguments(description: str | None) -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help="globs; by default all that are JSON")
    parser.add_argument("--pirkit", type=Path, required=True, help="the program")
    parser.add_argument("--paddle", type=Path, required=True, help="holds VERSION/bin/python")
    parser.add_argument("--shared", type=Path, required=True, help="holds models/ and tools/")
    parser.add_argument("--work", type=Path, required=True, help="keeps the originals")
    parser.add_argument("--legacy", action="store_true", help="take the legacy models too")
    parser.add_argument("--recipes", action="store_true", help="take the API sweep instead")
    parser.add_argument("--formats", type=words, default=["json"], help="json,pdmodel")
    parser.add_argument("--releases", type=words, default=JSON_RELEASES, help="for json")
    parser.add_argument("--loaders", type=words, default=["static"], help="static,jit,predictor")
    return parser.parse_args()


def report(label: str, error: CheckError | None) -> bool:
    print(f"{label}: {' '.join(str(error).split())[:300] if error else 'equal'}", flush=True)
    return error is None


def main() -> int:
    args = parse_arguments(__doc__)
    verdicts = []
    with Paddles(args.paddle, args.shared) as paddles:
        names = shared_models(args.shared, "pdmodel") if args.legacy else []
        names += shared_models(args.shared, "json") + paddles.call(NEWEST, "networks")
        for name in paddles.call(NEWEST, "recipes") if args.recipes else names:
            if not any(fnmatch.fnmatch(name, glob) for glob in args.names or ["*"]):
                continue
            try:
                model = prepare(name, args, paddles)
            except CheckError as error:
                report(f"{name} as it is", error)
                # A recipe that the newest Paddle cannot export and run has nothing to convert.
                verdicts += [] if args.recipes else [False]
                continue
            for release, loader in runs(model, args):
                try:
                    check(model, release, loader, args, paddles)
                    verdicts.append(report(f"{name} {release} {loader}", None))
                except CheckError as error:
                    verdicts.append(report(f"{name} {release} {loader}", error))
    print(f"{sum(verdicts)} of {len(verdicts)} runs give the original's outputs")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
