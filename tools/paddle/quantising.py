"""Jobs that quantise small networks with Paddle 2.6.2's own quantisers."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import nn
from paddle.nn import functional
from paddle.quantization import observers, quanters

from tools.paddle.exporting import save_layer


def classifier() -> Any:
    return nn.Sequential(
        *(nn.Conv2D(3, 8, 3, padding=1), nn.BatchNorm2D(8), nn.ReLU(), nn.MaxPool2D(2)),
        *(nn.Conv2D(8, 8, 3, padding=1, groups=8), nn.Hardswish(), nn.Conv2D(8, 6, 1), nn.ReLU6()),
        *(nn.AdaptiveAvgPool2D(2), nn.Flatten(), nn.Linear(24, 5)),
    )


class Detector(nn.Layer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.fine, self.coarse = nn.Conv2D(3, 8, 3, padding=1), nn.Conv2D(8, 8, 3, 2, 1)
        self.up, self.head = nn.Conv2DTranspose(8, 8, 2, 2), nn.Conv2D(16, 6, 1)

    def forward(self, x: Any) -> Any:
        fine = functional.leaky_relu(self.fine(x))
        coarse = functional.relu(self.coarse(fine))
        merged = [fine + functional.interpolate(coarse, scale_factor=2), self.up(coarse)]
        cells = self.head(paddle.concat(merged, 1)).flatten(2)
        corners = cells[:, :2].transpose([0, 2, 1])
        boxes = paddle.concat([corners, corners + cells[:, 2:4].transpose([0, 2, 1]).exp()], 2)
        scores = functional.sigmoid(cells[:, 4:])
        return boxes, scores, paddle.vision.ops.matrix_nms(boxes, scores, 0.1, 0.1, 20, 5, False)[0]


def transformer() -> Any:
    encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 2, 32, 0.0, "gelu"), 2)
    return nn.Sequential(encoder, nn.Linear(16, 4))


NETWORKS: dict[str, tuple[Callable[[], Any], list[int]]] = {
    "classifier": (classifier, [3, 8, 8]),
    "detector": (Detector, [3, 8, 8]),
    "transformer": (transformer, [5, 16]),
}
Batches = list[Any]


def _spec(batches: Batches) -> list[Any]:
    return [paddle.static.InputSpec([-1, *batches[0].shape[1:]], "float32", "x")]


def static_post_training(layer: Any, batches: Batches, prefix: Path, **options: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_layer(layer, {"x": batches[0]}, f"{folder}/model.pdmodel")
        paddle.enable_static()
        feeds = [paddle.static.data("x", [-1, *batches[0].shape[1:]])]
        samples = [[sample] for batch in batches for sample in batch]
        place = paddle.CPUPlace()
        loader = paddle.io.DataLoader(samples, feeds, place, return_list=False, batch_size=2)
        quantiser = paddle.static.quantization.PostTrainingQuantization(
            paddle.static.Executor(place),
            folder,
            model_filename="model.pdmodel",
            params_filename="model.pdiparams",
            data_loader=loader,
            algo="abs_max",
            **options,
        )
        quantiser.quantize()
        quantiser.save_quantized_model(str(prefix.parent), "model.pdmodel", "model.pdiparams")


def imperative_aware(
    layer: Any, batches: Batches, prefix: Path, onnx_format: bool, **options: Any
) -> None:
    quantiser = paddle.quantization.ImperativeQuantAware(onnx_format=onnx_format, **options)
    quantiser.quantize(layer)
    for batch in batches:
        layer(paddle.to_tensor(batch))
    layer.eval()
    quantiser.save_quantized_model(layer, str(prefix), _spec(batches))


def imperative_post_training(layer: Any, batches: Batches, prefix: Path) -> None:
    quantiser = paddle.quantization.ImperativePTQ()
    layer = quantiser.quantize(layer)
    layer.eval()
    for batch in batches:
        layer(paddle.to_tensor(batch))
    quantiser.save_quantized_model(layer, str(prefix), _spec(batches))


def by_config(layer: Any, batches: Batches, prefix: Path, aware: bool) -> None:
    api = paddle.quantization
    watcher = quanters.FakeQuanterWithAbsMaxObserver if aware else observers.AbsmaxObserver
    config = api.QuantConfig(activation=None, weight=None)
    config.add_type_config([nn.Conv2D, nn.Linear], activation=watcher(), weight=watcher())
    quantiser = (api.QAT if aware else api.PTQ)(config)
    layer.train() if aware else layer.eval()
    layer = quantiser.quantize(layer)
    for batch in batches:
        layer(paddle.to_tensor(batch))
    save_layer(quantiser.convert(layer), {"x": batches[0]}, f"{prefix}.pdmodel")


CHANNELS: dict[str, Any] = {"weight_quantize_type": "channel_wise_abs_max"}
WAYS: dict[str, Callable[[Any, Batches, Path], None]] = {
    "post": static_post_training,
    "post-tensors": partial(
        static_post_training,
        weight_quantize_type="abs_max",
        activation_quantize_type="moving_average_abs_max",
    ),
    "post-linear": partial(static_post_training, onnx_format=True),
    "post-imperative": imperative_post_training,
    "post-config": partial(by_config, aware=False),
    "aware": partial(imperative_aware, onnx_format=False),
    "aware-channels": partial(imperative_aware, onnx_format=False, **CHANNELS),
    "aware-linear": partial(imperative_aware, onnx_format=True, **CHANNELS),
    "aware-config": partial(by_config, aware=True),
}


def names() -> list[str]:
    return [f"{network}.{way}" for network in NETWORKS for way in WAYS]


def make(model: str, name: str) -> None:
    network, way = name.split(".")
    build, shape = NETWORKS[network]
    paddle.seed(1)
    batches = list(np.random.default_rng(0).standard_normal([4, 2, *shape], "float32"))
    Path(model).parent.mkdir(parents=True, exist_ok=True)
    WAYS[way](build(), batches, Path(model).with_suffix(""))
    np.savez(Path(model).with_name("feeds.npz"), x=batches[0])
