"""Judges that edit a model as they write it. The edited model must give the original's outputs."""

import filecmp
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tools.paddle.environments import NEWEST
from tools.paddle.routes import Judge, Verdict, Written, release_of
from tools.paddle.workers import JobError, call

# An op of the top block that computes one tensor of numbers from others.
CUT_AFTER = re.compile(r'^    \((%\d+)\) = "pd_op\.(?!fetch)\w+" \(%.* -> tensor<[^>]*\d>$', re.M)


class Renamer(Judge):
    """Renames the ports, and gives each parameter another's name, which reverses the weights."""

    label = "renamed"

    def write(self, model: Path, output: Path, release: str) -> Written:
        old = sorted(set(self.pirkit.names(model, "parameter")))
        inputs = {name: f"in.{name}" for name in self.pirkit.names(model, "input")}
        pairs = [f"parameter:{a}={b}" for a, b in zip(old, reversed(old), strict=True)]
        pairs += [f"input:{name}={new}" for name, new in inputs.items()]
        pairs += [f"output:{name}=out.{name}" for name in set(self.pirkit.names(model, "output"))]
        call(release, "feeding.rename", model.parent, output.parent, inputs)
        return self.command("rename", model, output, release, *pairs), output.parent


class Cutter(Judge):
    """Splits a model near its middle, and feeds the second part with what the first computes."""

    label = "cut"

    def cuts(self, model: Path) -> list[list[str]]:
        """The inputs of each second part to try. It is best not to need the images, of rank 4."""
        variables = self.pirkit.values(model, "variable")
        last_values = {entry["name"]: entry["value"] for entry in variables}
        names = {value: name for name, value in last_values.items()}
        values = CUT_AFTER.findall(self.pirkit.run("print", model).stdout)
        middle = [names.get(value, value) for value in values[len(values) // 2 :][:20]]
        inputs = self.pirkit.values(model, "input")
        every = [entry["name"] for entry in inputs]
        small = [entry["name"] for entry in inputs if len(entry["shape"]) != 4]
        return [[point, *small] for point in middle] + [[point, *every] for point in middle[:1]]

    def write(self, model: Path, output: Path, release: str) -> Written:
        outputs = ",".join(self.pirkit.names(model, "output"))
        for inputs in self.cuts(model):
            ports = ["--inputs", ",".join(inputs), "--outputs", outputs]
            status, said = self.command("extract", model, output, release, *ports)
            if "not closed" not in said:
                break
        else:
            raise JobError("found no place to cut")
        head = output.parent / "head" / output.name
        if status == 0:
            status, more = self.command("extract", model, head, release, "--outputs", inputs[0])
            said += more
        if status == 0:
            inputs[0] = inputs[0].replace("%", "value_")
            call(release, "feeding.continue_from", head, model.parent, output.parent, inputs)
        return (status, said), output.parent


class SizeFixer(Judge):
    """Fixes each input's sizes to its feed's. In the newest Paddle, each inner value must then have
    the sizes that became fixed."""

    label = "sized"

    def write(self, model: Path, output: Path, release: str) -> Written:
        fed = call(release, "feeding.shapes", model.parent)
        options = []
        for entry in self.pirkit.values(model, "input"):
            if -1 in entry["shape"]:
                sizes = ",".join(map(str, fed[entry["name"]]))
                options += ["--input-shape", f"{entry['name']}={sizes}"]
        status, said = self.command("convert", model, output, release, *options)
        if status == 0:
            for entry in self.pirkit.values(output, "input"):
                if entry["shape"] != fed[entry["name"]]:
                    raise JobError(f"the input {entry['name']} has the shape {entry['shape']}")
            if release == NEWEST:
                self.check_inner_sizes(model, output.parent, options)
        return (status, said), model.parent

    def check_inner_sizes(self, model: Path, folder: Path, options: list[str]) -> None:
        """Goes from JSON to JSON, so that the values before and after pair up."""
        before, after = folder / "before.json", folder / "after.json"
        self.command("convert", model, before, NEWEST)
        self.command("convert", before, after, NEWEST, *options)
        if wrong := call(NEWEST, "observing.wrong_sizes", before, after):
            raise JobError("\n".join(wrong[:5]))


class Simplifier(Judge):
    """Simplifies a model. Doing that to the result must give the same files."""

    label = "simplified"

    def write(self, model: Path, output: Path, release: str) -> Written:
        status, said = self.command("simplify", model, output, release)
        again = output.parent / "again" / output.name
        if status == 0 and self.command("simplify", output, again, release)[0] != 0:
            raise JobError("a second run fails")
        for file in again.parent.glob("*"):
            if not filecmp.cmp(file, output.with_name(file.name), shallow=False):
                raise JobError(f"a second run changes {file.name}")
        return (status, said), model.parent


class SizeFreer(Judge):
    """Frees sizes, and runs the model with others: those of the folder `other` beside it, or else
    three times its batch. A batch that is dynamic is first fixed to 1."""

    label = "freed"

    def write(self, model: Path, output: Path, release: str) -> Written:
        record, fixed = model.with_name("other"), model
        inputs = self.pirkit.values(model, "input")
        if not (record / "expected.npz").exists():
            call(release_of(model), "feeding.three_runs", model, record)
        if open_batches := [entry for entry in inputs if entry["shape"][:1] == [-1]]:
            fixed = output.parent / "fixed" / model.name
            ones = {entry["name"]: [1, *entry["shape"][1:]] for entry in open_batches}
            self.command("convert", model, fixed, release_of(model), *_options(ones))
        fed = call(release_of(model), "feeding.shapes", record)
        shapes = {
            entry["name"]: [
                size if size in (-1, wanted) else "any"
                for size, wanted in zip(entry["shape"], fed[entry["name"]], strict=True)
            ]
            for entry in self.pirkit.values(fixed, "input")
        }
        return self.command("convert", fixed, output, release, *_options(shapes)), record

    def interpret(self, model: Path) -> tuple[Verdict, str]:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, model.name)
            try:
                (status, said), record = self.write(model, output, release_of(model))
            except JobError as error:
                return Verdict.BROKEN, str(error)
            if status != 0:
                return Verdict.REFUSED if status == 1 else Verdict.BROKEN, said
            shutil.copytree(record, folder, dirs_exist_ok=True)
            verdict, detail = super().interpret(output)
        return Verdict.BROKEN if verdict == Verdict.REFUSED else verdict, detail


def _options(shapes: Mapping[str, Sequence[object]]) -> list[str]:
    return [f"--input-shape={name}={','.join(map(str, sizes))}" for name, sizes in shapes.items()]


JUDGES = {
    "none": Judge,
    "rename": Renamer,
    "extract": Cutter,
    "input-shape": SizeFixer,
    "simplify": Simplifier,
    "any": SizeFreer,
}
