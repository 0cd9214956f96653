"""Random series of edits and saves, over and beside their sources, by command and from Python."""

import random
import struct
import subprocess

import pirkit
import pytest
from conftest import record

SUFFIXES = (".json", ".pdmodel", ".pir")
NAMES = "abcdefgh"


def chain(length):
    """x + a + b + ..., with the output y."""
    tensor = "tensor<2xf32>"
    lines = [f'(%x0) = "pd_op.feed" () {{col:0,name:"x"}} : () -> {tensor}']
    for i in range(length):
        lines += [
            f'(%w{i}) = "builtin.parameter" () {{parameter_name:"{NAMES[i]}"}} : () -> {tensor}',
            f'(%x{i + 1}) = "pd_op.add" (%x{i}, %w{i}) {{}} : ({tensor}, {tensor}) -> {tensor}',
        ]
    lines += [f'(%y) = "pd_op.fetch" (%x{length}) {{col:0,name:"y"}} : ({tensor}) -> {tensor}']
    return pirkit.parse("{\n" + "\n".join(lines) + "\n}")


def adds(program):
    return [op for op in program.global_block().ops if op.name() == "pd_op.add"]


def names_in_order(program):
    return [
        op.operand_source(1).get_defining_op().attrs()["parameter_name"] for op in adds(program)
    ]


def read(path):
    """The model's (name, value) pairs along its chain. The weights are read without pirkit."""
    names = names_in_order(pirkit.load(path))
    data, size = path.with_suffix(".pdiparams").read_bytes(), len(record(0, 0))
    assert len(data) == size * len(names)
    values = [
        struct.unpack_from("<f", data, end - 4)[0] for end in range(size, len(data) + 1, size)
    ]
    by_name = dict(zip(sorted(names), values, strict=True))
    return [(name, by_name[name]) for name in names]


class Series:
    """Keeps what each file and each loaded program should hold."""

    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.files, self.loaded, self.saves, self.refusals = {}, [], 0, 0
        for number, suffix in enumerate(SUFFIXES):
            path = folder / f"m{number}{suffix}"
            chain(5).save(path)
            self.files[path] = [(name, 10.0 * number + i) for i, name in enumerate(NAMES[:5])]
            weights = b"".join(record(0, value) for _, value in self.files[path])
            path.with_suffix(".pdiparams").write_bytes(weights)

    def edit(self, program, pairs):
        """A renaming or a cut, as (new names, output, the pairs afterwards)."""
        if self.random.random() < 0.8:
            names = self.random.sample(NAMES, len(pairs))
            renamed = [(new, value) for new, (_, value) in zip(names, pairs, strict=True)]
            return {old: new for (old, _), new in zip(pairs, names, strict=True)}, None, renamed
        count = self.random.randint(max(len(pairs) - 1, 1), len(pairs))
        values = [value for op in program.global_block().ops for value in op.results()]
        return None, f"%{values.index(adds(program)[count - 1].result(0))}", pairs[:count]

    def save(self, source, pairs, write):
        """Calls `write(path, force)`, which returns its messages and whether it succeeded."""
        stem = source.stem if self.random.random() < 0.5 else f"m{self.random.randrange(5)}"
        path = self.folder / (stem + self.random.choice((source.suffix, *SUFFIXES)))
        force = self.random.random() < 0.6
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        messages, succeeded = write(path, force)
        if not succeeded:
            assert not force and "--force" in messages
            assert {file: file.read_bytes() for file in self.folder.iterdir()} == before
            self.refusals += 1
            return
        self.saves += 1
        self.files[path] = pairs
        for other in [
            file for file in self.files if f"{file}: warning: this program now" in messages
        ]:
            assert force and other.stem == stem
            del self.files[other]
            other.unlink()

    def by_command(self):
        source, pairs = self.random.choice(list(self.files.items()))
        command = ["convert"]
        if self.random.random() < 0.7:
            names, output, pairs = self.edit(pirkit.load(source), pairs)
            renamings = [f"{old}={new}" for old, new in (names or {}).items()]
            command = ["extract", "--outputs", output] if output else ["rename", *renamings]

        def write(path, force):
            line = ["pirkit", command[0], source, *command[1:], "-o", path, *["--force"] * force]
            result = subprocess.run(line, capture_output=True, text=True, check=False)
            return result.stderr, result.returncode == 0

        self.save(source, pairs, write)

    def from_python(self):
        if not self.loaded or self.random.random() < 0.3:
            source, pairs = self.random.choice(list(self.files.items()))
            self.loaded.append((source, pirkit.load(source), pairs))
        source, program, pairs = self.loaded.pop(self.random.randrange(len(self.loaded)))
        if self.random.random() < 0.7:
            names, output, pairs = self.edit(program, pairs)
            if output:
                program = program.extract(outputs=[output])
            else:
                program.rename(names)
        self.loaded.append((source, program, pairs))

        def write(path, force):
            try:
                return "\n".join(map(str, program.save(path, force=force))), True
            except pirkit.Error as error:
                return str(error), False

        self.save(source, pairs, write)


@pytest.mark.parametrize("seed", range(8))
def test_every_parameter_keeps_its_bytes_and_no_other_model_changes(tmp_path, seed):
    series = Series(tmp_path, seed)
    for _ in range(60):
        series.random.choice((series.by_command, series.from_python))()
        assert {path: read(path) for path in series.files} == series.files
    assert series.saves > 20 and series.refusals > 0
