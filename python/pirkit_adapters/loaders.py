"""Runs a model in each way that people deploy one. A worker imports only its own runtime.

Feeds are arrays by name, in the order of the model's inputs. The feed `x@lod` holds the sequence
offsets of `x`. Outputs come in the order of their columns.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Callable, Dict, List

import numpy as np

Feeds = Dict[str, Any]
Outputs = List[Any]
Loader = Callable[[Path, Feeds], Outputs]
LOD = "@lod"

_MODULES = {
    "1.8.5": ["paddle.fluid"],
    "openvino": ["openvino"],
    "lite": ["paddlelite.lite"],
    "paddle2onnx": ["paddle2onnx", "onnxruntime"],
    "paddle2onnx-1": ["paddle2onnx", "onnxruntime"],
}
# Paddle2ONNX 2 folds constants with these, if it has them. Polygraphy reads its settings when it
# is imported, which must be before Paddle2ONNX tells it to run pip for whatever is missing.
_FOLDING_MODULES = [
    "polygraphy.backend.onnx",
    "polygraphy.backend.onnxrt",
    "onnx_graphsurgeon",
    "onnxruntime.tools.symbolic_shape_infer",
]


def prepare(environment: str) -> Any:
    """Does before the fork what every job would repeat. Returns the runtime's main module."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # It reports each import.
    modules = [importlib.import_module(name) for name in _MODULES.get(environment, ["paddle"])]
    for name in _FOLDING_MODULES if environment == "paddle2onnx" else []:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    if "paddle" in sys.modules and environment != "1.8.5":
        sys.modules["paddle"].disable_signal_handler()  # It spends a second on a stack trace.
    return modules[0]


def _weights(model: Path) -> Path:
    return model.with_suffix(".pdiparams")


def _has_weights(model: Path) -> bool:
    return _weights(model).exists() and _weights(model).stat().st_size > 0


def _execute(api: Any, runner: Any, loaded: Any, feeds: Feeds) -> Outputs:
    program, names, targets = loaded
    feed = {name: feeds[name].copy() for name in names}
    for name in names:
        if name + LOD in feeds:
            lengths = [np.diff(feeds[name + LOD]).tolist()]
            feed[name] = api.create_lod_tensor(feeds[name], lengths, api.CPUPlace())
    outputs = runner.run(program, feed=feed, fetch_list=targets, return_numpy=False)
    return [np.array(output) for output in outputs]


def executor(model: Path, feeds: Feeds) -> Outputs:
    import paddle

    paddle.enable_static()
    runner = paddle.static.Executor(paddle.CPUPlace())
    with paddle.static.scope_guard(paddle.static.Scope()):
        prefix = str(model.with_suffix(""))
        loaded = paddle.static.load_inference_model(prefix, runner)
        return _execute(paddle.base, runner, loaded, feeds)


def fluid(model: Path, feeds: Feeds) -> Outputs:
    """The executor of Paddle 1."""
    api = importlib.import_module("paddle.fluid")
    runner = api.Executor(api.CPUPlace())
    weights = _weights(model).name if _has_weights(model) else None
    loaded = api.io.load_inference_model(str(model.parent), runner, model.name, weights)
    return _execute(api, runner, loaded, feeds)


def jit(model: Path, feeds: Feeds) -> Outputs:
    """The inputs are positional, and the caller's tensors must come back unchanged."""
    import paddle

    paddle.disable_static()
    layer = paddle.jit.load(str(model.with_suffix("")))
    layer.eval()
    inputs = {name: paddle.to_tensor(feeds[name]) for name in feeds if not name.endswith(LOD)}
    for name, tensor in inputs.items():
        if name + LOD in feeds:
            tensor.get_tensor().set_lod([feeds[name + LOD].tolist()])
    outputs = [output.numpy() for output in paddle.utils.flatten(layer(*inputs.values()))]
    for name, tensor in inputs.items():
        if tensor.numpy().tobytes() != feeds[name].tobytes():
            raise ValueError(f"the model changed the caller's input {name}")
    return outputs


def _predict(model: Path, feeds: Feeds, with_onednn: bool) -> Outputs:
    import paddle

    config = paddle.inference.Config(str(model), str(_weights(model)) * _has_weights(model))
    # It is on by default where the processor suits it. A check must not depend on that.
    config.enable_mkldnn() if with_onednn else config.disable_mkldnn()
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    for name in predictor.get_input_names():
        handle = predictor.get_input_handle(name)
        handle.copy_from_cpu(feeds[name].copy())
        if name + LOD in feeds:
            handle.set_lod([feeds[name + LOD].tolist()])
    predictor.run()
    names = predictor.get_output_names()
    return [predictor.get_output_handle(name).copy_to_cpu() for name in names]


def _feed_name(names: Iterable[str], column: int, feeds: Feeds) -> str:
    """A runtime that drops a copy of an input may leave that input only the copy's name."""
    inputs = [name for name in feeds if not name.endswith(LOD)]
    return min(set(names) & set(inputs) or {inputs[column]})


@functools.lru_cache(maxsize=None)
def _openvino_core() -> Any:
    return importlib.import_module("openvino").Core()


def openvino(model: Path, feeds: Feeds) -> Outputs:
    api = importlib.import_module("openvino")
    # Left to itself, OpenVINO computes in bfloat16 where the processor can.
    compiled = _openvino_core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    inputs = {
        port: feeds[_feed_name(port.names, column, feeds)]
        for column, port in enumerate(compiled.inputs)
    }
    for port, array in inputs.items():
        if port.element_type == api.Type.bf16:  # It would convert the bits as numbers.
            inputs[port] = api.Tensor(array.view(np.float16), api.Shape(array.shape), api.Type.bf16)
    results = compiled(inputs)
    return [
        results[port].view(np.uint16) if port.element_type == api.Type.bf16 else results[port]
        for port in compiled.outputs
    ]


def _from_lite(view: Any) -> Any:
    """Lite's binding gives bools the stride 0, which shows only the first of them."""
    if view.dtype == np.bool_ and not view.flags.owndata:
        view = np.lib.stride_tricks.as_strided(view, strides=np.empty(view.shape, np.bool_).strides)
    return np.array(view)


def lite(model: Path, feeds: Feeds) -> Outputs:
    api = importlib.import_module("paddlelite.lite")
    with tempfile.TemporaryDirectory() as folder:
        none = Path(folder, "none")  # It wants the file even of a model without weights.
        none.touch()
        opt = api.Opt()
        opt.set_model_file(str(model))
        opt.set_param_file(str(_weights(model) if _has_weights(model) else none))
        opt.set_valid_places("x86")
        opt.set_optimize_out(f"{folder}/model")
        opt.run()
        config = api.MobileConfig()
        config.set_model_from_file(f"{folder}/model.nb")
        predictor = api.create_paddle_predictor(config)
    for column, port in enumerate(predictor.get_input_names()):
        name = _feed_name([port], column, feeds)
        predictor.get_input_by_name(port).from_numpy(feeds[name])
        if name + LOD in feeds:
            predictor.get_input_by_name(port).set_lod([feeds[name + LOD].tolist()])
    predictor.run()
    count = len(predictor.get_output_names())
    return [_from_lite(predictor.get_output(index).numpy()) for index in range(count)]


def paddle2onnx(model: Path, feeds: Feeds) -> Outputs:
    export = importlib.import_module("paddle2onnx").export
    runtime = importlib.import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        converted = f"{folder}/model.onnx"  # It folds constants only in a model that it saves.
        export(str(model), str(_weights(model)) * _has_weights(model), converted, opset_version=16)
        session = runtime.InferenceSession(converted, options, providers=["CPUExecutionProvider"])
    return list(session.run(None, {port.name: feeds[port.name] for port in session.get_inputs()}))


LOADERS: dict[str, Loader] = {
    "executor": executor,
    "fluid": fluid,
    "jit": jit,
    "predictor": lambda model, feeds: _predict(model, feeds, True),
    "plain-predictor": lambda model, feeds: _predict(model, feeds, False),
    "openvino": openvino,
    "lite": lite,
    "paddle2onnx": paddle2onnx,
    "paddle2onnx-1": paddle2onnx,
}
