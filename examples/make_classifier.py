"""Writes classifier.json and its weights beside this file. Run it with paddlepaddle 3.3.1."""

from pathlib import Path
from typing import Any

import paddle
from paddle import nn


def convolution(inputs: int, outputs: int, size: int, **options: int) -> Any:
    layers = nn.Conv2D(inputs, outputs, size, padding=size // 2, bias_attr=False, **options)
    norm = nn.BatchNorm2D(outputs)
    # As after training, so that folding it changes the weights.
    for tensor in (norm.weight, norm.bias, norm._mean, norm._variance):
        tensor.set_value(paddle.uniform([outputs], min=0.5, max=1.5))
    return nn.Sequential(layers, norm, nn.Hardswish())


class Classifier(nn.Layer):  # type: ignore[misc]
    """A stem, a separable block with a gate and a shortcut, and a head."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 8, 3, stride=2)
        self.block = nn.Sequential(convolution(8, 8, 3, groups=8), convolution(8, 8, 1))
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2D(1), nn.Conv2D(8, 8, 1), nn.Hardsigmoid())
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(8, 10), nn.Softmax())

    def forward(self, image: Any) -> Any:
        stem = self.stem(image)
        features = self.block(stem)
        features = stem + features * self.gate(features)
        return self.head(nn.functional.adaptive_avg_pool2d(features, 1).reshape([1, 8]))


if __name__ == "__main__":
    paddle.seed(0)
    network = Classifier()
    network.eval()
    stem = Path(__file__).with_name("classifier")
    paddle.jit.save(network, str(stem), [paddle.static.InputSpec([1, 3, 32, 32], name="image")])
    stem.with_suffix(".pdiparams.info").unlink(missing_ok=True)
