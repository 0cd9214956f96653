"""Held out from the development of `convert --for`: branches and loops."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    ONE_IMAGE,
    STEPS,
    Network,
    Open,
    Tensor,
    classifier,
    conv_bn,
    floats,
    integers,
    mlp,
)


class EarlyExit(Network):
    """Runs the deeper stage only when the first is unsure."""

    inputs = (ONE_IMAGE,)

    def build(self) -> None:
        self.stem, self.quick = conv_bn(3, 6, stride=2), classifier(6)
        self.slow = nn.Sequential(conv_bn(6, 8, stride=2), classifier(8))

    def forward(self, image: Tensor) -> Tensor:
        x = self.stem(image)
        chances = functional.softmax(self.quick(x))
        if chances.max() < 0.6:
            chances = functional.softmax(self.slow(x))
        return chances


class Shrinking(Network):
    """Scales an image down if it is too wide."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.body = nn.Sequential(conv_bn(3, 6, stride=2), classifier(6))

    def forward(self, image: Tensor) -> Tensor:
        if paddle.shape(image)[3] > 28:
            image = functional.interpolate(image, scale_factor=0.5, mode="bilinear")
        return self.body(image)


class Greedy(Network):
    """Generates until every row has ended, or up to a limit."""

    inputs = (floats(BATCH, 8),)

    def build(self) -> None:
        self.words, self.cell, self.head = nn.Embedding(10, 6), nn.GRUCell(6, 8), nn.Linear(8, 10)

    def forward(self, hidden: Tensor) -> Tensor:
        batch = paddle.shape(hidden)[0]
        tokens, ended = paddle.ones([batch, 1], "int64"), paddle.zeros([batch], "bool")
        step = paddle.zeros([], "int64")
        while step < 5 and not paddle.all(ended):
            _, hidden = self.cell(self.words(tokens[:, -1]), hidden)
            token = self.head(hidden).argmax(-1)
            ended = paddle.logical_or(ended, token == 0)
            tokens = paddle.concat([tokens, token.unsqueeze(1)], 1)
            step += 1
        return tokens, hidden


class Frames(Network):
    """A gated memory over a clip of any length, which lists its result for each frame."""

    inputs = (floats(1, Open(3, 5), 3, 8, 8),)

    def build(self) -> None:
        self.gates, self.head = nn.Conv2D(7, 8, 3, padding=1), nn.Conv2D(4, 1, 1)

    def forward(self, clip: Tensor) -> Tensor:
        state, masks = paddle.zeros([1, 4, 8, 8]), []
        for index in range(clip.shape[1]):
            gate, fresh = self.gates(paddle.concat([clip[:, index], state], 1)).chunk(2, axis=1)
            state = state + functional.sigmoid(gate) * (paddle.tanh(fresh) - state)
            masks.append(functional.sigmoid(self.head(state)))
        return paddle.stack(masks, 1)


class Sampler(Network):
    """Takes as many steps from noise to a sample as the caller asks for."""

    inputs = (floats(BATCH, 6), integers(1, low=2, high=5))

    def build(self) -> None:
        self.time, self.velocity = nn.Embedding(5, 6), mlp(6, 12, 6, nn.Silu)

    def forward(self, x: Tensor, steps: Tensor) -> Tensor:
        step = paddle.zeros([1], "int64")
        while step < steps:
            x = x + self.velocity(x + self.time(step)) / steps.astype("float32")
            step = step + 1
        return x


class Assignment(Network):
    """Matches two sets of points by a fixed number of Sinkhorn's rounds."""

    inputs = (floats(1, Open(5, 7), 8), floats(1, Open(6, 4), 8))

    def build(self) -> None:
        self.project = nn.Linear(8, 6)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        scores = paddle.matmul(self.project(left), self.project(right), transpose_y=True) / 6**0.5
        for _ in range(3):
            scores = scores - paddle.logsumexp(scores, 2, keepdim=True)
            scores = scores - paddle.logsumexp(scores, 1, keepdim=True)
        return scores.exp(), scores.argmax(2)


class Tasks(Network):
    """One trunk, and a head that an input chooses."""

    inputs = (floats(BATCH, 8), integers(1, high=3))

    def build(self) -> None:
        self.trunk, self.heads = mlp(8, 12, 8), nn.LayerList([nn.Linear(8, 3) for _ in range(3)])

    def forward(self, x: Tensor, task: Tensor) -> Tensor:
        x = self.trunk(x)
        if task == 0:
            result = functional.softmax(self.heads[0](x))
        elif task == 1:
            result = functional.sigmoid(self.heads[1](x))
        else:
            result = self.heads[2](x)
        return result


class Chain(Network):
    """The score of the best path through a conditional random field."""

    inputs = (STEPS,)

    def build(self) -> None:
        self.emit, self.moves = nn.Linear(8, 4), self.create_parameter([4, 4])

    def forward(self, x: Tensor) -> Tensor:
        emissions = self.emit(x)
        best = emissions[:, 0]
        for index in range(1, paddle.shape(x)[1]):
            best = (best.unsqueeze(2) + self.moves).max(1) + emissions[:, index]
        return best.max(1), best.argmax(1)
