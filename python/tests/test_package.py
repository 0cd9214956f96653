"""The package as it is installed: its stub, its symbols, its manual, and life beside Paddle."""

import ast
import doctest
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pirkit
import pytest
from pirkit import _core

HERE = Path(__file__).parent
needs_paddle = pytest.mark.skipif(not importlib.util.find_spec("paddle"), reason="needs Paddle")

BESIDE_PADDLE = """
import {first}, {second}
from conftest import legacy_program
paddle.enable_static()
desc = paddle.base.core.ProgramDesc(legacy_program())
theirs = str(paddle.pir.translate_to_pir(desc))
ours = pirkit.translate_to_pir(desc, target=paddle.__version__[:3], like_paddle=True)
assert str(ours) == theirs, (str(ours), theirs)
open("ops.yaml", "w").write("ops: [")
try:
    pirkit.parse(theirs, ops="ops.yaml")
except pirkit.Error as error:
    print(error.file)
"""


def public(names):
    return {name for name in names if not name.startswith("_")}


def parameters(function):
    return [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]


def test_the_stub_declares_what_the_module_has():
    """docs/python.md says how to write the stub anew."""
    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    declared = {node.name: node for node in stub.body if hasattr(node, "name")}
    assert set(declared) == public(dir(_core))
    for name, node in declared.items():
        if isinstance(node, ast.ClassDef):
            members = (member.name for member in node.body if hasattr(member, "name"))
            assert public(members) == public(dir(getattr(_core, name)))
    assert Path(pirkit.__file__).with_name("py.typed").exists()


def test_the_stub_has_the_parameters_that_help_shows():
    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    classes = (node for node in stub.body if isinstance(node, ast.ClassDef))
    scopes = [(_core, stub), *((getattr(_core, node.name), node) for node in classes)]
    for owner, scope in scopes:
        for node in scope.body:
            if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.name[0] == "_":
                continue
            signature = getattr(owner, node.name).__doc__.splitlines()[0]
            shown = ast.parse(f"def {signature}: ...").body[0]
            assert parameters(shown) == parameters(node), signature


@pytest.mark.skipif(sys.platform != "linux", reason="reads an ELF file")
def test_the_module_exports_only_its_entry_point():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", _core.__file__], text=True)
    assert [line.split()[-1] for line in symbols.splitlines()] == ["PyInit__core"]


def test_the_examples_of_the_manual(model, monkeypatch):
    monkeypatch.chdir(model.parent)
    text = (HERE.parents[1] / "docs" / "python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(
        examples
    )
    assert attempted > 10 and not failed


@needs_paddle
@pytest.mark.parametrize(("first", "second"), [("paddle", "pirkit"), ("pirkit", "paddle")])
def test_beside_paddle(first, second, tmp_path):
    """Both use protobuf, yaml-cpp and a namespace `pir`."""
    path = os.pathsep.join([str(HERE), *sys.path])
    script = BESIDE_PADDLE.format(first=first, second=second)
    output = subprocess.check_output(
        [sys.executable, "-Bc", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        text=True,
    )
    assert output.split()[-1] == "ops.yaml"
