"""Jobs that export a network with the worker's own Paddle, and save feeds beside it."""

import importlib.util
import random
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from sweep.table import read_recipes
from sweep.vocabulary import words

from tools.paddle import networks
from tools.paddle.outputs import record
from tools.paddle.random_model import RandomModel


def _prefix(model: str) -> str:
    Path(model).parent.mkdir(parents=True, exist_ok=True)
    return str(Path(model).with_suffix(""))


def save_layer(layer: Any, feeds: dict[str, Any], model: str, dynamic: int = 1) -> None:
    """`dynamic` leading sizes of each input are left open."""
    specs = []
    for name, feed in feeds.items():
        shape = [-1 if axis < dynamic else size for axis, size in enumerate(feed.shape)]
        specs.append(paddle.static.InputSpec(shape, str(feed.dtype), name))
    layer.eval()
    paddle.jit.save(paddle.jit.to_static(layer, specs, full_graph=True), _prefix(model))
    np.savez(Path(model).with_name("feeds.npz"), **feeds)


def random_model(model: str, values: str) -> None:
    """Exports the steps that are saved beside `model`."""
    source = Path(model).with_name("net.py")  # to_static reads the source from a file.
    steps = RandomModel.load(source.parent)
    source.write_text(steps.source())
    spec = importlib.util.spec_from_file_location("net", source)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    layer, arrays = module.Net(), np.load(values)
    for name in steps.weights():
        weight = layer.create_parameter(arrays[name].shape, dtype=str(arrays[name].dtype))
        weight.set_value(arrays[name])
        setattr(layer, name, weight)
    save_layer(layer, {name: arrays[name] for name in steps.inputs()}, model, steps.dynamic)


def network_names() -> list[str]:
    return list(networks.NETWORKS)


def network(model: str, name: str) -> None:
    paddle.seed(1)
    layer, shapes = networks.NETWORKS[name]()
    numbers = np.random.default_rng(0)
    feeds = {
        f"in{index}": numbers.standard_normal([2, *shape[1:]], "float32")
        for index, shape in enumerate(shapes)
    }
    save_layer(layer, feeds, model)


def recipe_names() -> list[str]:
    return [recipe.name for recipe in read_recipes()]


def _feed(value: Any, open_size: int, gentle: bool, numbers: Any) -> Any:
    """Gentle feeds suit logarithms, roots, sizes and indices."""
    shape = [open_size if size < 0 else size for size in value.shape]
    dtype = paddle.base.data_feeder.convert_dtype(value.dtype)
    if not dtype.startswith(("float", "complex")):
        values = numbers.integers(int(gentle), 2 + (gentle and dtype != "bool"), shape)
    else:
        values = numbers.uniform(0.1, 0.9, shape) if gentle else numbers.normal(0, 1, shape)
    return np.array(values, dtype)


def _share_out_boxes(boxes: Any, counts: Any) -> None:
    """The counts of the images must add up to the boxes, or the kernel reads outside them."""
    counts[:] = [len(share) for share in np.array_split(boxes, len(counts))]


def recipe(model: str, name: str, seed: str, gentle: bool) -> None:
    """Exports a recipe of the API sweep for inference, and records its outputs."""
    paddle.enable_static()
    paddle.seed(1)
    main, startup = paddle.static.Program(), paddle.static.Program()
    with paddle.static.program_guard(main, startup):
        result = next(r for r in read_recipes() if r.name == name).run(words(random.Random(seed)))
    if paddle.framework.in_pir_mode():
        inputs = [op.result(0) for op in main.global_block().ops if op.name() == "pd_op.data"]
    else:
        inputs = [variable for variable in main.list_vars() if variable.is_data]
    outputs = [v for v in paddle.utils.flatten(result) if hasattr(v, "stop_gradient")]
    executor = paddle.static.Executor(paddle.CPUPlace())
    executor.run(startup)
    paddle.static.save_inference_model(_prefix(model), inputs, outputs, executor, program=main)
    numbers = np.random.default_rng(0)
    names = paddle.static.load_inference_model(_prefix(model), executor)[1]
    feeds = {value.name: _feed(value, 2, gentle, numbers) for value in inputs}
    if "roi" in name.lower():
        _share_out_boxes(*list(feeds.values())[1:])
    np.savez(Path(model).with_name("feeds.npz"), **{name: feeds[name] for name in names})
    record(model)
    expected = np.load(Path(model).with_name("expected.npz")).values()
    if not all(output.size and np.isfinite(output).all() for output in expected):
        raise ValueError("an output is empty or not finite")
