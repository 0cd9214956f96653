"""Runs the golden cases of upgrades and corrections. Each must show Paddle's fault, and its cure.

Converted by pirkit, a case must give the outputs of 2.6.2, or of 1.8.5 if it is from Paddle 1.
"""

import base64
import json
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tools.paddle import corpora
from tools.paddle.environments import NEWEST, python_of
from tools.paddle.routes import Judge, Result, Runtime, fault
from tools.paddle.workers import ROOT, JobError

HANDSHAKE = {"protocol": 1, "name": "recorder", "releases": ["3.3"], "kinds": ["translate"]}
# These need several processes or a reader's queue.
CANNOT_RUN = {"upgrade.collective-v1", "upgrade.reader"}


def case_names(topic: str) -> list[str]:
    return [f"{topic}.{case.stem}" for case in sorted((ROOT / "golden" / topic).glob("*.case"))]


def write_input(judge: Judge, name: str, folder: Path) -> Path:
    """Gets a case's input as bytes, by recording the request that the runner makes of it."""
    case = ROOT / "golden" / f"{name.replace('.', '/', 1)}.case"
    model = folder / name / "model.pdmodel"
    model.parent.mkdir(parents=True)
    recorder = f"echo {shlex.quote(json.dumps(HANDSHAKE))}; head -n 1 > {shlex.quote(str(model))}"
    runner = judge.pirkit.program.with_name("pirkit-conformance")
    subprocess.run([runner, case, "--impl", recorder], capture_output=True, check=False)
    given = json.loads(model.read_text())["inputs"]["model"]
    model.write_bytes(
        given.encode() if isinstance(given, str) else base64.b64decode(given["base64"])
    )
    return model


def accepted_by_paddle(folder: Path) -> list[Result]:
    """A fault for each program of `folder` that the newest Paddle translates as it is."""
    command: list[str | Path] = [python_of(NEWEST), ROOT / "tools/sweep", "answer", folder]
    subprocess.run(command, capture_output=True, check=True)
    return [fault(path.stem, "Paddle accepts it") for path in folder.glob(f"{NEWEST}/*.txt")]


def follow(judge: Judge, model: Path, runtimes: Sequence[Runtime]) -> list[Result]:
    name = model.parent.name
    if name in CANNOT_RUN:
        return []
    try:
        if corpora.bare_program(model) is None:
            print(f"{name}: skipped, as Paddle 1 needs micromamba")
            return []
    except JobError as error:
        return [fault(name, f"the original does not run: {error}")]
    if name.startswith("correction."):
        uncorrected = replace(judge, flags=["--like-paddle"])
        if uncorrected.follow(name, model, Runtime.parse(NEWEST))[0].is_right:
            return [fault(name, "right without the correction")]
    return [result.demanding() for result in judge.follow(name, model, runtimes)]
