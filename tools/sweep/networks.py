"""Words for recipes that train, quantise or export whole networks."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle

nn, static = paddle.nn, paddle.static
F = nn.functional


def _dtype() -> Any:
    return paddle.get_default_dtype()


def _classify(logits: Any) -> Any:
    return F.cross_entropy(logits, static.data("label", [-1, 1], "int64"))


def mlp() -> Any:
    """Returns a loss, as do the other networks."""
    net = nn.Sequential(nn.Linear(6, 8), nn.Tanh(), nn.Dropout(0.25), nn.Linear(8, 3))
    return _classify(net(static.data("x", [-1, 6], _dtype())))


def convnet() -> Any:
    x = nn.Conv2D(3, 4, 3, padding=1, bias_attr=False)(static.data("x", [-1, 3, 8, 8], _dtype()))
    x = F.relu(nn.BatchNorm2D(4)(x))
    x = F.max_pool2d(x + nn.Conv2D(4, 4, 3, padding=1, groups=4)(x), 2)
    return _classify(nn.Linear(64, 3)(paddle.flatten(x, 1)))


def sparse_net() -> Any:
    """The table is used twice, so two SelectedRows gradients are summed."""
    table = nn.Embedding(50, 4, sparse=True)
    left, right = (table(static.data(name, [-1, 5], "int64")) for name in ("left", "right"))
    return _classify(nn.Linear(4, 3)(paddle.mean(left * right, axis=1)))


def train(loss: Any, optimizer: Any) -> Any:
    optimizer.minimize(loss)
    return loss


def mixed_precision(optimizer: Any, **options: Any) -> Any:
    # A CPU build reports no float16 kernels, so the ops to cast are named here.
    lists = static.amp.CustomOpLists(custom_white_list=["conv2d", "matmul_v2"])
    lists.unsupported_list -= {"conv2d", "matmul_v2", "elementwise_add", "relu", "pool2d"}
    return static.amp.decorate(optimizer, lists, **options)


def quantised(*passes: Any, for_test: bool = False) -> Any:
    """Applies passes from `paddle.static.quantization` to the main program, and returns it."""
    desc = static.default_main_program().desc
    graph = paddle.base.framework.IrGraph(paddle.base.core.Graph(desc), for_test)
    for kind, options in passes:
        kind(scope=static.global_scope(), place=paddle.CPUPlace(), **options).apply(graph)
    return graph.to_program()


def two_ranks() -> Any:
    """Describes a job of two processes and returns their group. Nothing is started or contacted."""
    os.environ["PADDLE_TRAINERS_NUM"] = "2"
    return paddle.distributed.collective._get_global_group()


def _saved_by(save: Callable[[str], None]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        save(f"{folder}/model")
        paddle.enable_static()
        return static.Program.parse_from_string(Path(folder, "model.pdmodel").read_bytes())


def exported(*results: Any) -> Any:
    """The program that `save_inference_model` writes."""
    executor = static.Executor(paddle.CPUPlace())
    executor.run(static.default_startup_program())
    feeds = [v for v in static.default_main_program().list_vars() if v.is_data]
    return _saved_by(lambda path: static.save_inference_model(path, feeds, [*results], executor))


def jit(make: Callable[[], Any], *inputs: Any) -> Any:
    """The program that `paddle.jit.save` writes for the layer or function that `make` returns."""
    specs = [static.InputSpec(x.shape, x.dtype, x.name) for x in inputs]
    paddle.disable_static()
    model = paddle.jit.to_static(make(), specs, full_graph=True)
    return _saved_by(lambda path: paddle.jit.save(model, path))


WORDS = [mlp, convnet, sparse_net, train, mixed_precision, quantised, two_ranks, exported, jit]
