"""`pirkit.check`, with a stand-in for Paddle whose outputs are its input times its weights."""

import json
import sys

import pytest
from pirkit import check

pytest.importorskip("numpy")

PADDLE = """
import types
import numpy as np

__version__ = "3.9.9"
CPUPlace = enable_static = lambda: None

class Executor:
    def __init__(self, place): pass
    def run(self, weights, feed, **options): return [feed["x"] * weights]

def load(prefix, executor):
    return np.fromfile(prefix + ".pdiparams", "float32")[-2:], ["x"], []

static = types.SimpleNamespace(Executor=Executor, load_inference_model=load)
"""


@pytest.fixture
def other(model, tmp_path, monkeypatch):
    """A copy of the model, in a folder of its own."""
    (tmp_path / "paddle.py").write_text(PADDLE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    folder = tmp_path / "other"
    folder.mkdir()
    for file in model.parent.iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    return folder


def test_equal_models_agree(model, other, capsys):
    assert check.main([str(model), str(other), "--input-shape", "x=5,2"]) == 0
    assert "float32[5, 2], largest difference 0\nthe models agree" in capsys.readouterr().out


def test_other_weights_differ(model, other, capsys):
    weights = other / "model.pdiparams"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    assert check.main([str(model), str(other), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert not report["agree"]
    assert "2 of 4 differ" in report["outputs"][0]["detail"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--input-shape", "z=1"], "no input 'z'"),
        (["--python-b", sys.executable + "-missing"], "cannot start"),
        (["--python-b", "false"], "ended with status 1"),
    ],
)
def test_a_model_that_cannot_run_is_an_error(model, other, capsys, options, cause):
    assert check.main([str(model), str(other), *options]) == 1
    assert cause in capsys.readouterr().err
