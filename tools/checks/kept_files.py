"""Edits legacy models as .pdmodel, and has Paddle 2.6 say that nothing else has changed.

Paddle's own protobuf classes compare each shared model with its renamed, reshaped and cut forms.
Then `jit.load` and `paddle.load` read the edits of a small export. Run it with Paddle 2.6's Python.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle.base.proto import framework_pb2

NEW_NAME = "renamed.input"


class Pirkit:
    def __init__(self, program: Path, work: Path) -> None:
        self.program, self.output = program, work / "edited.pdmodel"

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.program, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def edit(self, *arguments: str | Path) -> Any:
        result = self.run(*arguments, "-o", self.output, "--force")
        assert result.returncode == 0 and "anew" not in result.stderr, result.stderr
        return parse(self.output)

    def is_strictly_valid(self, model: Path) -> bool:
        return self.run("verify", "--strict", "--keep-unknown", model).returncode == 0

    def names(self, model: Path, role: str) -> list[dict[str, Any]]:
        listing = json.loads(self.run("names", model, "--json", "--keep-unknown").stdout)
        return [entry for entry in listing["names"] if entry["role"] == role]


def parse(model: Path) -> Any:
    return framework_pb2.ProgramDesc.FromString(model.read_bytes())


def check_rename(pirkit: Pirkit, model: Path) -> bool:
    inputs = pirkit.names(model, "input")
    if not inputs:
        return False
    old, expected = inputs[0]["name"], parse(model)
    for block in expected.blocks:
        for variable in block.vars:
            if variable.name == old:
                variable.name = NEW_NAME
        for slot in (slot for op in block.ops for slot in (*op.inputs, *op.outputs)):
            slot.arguments[:] = [NEW_NAME if name == old else name for name in slot.arguments]
    assert pirkit.edit("rename", model, f"{old}={NEW_NAME}") == expected, "more has changed"
    return True


def check_shape(pirkit: Pirkit, model: Path) -> bool:
    inputs = [entry for entry in pirkit.names(model, "input") if entry.get("shape")]
    if not inputs:
        return False
    name, shape = inputs[0]["name"], inputs[0]["shape"]
    shape[0] = abs(shape[0])
    edited = pirkit.edit("convert", model, "--input-shape", f"{name}={','.join(map(str, shape))}")
    assert pirkit.names(pirkit.output, "input")[0]["shape"] == shape, "the shape is not fixed"
    source = parse(model)
    for variable in (*edited.blocks[0].vars, *source.blocks[0].vars):
        if variable.type.HasField("lod_tensor"):
            variable.type.lod_tensor.tensor.ClearField("dims")
    assert edited == source, "more than sizes have changed"
    return True


def check_cut(pirkit: Pirkit, model: Path) -> bool:
    variables = [entry for entry in pirkit.names(model, "variable") if "shape" in entry]
    if not variables:
        return False
    edited = pirkit.edit("extract", model, "--outputs", variables[len(variables) // 2]["name"])
    rest = iter(parse(model).blocks[0].ops)
    for op in edited.blocks[0].ops:
        if op.type not in ("feed", "fetch") and not any(a.name == "sub_block" for a in op.attrs):
            assert any(op == other for other in rest), f"{op.type} is no op of the source"
    return True


def check_models(pirkit: Pirkit, shared: Path) -> int:
    models = sorted([*shared.glob("models/*/*.pdmodel"), *shared.glob("models/*/__model__")])
    checks: list[Callable[[Pirkit, Path], bool]] = [check_rename, check_shape, check_cut]
    failures = 0
    for check in checks:
        passed = skipped = 0
        for model in models:
            try:
                if not check(pirkit, model):
                    skipped += 1
                    continue
                is_valid = pirkit.is_strictly_valid(pirkit.output)
                assert is_valid or not pirkit.is_strictly_valid(model), "verify --strict fails"
                passed += 1
            except AssertionError as error:
                failures += 1
                print(f"FAILED {check.__name__} {model}: {error}")
        print(
            f"{check.__name__}: {passed} of {len(models) - skipped}; {skipped} have no such value"
        )
    return failures


def export_example(prefix: Path) -> None:
    class Net(paddle.nn.Layer):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.first, self.second = paddle.nn.Linear(2, 2), paddle.nn.Linear(2, 2)

        def forward(self, a: Any, b: Any) -> Any:
            return self.first(a) - b, self.second(b) * a

    specs = [paddle.static.InputSpec([None, 2], "float32", name) for name in "ab"]
    paddle.seed(0)
    paddle.jit.save(Net(), str(prefix), specs)


def check_loaders(pirkit: Pirkit, work: Path) -> None:
    source = work / "source.pdmodel"
    export_example(source.with_suffix(""))
    a, b = (paddle.to_tensor([[1.0 + n, -2.0 * n]]) for n in (1, 2))

    def run(model: Path, *inputs: Any) -> Any:
        return np.array(
            [out.numpy() for out in paddle.jit.load(str(model.with_suffix("")))(*inputs)]
        )

    expected = run(source, a, b)
    first, second = (entry["name"] for entry in pirkit.names(source, "output"))
    state = paddle.load(str(source.with_suffix("")))
    swap = ["linear_0.w_0=linear_1.w_0", "linear_1.w_0=linear_0.w_0", "linear_0.b_0=z"]
    for pairs in (
        ["a=z"],
        [f"{first}=y"],
        [f"{second}=y"],
        [f"{first}={second}", f"{second}=y"],
        swap,
    ):
        pirkit.edit("rename", source, *pairs)
        np.testing.assert_array_equal(run(pirkit.output, a, b), expected, err_msg=str(pairs))
        np.testing.assert_equal(dict(paddle.load(str(pirkit.output.with_suffix("")))), dict(state))

    pirkit.edit("extract", source, "--inputs", "b,a", "--outputs", f"{second},{first}")
    np.testing.assert_array_equal(run(pirkit.output, b, a), expected[::-1])
    inner = next(op for op in parse(source).blocks[0].ops if op.type == "elementwise_sub")
    pirkit.edit("extract", source, "--outputs", f"{inner.outputs[0].arguments[0]},{second}")
    np.testing.assert_array_equal(run(pirkit.output, a, b), expected)
    pirkit.edit("rename", pirkit.output, f"{inner.outputs[0].arguments[0]}={first}")
    np.testing.assert_array_equal(run(pirkit.output, a, b), expected)
    print("jit.load and paddle.load read the edited export rightly")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--pirkit", "--shared", "--work"):
        parser.add_argument(option, type=Path, required=True)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    pirkit = Pirkit(args.pirkit, args.work)
    failures = check_models(pirkit, args.shared)
    check_loaders(pirkit, args.work)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
