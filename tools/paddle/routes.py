"""Sends a model down a route, and judges it by a conversion's promise.

The promise: the same outputs in every loader, or else a warning, or else a refusal.
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from tools.paddle.command import Pirkit
from tools.paddle.environments import LEGACY, NEWEST, RELEASES
from tools.paddle.workers import JobError, call

PADDLE_LOADERS = ["executor", "jit", "predictor", "plain-predictor"]
# Each with the release whose files it reads.
OTHER_RUNTIMES = {
    "openvino": LEGACY,
    "lite": LEGACY,
    "paddle2onnx": "3.0.0",
    "paddle2onnx-1": LEGACY,
}
INTERPRETER = "pirkit"


@dataclass(frozen=True)
class Runtime:
    """Written `3.3.1:jit`, `3.3.1` for its executor, `lite`, or `pirkit` for the interpreter."""

    environment: str
    loader: str

    @staticmethod
    def parse(text: str) -> list["Runtime"]:
        """Several are joined by commas, and `3.3.1:all` stands for the release's four loaders."""
        runtimes = []
        for item in text.split(","):
            environment, _, loader = item.partition(":")
            if item in [*OTHER_RUNTIMES, INTERPRETER]:
                runtimes.append(Runtime(item, item))
            elif environment in RELEASES and loader in ["", "all", *PADDLE_LOADERS]:
                loaders = PADDLE_LOADERS if loader == "all" else [loader or "executor"]
                runtimes += [Runtime(environment, each) for each in loaders]
            else:
                raise ValueError(item)
        return runtimes

    def __str__(self) -> str:
        is_plain = self.loader == self.environment
        return self.loader if is_plain else f"{self.environment}:{self.loader}"

    @property
    def is_foreign(self) -> bool:
        return self.environment in OTHER_RUNTIMES

    @property
    def needs_weights(self) -> bool:
        """The predictor of 3.0.0 loads no model without weights, whoever wrote it."""
        return self.environment == "3.0.0" and self.loader.endswith("predictor")

    @property
    def release(self) -> str:
        """The release whose files it reads."""
        return OTHER_RUNTIMES.get(self.environment, self.environment)


class Verdict(Enum):
    RIGHT = "right"
    NEEDLESS_WARNING = "right, warned"
    WARNED = "warned"
    REFUSED = "refused"
    ANNOUNCED = "announced"
    LIKE_CONTROL = "control fails too"
    BROKEN = "BROKEN"


@dataclass
class Result:
    name: str
    source: str
    runtime: Runtime
    verdict: Verdict
    detail: str = ""

    @property
    def is_right(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.NEEDLESS_WARNING)

    def demanding(self, also: Verdict | None = None) -> "Result":
        """For a run that must be right: any other verdict, but for `also`, becomes BROKEN."""
        if self.is_right or self.verdict in (also, Verdict.BROKEN):
            return self
        return replace(self, verdict=Verdict.BROKEN, detail=f"{self.verdict.value}: {self.detail}")

    def __str__(self) -> str:
        detail = self.detail.strip().replace("\n", "\n    ")
        return f"{self.name}: {self.source} to {self.runtime}: {self.verdict.value}: {detail}"


def fault(name: str, detail: str) -> Result:
    """What is wrong with an original, before any conversion."""
    return Result(name, "no original", Runtime(NEWEST, "executor"), Verdict.BROKEN, detail)


def model_name(release: str) -> str:
    return "model.pdmodel" if release == LEGACY else "model.json"


def release_of(model: Path) -> str:
    """The release that gives an original its meaning."""
    return LEGACY if model.suffix == ".pdmodel" else NEWEST


def problems(model: Path, original: Path, runtimes: Sequence[Runtime], runs: int = 1) -> list[str]:
    """The loaders of one environment share a fork, unless one of them fails there."""
    environment, loaders = runtimes[0].environment, [runtime.loader for runtime in runtimes]
    try:
        found: list[str] = call(environment, "outputs.compare", model, original, loaders, runs)
    except JobError as error:
        found = [f"fails: {error}"] * len(loaders)
    if len(loaders) == 1:
        return found
    return [
        problem and problems(model, original, [runtime], runs)[0]
        for problem, runtime in zip(found, runtimes, strict=True)
    ]


def complaints(stderr: str, model: Path) -> str:
    """pirkit's warnings and errors."""
    lines = [line for line in stderr.splitlines() if ": note: " not in line]
    return "\n".join(lines).replace(f"{model}:", "")


Control = Callable[[str], Path | None]
Answer = tuple[int, str]  # pirkit's exit status, and its warnings and errors.
Written = tuple[Answer, Path]  # And the folder with the written model's feeds and right outputs.


@dataclass
class Judge:
    """Converts a model. The judges of edits.py override `write`."""

    pirkit: Pirkit
    flags: Sequence[str] = ()
    runs: int = 1
    label = ""

    def command(self, verb: str, model: Path, output: Path, release: str, *more: str) -> Answer:
        output.parent.mkdir(exist_ok=True)
        options = ["--target", release[:3], *self.flags, *more]
        done = self.pirkit.run(verb, model, "-o", output, *options)
        return done.returncode, complaints(done.stderr, model)

    def convert(self, model: Path, output: Path, release: str) -> Answer:
        """A `.pdmodel` goes to JSON and back, since pirkit would otherwise only copy it."""
        if model.suffix == output.suffix == ".pdmodel":
            between = output.with_name("between.json")
            status, said = self.convert(model, between, NEWEST)
            if status == 0:
                status, more = self.convert(between, output, release)
                said += more
            return status, said
        return self.command("convert", model, output, release)

    def write(self, model: Path, output: Path, release: str) -> Written:
        """Raises JobError for a fault that it finds itself."""
        return self.convert(model, output, release), model.parent

    def interpret(self, model: Path) -> tuple[Verdict, str]:
        """Runs the original itself, unconverted. No warning excuses a wrong result."""
        with tempfile.TemporaryDirectory() as folder:
            output, feeds = Path(folder, "outputs.npz"), model.with_name("feeds.npz")
            options = ["--threads", "1", *self.flags]
            done = self.pirkit.run("run", model, "--feeds", feeds, "-o", output, *options)
            if done.returncode != 0:
                verdict = Verdict.REFUSED if done.returncode == 1 else Verdict.BROKEN
                return verdict, done.stderr.replace(f"{model}:", "") or f"status {done.returncode}"
            found = call(release_of(model), "outputs.compare_interpreted", output, model.parent)
        return (Verdict.BROKEN, f"wrong: {found}") if found else (Verdict.RIGHT, "")

    def follow(
        self, name: str, model: Path, runtimes: Sequence[Runtime], control: Control | None = None
    ) -> list[Result]:
        """`model` has its feeds and recorded outputs beside it. `control` gives a release's own
        export of the same network; the original is that for its own release."""
        by_environment = defaultdict(list)
        for runtime in runtimes:
            if model.with_suffix(".pdiparams").exists() or not runtime.needs_weights:
                by_environment[runtime.environment].append(runtime)
        source, results = f"{model.suffix[1:]} {self.label}".strip(), []
        for group in by_environment.values():
            release = group[0].release
            if release == INTERPRETER:
                results.append(Result(name, model.suffix[1:], group[0], *self.interpret(model)))
                continue
            with tempfile.TemporaryDirectory() as folder:
                output = Path(folder, model_name(release))
                try:
                    (status, said), record = self.write(model, output, release)
                except JobError as error:
                    results += [
                        Result(name, source, to, Verdict.BROKEN, str(error)) for to in group
                    ]
                    continue
                found = [""] * len(group)
                if status == 0:
                    found = problems(output, record, group, self.runs)
            for runtime, problem in zip(group, found, strict=True):
                if status != 0:
                    verdict = Verdict.REFUSED if status == 1 else Verdict.BROKEN
                elif not problem:
                    verdict = Verdict.NEEDLESS_WARNING if "warning:" in said else Verdict.RIGHT
                elif "warning:" in said and not runtime.is_foreign:
                    verdict = Verdict.WARNED
                elif _control_fails(model, runtime, control):
                    verdict = Verdict.LIKE_CONTROL
                else:
                    verdict = Verdict.WARNED if "warning:" in said else Verdict.BROKEN
                detail = f"{problem} {said}"
                results.append(Result(name, source, runtime, verdict, detail))
        return results


def _control_fails(model: Path, runtime: Runtime, control: Control | None) -> bool:
    """Whether it is the runtime that is at fault. A release of Paddle is so only where one of its
    loaders disagrees with its executor: what its executor computes otherwise is ours to rewrite."""
    if runtime.release == release_of(model):
        return bool(problems(model, model.parent, [runtime])[0])
    if control is None and model.suffix == ".pdmodel" and runtime.loader.endswith("predictor"):
        return bool(problems(model, model.parent, [runtime])[0])  # It runs a `.pdmodel` too.
    own = control(runtime.release) if control else None
    if own is None:
        return runtime.is_foreign and control is not None
    return runtime.loader != "executor" and bool(problems(own, own.parent, [runtime])[0])


def table(results: Iterable[Result]) -> str:
    counts: dict[tuple[str, str], Counter[Verdict]] = defaultdict(Counter)
    for result in results:
        counts[result.source, str(result.runtime)][result.verdict] += 1
    met = {Verdict.RIGHT, Verdict.BROKEN}.union(*counts.values())
    verdicts = [verdict for verdict in Verdict if verdict in met]
    rows = [["From", "To", "Models", *(verdict.value for verdict in verdicts)]]
    rows.append(["---"] * len(rows[0]))
    for route, count in sorted(counts.items()):
        rows.append([*route, str(count.total()), *(str(count[verdict]) for verdict in verdicts)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
