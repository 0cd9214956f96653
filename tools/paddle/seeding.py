"""Gives a real model seeded feeds, and weights if it has none, with the shared folder's tool."""

import importlib
import sys
from pathlib import Path

import numpy as np
import paddle

from tools.paddle.outputs import record


def _input_names(model: Path) -> list[str]:
    """By column, which old programs do not list in order."""
    desc = paddle.base.core.ProgramDesc(model.read_bytes())
    ops = [desc.block(0).op(index) for index in range(desc.block(0).op_size())]
    feeds = sorted((op.attr("col"), op.output("Out")[0]) for op in ops if op.type() == "feed")
    return [name for _, name in feeds]


def seed_real_model(model: str, shared: str) -> None:
    sys.path.append(f"{shared}/tools")
    tool, path = importlib.import_module("run_model"), Path(model)
    inputs, parameters = tool.describe(path)
    if path.suffix == ".pdmodel":
        names = _input_names(path)
        inputs.sort(key=lambda tensor: names.index(tensor.name))
    if parameters and not path.with_suffix(".pdiparams").exists():
        tool.make_weights(path, path.with_suffix(".pdiparams"), {}, 0)
    np.savez(path.with_name("feeds.npz"), **tool.make_feeds(inputs, {}, 0))
    record(model)
    if problems := tool.vacuity(list(np.load(path.with_name("expected.npz")).values())):
        path.with_name("expected.npz").unlink()
        raise ValueError("; ".join(problems))
