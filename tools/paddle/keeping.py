"""Jobs for Paddle 2 that edit a `.pdmodel` as such, and raise if anything else has changed."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle.base.proto import framework_pb2

from python.pirkit_adapters.loaders import jit
from tools.paddle.command import Pirkit

NEW_NAME = "renamed.input"


class Editor:
    def __init__(self, program: str, folder: str) -> None:
        self.pirkit, self.output = Pirkit(Path(program)), Path(folder, "edited.pdmodel")

    def edit(self, *arguments: str | Path) -> Any:
        result = self.pirkit.run(*arguments, "-o", self.output, "--force")
        assert result.returncode == 0 and "anew" not in result.stderr, result.stderr
        return parse(self.output)

    def is_strictly_valid(self, model: Path) -> bool:
        return self.pirkit.run("verify", "--strict", "--keep-unknown", model).returncode == 0


def parse(model: Path) -> Any:
    return framework_pb2.ProgramDesc.FromString(model.read_bytes())


def check_rename(editor: Editor, model: Path) -> bool:
    inputs = editor.pirkit.values(model, "input")
    if not inputs:
        return False
    old, expected = inputs[0]["name"], parse(model)
    for block in expected.blocks:
        for variable in block.vars:
            if variable.name == old:
                variable.name = NEW_NAME
        for slot in (slot for op in block.ops for slot in (*op.inputs, *op.outputs)):
            slot.arguments[:] = [NEW_NAME if name == old else name for name in slot.arguments]
    assert editor.edit("rename", model, f"{old}={NEW_NAME}") == expected, "more has changed"
    return True


def check_shape(editor: Editor, model: Path) -> bool:
    inputs = [entry for entry in editor.pirkit.values(model, "input") if entry.get("shape")]
    if not inputs:
        return False
    name, shape = inputs[0]["name"], inputs[0]["shape"]
    shape[0] = abs(shape[0])
    edited = editor.edit("convert", model, "--input-shape", f"{name}={','.join(map(str, shape))}")
    assert editor.pirkit.values(editor.output, "input")[0]["shape"] == shape, (
        "the shape is not fixed"
    )
    source = parse(model)
    for variable in (*edited.blocks[0].vars, *source.blocks[0].vars):
        if variable.type.HasField("lod_tensor"):
            variable.type.lod_tensor.tensor.ClearField("dims")
    assert edited == source, "more than sizes have changed"
    return True


def check_cut(editor: Editor, model: Path) -> bool:
    variables = [entry for entry in editor.pirkit.values(model, "variable") if "shape" in entry]
    if not variables:
        return False
    edited = editor.edit("extract", model, "--outputs", variables[len(variables) // 2]["name"])
    rest = iter(parse(model).blocks[0].ops)
    for op in edited.blocks[0].ops:
        if op.type not in ("feed", "fetch") and not any(a.name == "sub_block" for a in op.attrs):
            assert any(op == other for other in rest), f"{op.type} is no op of the source"
    return True


CHECKS = {"renamed": check_rename, "sized": check_shape, "cut": check_cut}


def check(program: str, model: str, edit: str) -> bool:
    """Compares by Paddle's own protobuf classes. False if the model has no value to edit."""
    with tempfile.TemporaryDirectory() as folder:
        editor, source = Editor(program, folder), Path(model)
        if not CHECKS[edit](editor, source):
            return False
        is_valid = editor.is_strictly_valid(editor.output)
        assert is_valid or not editor.is_strictly_valid(source), "verify --strict fails"
    return True


def check_ports(program: str, model: str) -> bool:
    """Edits single ports of the network `two_ports`. `jit.load` ignores their columns."""
    with tempfile.TemporaryDirectory() as folder:
        _check_ports(Editor(program, folder), Path(model))
    return True


def _check_ports(editor: Editor, source: Path) -> None:
    feeds = dict(np.load(source.with_name("feeds.npz")))
    expected = jit(source, feeds)
    state = dict(paddle.load(str(source.with_suffix(""))))
    a, b = feeds
    first, second = editor.pirkit.names(source, "output")
    swap = ["linear_0.w_0=linear_1.w_0", "linear_1.w_0=linear_0.w_0", "linear_0.b_0=z"]
    shift = [f"{first}={second}", f"{second}=y"]
    for pairs in ([f"{a}=z"], [f"{first}=y"], [f"{second}=y"], shift, swap):
        editor.edit("rename", source, *pairs)
        np.testing.assert_array_equal(jit(editor.output, feeds), expected, err_msg=str(pairs))
        np.testing.assert_equal(dict(paddle.load(str(editor.output.with_suffix("")))), state)

    editor.edit("extract", source, "--inputs", f"{b},{a}", "--outputs", f"{second},{first}")
    np.testing.assert_array_equal(jit(editor.output, {b: feeds[b], a: feeds[a]}), expected[::-1])
    subtraction = next(op for op in parse(source).blocks[0].ops if op.type == "elementwise_sub")
    inner = subtraction.outputs[0].arguments[0]
    editor.edit("extract", source, "--outputs", f"{inner},{second}")
    np.testing.assert_array_equal(jit(editor.output, feeds), expected)
    editor.edit("rename", editor.output, f"{inner}={first}")
    np.testing.assert_array_equal(jit(editor.output, feeds), expected)
