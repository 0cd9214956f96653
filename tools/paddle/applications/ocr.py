"""Finding, straightening and reading text."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    IMAGES,
    LENGTH,
    TOKENS,
    WIDTH,
    Encoder,
    Network,
    Tensor,
    conv_bn,
    floats,
    integers,
)


class TextDetector(Network):
    """Differentiable binarisation."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.first, self.second = conv_bn(3, 4, stride=2), conv_bn(4, 4, stride=2, act=nn.Hardswish)
        self.head = nn.Sequential(nn.Conv2DTranspose(4, 2, 2, 2), nn.Sigmoid())

    def forward(self, x: Tensor) -> Tensor:
        x = self.first(x)
        maps = self.head(
            x + functional.upsample(self.second(x), scale_factor=2, mode="nearest", align_mode=1)
        )
        shrunk, threshold = maps[:, :1], maps[:, 1:]
        return shrunk, paddle.reciprocal(1 + paddle.exp(-5 * (shrunk - threshold)))


class Crnn(Network):
    inputs = (floats(BATCH, 3, 8, WIDTH),)

    def build(self) -> None:
        self.body = nn.Sequential(conv_bn(3, 8, stride=2), nn.MaxPool2D((4, 2)))
        self.lstm, self.head = nn.LSTM(8, 6, 2, direction="bidirectional"), nn.Linear(12, 10)

    def forward(self, line: Tensor) -> Tensor:
        steps, _ = self.lstm(self.body(line).squeeze(2).transpose([0, 2, 1]))
        return functional.softmax(self.head(steps), 2)


class Svtr(Network):
    inputs = (floats(BATCH, 3, 8, 24),)

    def build(self) -> None:
        self.patches, self.encoder = conv_bn(3, 8, stride=2, act=nn.GELU), Encoder(8, nn.Swish)
        self.head = nn.Linear(8, 10)
        distance = (paddle.arange(48)[:, None] - paddle.arange(48)).abs()
        self.register_buffer("local", paddle.where(distance < 6, 0.0, -1e4).astype("float32"))

    def forward(self, line: Tensor) -> Tensor:
        x = self.encoder(self.patches(line).flatten(2).transpose([0, 2, 1]), self.local)
        x = functional.adaptive_avg_pool2d(x.transpose([0, 2, 1]).reshape([0, 8, 4, 12]), [1, 6])
        return self.head(x.squeeze(2).transpose([0, 2, 1]))


class SpatialTransformer(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.locate = nn.Sequential(conv_bn(3, 4, stride=2), nn.Flatten(), nn.Linear(256, 6))

    def forward(self, x: Tensor) -> Tensor:
        theta = self.locate(x).reshape([-1, 2, 3]) * 0.1 + paddle.eye(2, 3)
        grid = functional.affine_grid(theta, [x.shape[0], 3, 8, 12], align_corners=False)
        return functional.grid_sample(x, grid, padding_mode="border", align_corners=False)


class CtcDecoder(Network):
    inputs = (floats(BATCH, LENGTH, 4),)

    def forward(self, logits: Tensor) -> Tensor:
        chances = functional.softmax(logits)
        best = chances.argmax(-1)
        before = paddle.concat([paddle.full_like(best[:, :1], -1), best[:, :-1]], 1)
        kept = paddle.logical_and(best != before, best != 0)
        confidence = (chances.max(-1) * kept.astype("float32")).sum(1)
        return paddle.where(kept, best, paddle.zeros_like(best)), kept.sum(1), confidence


class AttentionDecoder(Network):
    inputs = (floats(BATCH, 6, 8),)

    def build(self) -> None:
        self.score, self.cell, self.head = nn.Linear(8, 1), nn.GRUCell(13, 8), nn.Linear(8, 5)

    def forward(self, features: Tensor) -> Tensor:
        hidden = paddle.zeros([features.shape[0], 8])
        letter, steps = paddle.zeros([features.shape[0]], "int32"), []
        for _ in range(3):
            weights = functional.softmax(self.score(paddle.tanh(features + hidden.unsqueeze(1))), 1)
            context = paddle.mm(weights.transpose([0, 2, 1]), features).squeeze(1)
            hidden, _ = self.cell(
                paddle.concat([context, functional.one_hot(letter, 5)], 1), hidden
            )
            steps.append(self.head(hidden))
            letter = steps[-1].argmax(1)
        return paddle.stack(steps, 1)


class Layout(Network):
    inputs = (TOKENS, integers(BATCH, LENGTH, 4, high=16))

    def build(self) -> None:
        self.words, self.across, self.down = (
            nn.Embedding(20, 8),
            nn.Embedding(16, 8),
            nn.Embedding(16, 8),
        )
        self.encoder = Encoder(8)

    def forward(self, words: Tensor, corners: Tensor) -> Tensor:
        width = (corners[:, :, 2] - corners[:, :, 0]).abs().clip(0, 9)
        place = self.across(corners[:, :, 0]) + self.down(corners[:, :, 1]) + self.across(width)
        return self.encoder(self.words(words) + place)
