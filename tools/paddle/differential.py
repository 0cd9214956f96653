"""The differential tester: random models down each route, and the shrinking of a failure."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tools.paddle.random_model import RandomModel
from tools.paddle.routes import Judge, Result, Runtime, Verdict, model_name
from tools.paddle.workers import JobError, call

DRAWS = 8  # Paddle cannot export or run every model that it computes eagerly.


@dataclass
class Tester:
    judge: Judge
    work: Path
    steps: int
    edges: bool
    pattern: str
    shrunk: Sequence[Verdict]

    def export(self, steps: RandomModel, values: Path, folder: Path, release: str) -> Path | None:
        shutil.rmtree(folder, ignore_errors=True)
        steps.save(folder)
        model = folder / model_name(release)
        try:
            call(release, "exporting.random_model", model, values)
            call(release, "outputs.record", model)
        except JobError as error:
            (folder / "skipped").write_text(str(error))
            return None
        return model

    def follow(
        self, steps: RandomModel, folder: Path, release: str, runtimes: Sequence[Runtime]
    ) -> list[Result]:
        """Judges the export in `folder`, which lies beside the drawn values."""
        values, model = folder.with_name("values.npz"), folder / model_name(release)
        controls: dict[str, Path | None] = {}

        def control(other: str) -> Path | None:
            if other not in controls:
                controls[other] = self.export(steps, values, folder / other, other)
            return controls[other]

        return self.judge.follow(folder.parent.name, model, runtimes, control)

    def shrink(self, steps: RandomModel, folder: Path, release: str, fault: Result) -> str:
        """Drops ever smaller runs of steps while the verdict stays. Their results become inputs."""
        length = (len(steps.steps) + 1) // 2
        while length and len(steps.steps) > 1:
            for start in range(0, len(steps.steps), length):
                rest = replace(steps, steps=steps.steps[:start] + steps.steps[start + length :])
                if not self.export(rest, folder / "values.npz", folder / "trial", release):
                    continue
                found = self.follow(rest, folder / "trial", release, [fault.runtime])
                if found and found[0].verdict == fault.verdict:
                    steps, fault = rest, found[0]
                    shutil.rmtree(folder / "shrunk", ignore_errors=True)
                    (folder / "trial").rename(folder / "shrunk")
                    length = min(length, (len(steps.steps) + 1) // 2)
                    break
            else:
                length //= 2
        return f"{fault.detail[:300]}\n{steps.body()}"

    def draw(self, seed: str, folder: Path, release: str) -> bool:
        """Draws and exports a model, unless an earlier run did so with the same settings."""
        settings = [self.steps, self.edges, self.pattern]
        mark = folder / "settings"
        if mark.exists() and mark.read_text() == str(settings):
            return True
        mark.unlink(missing_ok=True)
        for attempt in range(DRAWS):
            try:
                call(release, "drawing.draw", folder, f"{seed} {release} {attempt}", *settings)
            except JobError:
                continue
            if self.export(
                RandomModel.load(folder), folder / "values.npz", folder / "whole", release
            ):
                mark.write_text(str(settings))
                return True
        return False

    def test(self, seed: str, release: str, runtimes: Sequence[Runtime]) -> list[Result]:
        folder = self.work / f"{seed}-{release}"
        if not self.draw(seed, folder, release):
            return []
        steps = RandomModel.load(folder)
        results = self.follow(steps, folder / "whole", release, runtimes)
        for fault in [result for result in results if result.verdict in self.shrunk][:1]:
            fault.detail = self.shrink(steps, folder, release, fault)
        return results
