"""Runs in a Paddle interpreter: exports and runs models, each job in a fork of one process.

A job is a line of JSON on standard input, `[function, argument, ...]`. Its answer is a line of JSON
on standard output, `[error or null, result]`. The shared folder's tools must be on the path.
"""

import json
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import paddle
import run_model
from sweep.isolate import JobError, isolated
from sweep.table import read_recipes

Array = Any
Feeds = dict[str, Array]


def run_static(model: Path, feeds: Feeds) -> list[Array]:
    outputs: list[Array] = run_model.run(model, model.with_suffix(".pdiparams"), [feeds])[0]
    return outputs


def run_jit(model: Path, feeds: Feeds) -> list[Array]:
    layer = paddle.jit.load(str(model.with_suffix("")))
    layer.eval()
    inputs = []
    for feed in run_model.describe(model)[0]:
        inputs.append(paddle.to_tensor(feeds[feed.name]))
        if feed.name + run_model.LOD in feeds:
            inputs[-1].get_tensor().set_lod([feeds[feed.name + run_model.LOD].tolist()])
    outputs = layer(*inputs)
    return [np.array(output) for output in paddle.utils.flatten(outputs)]


def run_predictor(model: Path, feeds: Feeds) -> list[Array]:
    weights = model.with_suffix(".pdiparams")
    config = paddle.inference.Config(str(model), str(weights) if weights.exists() else "")
    config.disable_mkldnn()
    predictor = paddle.inference.create_predictor(config)
    for name in predictor.get_input_names():
        handle = predictor.get_input_handle(name)
        handle.copy_from_cpu(feeds[name])
        if name + run_model.LOD in feeds:
            handle.set_lod([feeds[name + run_model.LOD].tolist()])
    predictor.run()
    return [
        predictor.get_output_handle(name).copy_to_cpu() for name in predictor.get_output_names()
    ]


LOADERS = {"static": run_static, "jit": run_jit, "predictor": run_predictor}


def networks() -> list[str]:
    from tools.checks.networks import NETWORKS

    return list(NETWORKS)


def export(name: str, model: str) -> None:
    from tools.checks import networks

    networks.export(name, str(Path(model).with_suffix("")))


def recipes() -> list[str]:
    return [recipe.name for recipe in read_recipes()]


def export_recipe(name: str, model: str) -> None:
    """Exports a recipe of the API sweep, which was written for Paddle 2 and so may fail."""
    from sweep.vocabulary import words

    paddle.enable_static()
    main, startup = paddle.static.Program(), paddle.static.Program()
    with paddle.static.program_guard(main, startup):
        result = next(r for r in read_recipes() if r.name == name).run(words(random.Random(name)))
    inputs = [op.result(0) for op in main.global_block().ops if op.name() == "pd_op.data"]
    outputs = [v for v in paddle.utils.flatten(result) if isinstance(v, paddle.pir.Value)]
    executor = paddle.static.Executor(paddle.CPUPlace())
    executor.run(startup)
    prefix = str(Path(model).with_suffix(""))
    paddle.static.save_inference_model(prefix, inputs, outputs, executor, program=main)


def make_weights(model: str) -> None:
    if run_model.describe(Path(model))[1]:
        run_model.make_weights(Path(model), Path(model).with_suffix(".pdiparams"), {}, 0)


def record(model: str, gentle: bool = False, repeat: bool = False) -> None:
    """Saves seeded feeds and the outputs beside the model. Fails if they would prove nothing.

    Gentle feeds lie between 0 and 1, and so suit logarithms, roots and indices.
    """
    path = Path(model)
    feeds = run_model.make_feeds(run_model.describe(path)[0], {}, 0)
    if gentle:
        feeds = {
            name: np.array(abs(value) % (2 if value.dtype.kind == "i" else 1), value.dtype)
            if value.dtype.kind in "if"
            else value
            for name, value in feeds.items()
        }
    outputs = run_static(path, feeds)
    problems = run_model.vacuity(outputs)
    if repeat and run_model.differences(outputs, run_static(path, feeds)):
        problems.append("the outputs are random")
    if problems:
        raise ValueError("; ".join(problems))
    np.savez(path.with_name("feeds.npz"), **feeds)
    np.savez(path.with_name("expected.npz"), *outputs)


def record_recipe(model: str) -> None:
    try:
        record(model, repeat=True)
    except Exception:
        record(model, gentle=True, repeat=True)


def compare(model: str, original: str, loader: str) -> None:
    """Fails unless the model gives what was recorded in the folder `original`."""
    outputs = LOADERS[loader](Path(model), dict(np.load(Path(original, "feeds.npz"))))
    expected = list(np.load(Path(original, "expected.npz")).values())
    if problems := run_model.differences(expected, outputs):
        raise ValueError("; ".join(problems))


def main() -> None:
    jobs: list[Callable[..., object]] = [networks, export, make_weights, record, compare]
    jobs += [recipes, export_recipe, record_recipe]
    by_name = {job.__name__: job for job in jobs}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            answer = [None, isolated(partial(by_name[name], *arguments))]
        except JobError as error:
            answer = [str(error), None]
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
