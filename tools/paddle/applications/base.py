"""What a network is, how it declares its inputs, and the blocks that several families share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from paddle import nn

Tensor = Any


class Open(NamedTuple):
    """A size that the export leaves open, with what it is in each of the two runs."""

    first: int
    second: int


Size = int | Open
BATCH, HEIGHT, WIDTH, LENGTH = Open(2, 3), Open(16, 24), Open(24, 32), Open(7, 10)


class Input(NamedTuple):
    shape: tuple[Size, ...]
    dtype: str
    draw: Callable[[np.random.Generator, list[int]], Any]


def floats(*shape: Size) -> Input:
    return Input(shape, "float32", lambda numbers, sizes: numbers.standard_normal(sizes))


def uniform(*shape: Size, low: float = 0, high: float = 1) -> Input:
    return Input(shape, "float32", lambda numbers, sizes: numbers.uniform(low, high, sizes))


def integers(*shape: Size, low: int = 0, high: int = 20, dtype: str = "int64") -> Input:
    return Input(shape, dtype, lambda numbers, sizes: numbers.integers(low, high, sizes))


def boxes(*shape: Size) -> Input:
    """Corners in an image of 16 by 16, along a last axis of 4."""

    def draw(numbers: np.random.Generator, sizes: list[int]) -> Any:
        return numbers.uniform([0, 0, 8, 8], [7, 7, 15, 15], sizes)

    return Input((*shape, 4), "float32", draw)


IMAGES, ANY_IMAGES = floats(BATCH, 3, 16, 16), floats(BATCH, 3, HEIGHT, WIDTH)
ONE_IMAGE = floats(1, 3, 16, 16)
TOKENS, STEPS = integers(BATCH, LENGTH), floats(BATCH, LENGTH, 8)


class Block(nn.Layer):  # type: ignore[misc]
    """A layer. Paddle has no types where mypy runs."""


class Network(Block):
    inputs: tuple[Input, ...]  # One for each parameter of `forward`.

    def __init__(self) -> None:
        super().__init__()
        self.build()

    def build(self) -> None:
        """Makes the layers and the weights."""


def conv_bn(
    source: int, target: int, size: int = 3, stride: int = 1, groups: int = 1, act: Any = nn.ReLU
) -> Any:
    convolution = nn.Conv2D(source, target, size, stride, size // 2, groups=groups, bias_attr=False)
    return nn.Sequential(convolution, nn.BatchNorm2D(target), act())


def mlp(source: int, hidden: int, target: int, act: Any = nn.ReLU) -> Any:
    return nn.Sequential(nn.Linear(source, hidden), act(), nn.Linear(hidden, target))


def classifier(channels: int) -> Any:
    return nn.Sequential(
        nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Dropout(), nn.Linear(channels, 5)
    )


class Attention(Block):
    """Self-attention of two heads, with one product for queries, keys and values."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.qkv, self.project = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x: Tensor, bias: Tensor = None) -> Tensor:
        _, length, width = x.shape
        qkv = self.qkv(x).reshape([-1, length, 3, 2, width // 2]).transpose([2, 0, 3, 1, 4])
        scores = qkv[0].matmul(qkv[1].transpose([0, 1, 3, 2])) * (width // 2) ** -0.5
        if bias is not None:
            scores = scores + bias
        mixed = nn.functional.softmax(scores, -1).matmul(qkv[2])
        return self.project(mixed.transpose([0, 2, 1, 3]).reshape([-1, length, width]))


class Encoder(Block):
    def __init__(self, width: int, act: Any = nn.GELU) -> None:
        super().__init__()
        self.attention, self.mlp = Attention(width), mlp(width, 2 * width, width, act)
        self.first, self.second = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, x: Tensor, bias: Tensor = None) -> Tensor:
        x = x + self.attention(self.first(x), bias)
        return x + self.mlp(self.second(x))
