"""Judges `convert --for`: the runtime gets the model right, or `convert` and `info` both say so."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.paddle.applications import RESIZED
from tools.paddle.environments import PACKAGES
from tools.paddle.routes import (
    Answer,
    Control,
    Judge,
    Result,
    Runtime,
    Verdict,
    complaints,
    model_name,
)
from tools.paddle.serve import last_words
from tools.paddle.workers import ROOT, JobError, call

# A remembered run is void once the way of running or comparing has changed.
METHOD = [ROOT / "python/pirkit_adapters/loaders.py", ROOT / "tools/paddle/outputs.py"]


def verdict_of(answer: Answer, problem: str, forecast: dict[str, Any]) -> tuple[Verdict, str]:
    """`forecast` is the runtime's entry in `info`. The text says what is amiss with the notice."""
    status, said = answer
    is_warned, is_ruled_out = "warning:" in said, forecast["runs"] == "no"
    is_foretold = is_ruled_out or bool(forecast.get("warnings"))
    if status not in (0, 1):
        return Verdict.BROKEN, f"convert ended with status {status}"
    if status == 1:
        return (Verdict.ANNOUNCED, "") if is_ruled_out else (Verdict.BROKEN, "info says it runs")
    if not problem:
        if is_foretold and not is_warned:
            return Verdict.NEEDLESS_WARNING, f"only info warns: {forecast}"
        return Verdict.NEEDLESS_WARNING if is_warned else Verdict.RIGHT, ""
    if is_warned and is_foretold:
        return Verdict.ANNOUNCED, ""
    if is_warned or is_foretold:
        return Verdict.BROKEN, "info is silent" if is_warned else "convert is silent"
    return Verdict.BROKEN, ""


@dataclass
class Fitter(Judge):
    """Keeps each converted model, with the runtime's log, in `work`/for/RUNTIME."""

    work: Path = Path()

    def run(self, model: Path, record: Path, runtime: Runtime, log: Path) -> str:
        """How the model fails on the record in that folder. The same bytes are run only once."""
        files = [model, model.with_suffix(".pdiparams"), *sorted(record.glob("*.npz")), *METHOD]
        digest = hashlib.sha256(f"{PACKAGES[runtime.environment]} {self.runs}".encode())
        for file in filter(Path.exists, files):
            digest.update(file.read_bytes())
        memory = log.with_suffix(".result")
        key, _, problem = (memory.read_text() if memory.exists() else "").partition("\n")
        if key == digest.hexdigest():
            return problem
        arguments = [model, record, [runtime.loader], self.runs, log]
        try:
            problem = call(runtime.environment, "outputs.compare", *arguments)[0]
        except JobError as error:
            problem = f"fails: {error}{last_words(log.read_text(errors='replace'))}"
        # A busy machine may be to blame for these two.
        is_lasting = "SIGALRM" not in problem and "SIGKILL" not in problem
        memory.write_text(f"{digest.hexdigest() * is_lasting}\n{problem}")
        return problem

    def problem(self, model: Path, original: Path, runtime: Runtime, log: Path) -> str:
        found = self.run(model, original.parent, runtime, log)
        if not found and (resized := original.with_name(RESIZED)).exists():
            found = self.run(model, resized, runtime, log.with_stem(f"{log.stem}-{RESIZED}"))
            return found and f"at the second size, {found}"
        return found

    def fit(self, name: str, model: Path, runtime: Runtime, forecast: dict[str, Any]) -> Result:
        folder = self.work / "for" / str(runtime) / model.parent.relative_to(self.work)
        shutil.rmtree(folder / "out", ignore_errors=True)
        output = folder / "out" / model_name(runtime.release)
        output.parent.mkdir(parents=True)
        done = self.pirkit.run("convert", model, "-o", output, "--for", str(runtime), *self.flags)
        (folder / "convert.log").write_text(done.stderr)
        said, problem = complaints(done.stderr, model), ""
        if done.returncode == 0:
            problem = self.problem(output, model, runtime, folder / "run.log")
        verdict, amiss = verdict_of((done.returncode, said), problem, forecast)
        is_called_fit = forecast["runs"] == "as-is" and not forecast.get("warnings")
        if is_called_fit and (found := self.problem(model, model, runtime, folder / "as-is.log")):
            verdict, amiss = Verdict.BROKEN, f"info says that it runs as it is, but: {found}"
        detail = "\n".join(filter(None, [problem, amiss, said, f"see {folder}"]))
        return Result(name, f"{model.suffix[1:]} --for", runtime, verdict, detail)

    def follow(
        self, name: str, model: Path, runtimes: Sequence[Runtime], control: Control | None = None
    ) -> list[Result]:
        """No control excuses a failure here."""
        done = self.pirkit.run("info", model, "--json")
        entries = json.loads(done.stdout or "{}").get("runtimes", [])
        forecasts = {entry["name"]: entry for entry in entries}
        source, lack = f"{model.suffix[1:]} --for", f"info has no verdict {done.stderr}"
        return [
            self.fit(name, model, runtime, forecasts[str(runtime)])
            if str(runtime) in forecasts
            else Result(name, source, runtime, Verdict.BROKEN, lack)
            for runtime in runtimes
        ]
