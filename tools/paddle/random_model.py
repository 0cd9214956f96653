"""A random model as Python source. Any subset of its steps is a model too."""

import json
import textwrap
from dataclasses import asdict, dataclass
from pathlib import Path

PRELUDE = "import paddle as P\nimport paddle.nn.functional as F\n"


@dataclass
class Step:
    code: str
    reads: list[str]
    writes: list[str]
    shown: bool  # Its results are outputs even if a later step reads them.


@dataclass
class RandomModel:
    steps: list[Step]
    dynamic: int  # How many leading sizes of each input are left open.

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "steps.json").write_text(json.dumps(asdict(self)))

    @staticmethod
    def load(folder: Path) -> "RandomModel":
        fields = json.loads((folder / "steps.json").read_text())
        return RandomModel([Step(**step) for step in fields["steps"]], fields["dynamic"])

    def _given(self) -> list[str]:
        written = {name for step in self.steps for name in step.writes}
        return sorted({name for step in self.steps for name in step.reads} - written)

    def weights(self) -> list[str]:
        return [name for name in self._given() if name.startswith("w")]

    def inputs(self) -> list[str]:
        return [name for name in self._given() if not name.startswith("w")]

    def outputs(self) -> list[str]:
        read = {name for step in self.steps for name in step.reads}
        return [name for s in self.steps for name in s.writes if s.shown or name not in read]

    def body(self) -> str:
        return "\n".join(step.code for step in self.steps)

    def source(self) -> str:
        lines = [f"{name} = self.{name}" for name in self.weights()]
        lines += [self.body(), f"return [{', '.join(self.outputs())}]"]
        head = f"class Net(P.nn.Layer):\n    def forward(self, {', '.join(self.inputs())}):\n"
        return PRELUDE + head + textwrap.indent("\n".join(lines), " " * 8) + "\n"
