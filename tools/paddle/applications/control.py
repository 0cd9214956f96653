"""Branches and loops that depend on the data."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    IMAGES,
    STEPS,
    Network,
    Tensor,
    classifier,
    conv_bn,
    floats,
    integers,
    mlp,
)


class EarlyExit(Network):
    inputs = (floats(BATCH, 8),)

    def build(self) -> None:
        self.quick, self.slow = nn.Linear(8, 4), mlp(8, 8, 4)

    def forward(self, x: Tensor) -> Tensor:
        if x.shape[0] > 2:
            return functional.softmax(self.quick(x))
        return functional.softmax(self.slow(x))


class Gate(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.bright, self.dark, self.head = conv_bn(3, 4), conv_bn(3, 4, 1), classifier(4)

    def forward(self, x: Tensor) -> Tensor:
        y = self.bright(x) if x.mean() > 0 else self.dark(-x)
        return self.head(y)


class Modes(Network):
    inputs = (floats(BATCH, 8), integers(1, high=3))

    def build(self) -> None:
        self.linear = nn.Linear(8, 8)

    def forward(self, x: Tensor, mode: Tensor) -> Tensor:
        if mode == 0:
            x = functional.relu(x)
        elif mode == 1:
            x = self.linear(x)
        else:
            x = self.linear(x * 2) - x
        return x + 1


class Refinement(Network):
    inputs = (floats(BATCH, 8), integers(1, low=2, high=5))

    def build(self) -> None:
        self.step = nn.Linear(8, 8)

    def forward(self, x: Tensor, rounds: Tensor) -> Tensor:
        for _ in range(rounds):
            x = x + 0.5 * paddle.tanh(self.step(x))
        return x


class Convergence(Network):
    inputs = (floats(BATCH, 8),)

    def forward(self, x: Tensor) -> Tensor:
        count = paddle.zeros([1], "int64")
        while x.abs().max() > 0.2:
            x = x * 0.6
            count += 1
        return x, count


class Greedy(Network):
    inputs = (integers(1, 2),)

    def build(self) -> None:
        self.words, self.head = nn.Embedding(20, 8), mlp(8, 16, 20, nn.Tanh)

    def forward(self, start: Tensor) -> Tensor:
        words = start
        for _ in range(paddle.to_tensor(4)):
            word = self.head(self.words(words).sum(1)).argmax(-1, keepdim=True)
            words = paddle.concat([words, word], 1)
            if word[0, 0] == 0:
                break
        return words


class Collector(Network):
    inputs = (STEPS,)

    def build(self) -> None:
        self.linear = nn.Linear(8, 4)

    def forward(self, x: Tensor) -> Tensor:
        rows = []
        for step in range(paddle.shape(x)[1]):
            rows.append(paddle.tanh(self.linear(x[:, step])))
        return paddle.stack(rows, 1)
