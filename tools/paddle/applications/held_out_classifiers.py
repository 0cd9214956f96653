"""Held out from the development of `convert --for`: classifiers of images and clips."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    IMAGES,
    Network,
    Tensor,
    classifier,
    conv_bn,
    floats,
    integers,
    uniform,
)


class SplitAttention(Network):
    """A ResNeSt block, with its shortcut that pools."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.stem, self.split = conv_bn(3, 8), conv_bn(8, 16, groups=2)
        self.gate = nn.Sequential(conv_bn(8, 4, 1), nn.Conv2D(4, 16, 1))
        self.pool = nn.AvgPool2D(3, 2, 1)
        self.shortcut = nn.Sequential(nn.AvgPool2D(2, 2, ceil_mode=True), nn.Conv2D(8, 8, 1))
        self.head = classifier(8)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        parts = paddle.split(self.split(x), 2, axis=1)
        gate = self.gate(functional.adaptive_avg_pool2d(paddle.add_n(parts), 1))
        gate = functional.softmax(gate.reshape([0, 1, 2, 8]).transpose([0, 2, 1, 3]), axis=1)
        gates = paddle.split(gate.reshape([0, 16, 1, 1]), 2, axis=1)
        mixed = paddle.add_n([part * gates[index] for index, part in enumerate(parts)])
        return functional.softmax(self.head(functional.relu(self.pool(mixed) + self.shortcut(x))))


class ChannelAttention(Network):
    """An inverted residual with efficient channel attention, and the best three labels."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem = conv_bn(3, 6, stride=2, act=nn.Hardswish)
        self.expand = nn.Sequential(
            conv_bn(6, 12, 1, act=nn.ReLU6), conv_bn(12, 12, 5, groups=12, act=nn.Swish)
        )
        self.across = nn.Conv1D(1, 1, 3, padding=1, bias_attr=False)
        self.project, self.head = conv_bn(12, 6, 1, act=nn.Identity), classifier(6)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        wide = self.expand(x)
        pooled = functional.adaptive_avg_pool2d(wide, 1).squeeze(-1).transpose([0, 2, 1])
        gate = functional.sigmoid(self.across(pooled).transpose([0, 2, 1]).unsqueeze(-1))
        logits = self.head(x + self.project(wide * gate.expand_as(wide)))
        return paddle.topk(functional.softmax(logits), 3)


class PoolFormer(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.embed = nn.Conv2D(3, 8, 7, 4, 2)
        self.norms = nn.LayerList([nn.GroupNorm(1, 8) for _ in range(3)])
        self.pool = nn.AvgPool2D(3, 1, 1, exclusive=True)
        self.mlp = nn.Sequential(nn.Conv2D(8, 16, 1), nn.GELU(), nn.Conv2D(16, 8, 1))
        self.gain, self.head = self.create_parameter([8]), nn.Linear(8, 5)

    def forward(self, x: Tensor) -> Tensor:
        x = self.embed(x)
        normal = self.norms[0](x)
        x = x + self.gain.unsqueeze(-1).unsqueeze(-1) * (self.pool(normal) - normal)
        x = x + self.mlp(self.norms[1](x))
        return self.head(self.norms[2](x).mean([-2, -1]))


class Reidentification(Network):
    """Generalised-mean pooling and stripes, over a mix of instance and batch normalisation."""

    inputs = (floats(BATCH, 3, 24, 12),)

    def build(self) -> None:
        self.stem, self.pool = nn.Conv2D(3, 8, 7, 2, 3), nn.MaxPool2D(3, 2, 1)
        self.instance, self.batch = nn.InstanceNorm2D(4), nn.BatchNorm2D(4)
        self.body, self.neck = conv_bn(8, 8), nn.BatchNorm1D(32)

    def forward(self, x: Tensor) -> Tensor:
        left, right = self.stem(x).chunk(2, axis=1)
        x = functional.relu(paddle.concat([self.instance(left), self.batch(right)], 1))
        x = self.body(self.pool(x))
        whole = functional.adaptive_avg_pool2d(x.clip(min=1e-6).pow(3), 1).pow(1 / 3)
        stripes = functional.adaptive_avg_pool2d(x, (3, 1))
        features = paddle.concat([whole.flatten(1), stripes.flatten(1)], 1)
        return functional.normalize(self.neck(features), axis=1)


class Attributes(Network):
    """Takes a camera's bytes, and flags several labels at once."""

    inputs = (integers(BATCH, 20, 20, 3, high=256, dtype="uint8"),)

    def build(self) -> None:
        self.register_buffer("mean", paddle.to_tensor([0.485, 0.456, 0.406]))
        self.register_buffer("std", paddle.to_tensor([0.229, 0.224, 0.225]))
        self.body = nn.Sequential(
            conv_bn(3, 8, stride=2, act=nn.Hardswish),
            conv_bn(8, 8, groups=8, act=nn.Hardswish),
            conv_bn(8, 12, 1, act=nn.Hardswish),
            classifier(12),
        )

    def forward(self, image: Tensor) -> Tensor:
        x = (image.astype("float32") / 255 - self.mean) / self.std
        chances = functional.sigmoid(self.body(x.transpose([0, 3, 1, 2])[:, :, 2:18, 2:18]))
        return chances, (chances > 0.5).astype("int32")


class CoordinateAttention(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem, self.mix = conv_bn(3, 8, stride=2), conv_bn(8, 4, 1, act=nn.Hardswish)
        self.rows, self.columns = nn.Conv2D(4, 8, 1), nn.Conv2D(4, 8, 1)
        self.head = classifier(8)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        _, _, height, width = x.shape
        rows, columns = x.mean(3, keepdim=True), x.mean(2, keepdim=True).transpose([0, 1, 3, 2])
        mixed = self.mix(paddle.concat([rows, columns], 2))
        rows, columns = paddle.split(mixed, [height, width], 2)
        columns = self.columns(columns.transpose([0, 1, 3, 2]))
        return self.head(x * functional.sigmoid(self.rows(rows)) * functional.sigmoid(columns))


class Digits(Network):
    """A tutorial's first network."""

    inputs = (uniform(1, 1, 28, 28),)

    def build(self) -> None:
        self.first, self.second = nn.Conv2D(1, 4, 5, padding="SAME"), nn.Conv2D(4, 6, 5)
        self.hidden, self.out = nn.Linear(150, 16), nn.Linear(16, 10)

    def forward(self, x: Tensor) -> Tensor:
        x = functional.max_pool2d(paddle.tanh(self.first(x)), 2, 2)
        x = functional.max_pool2d(functional.relu(self.second(x)), 2, 2)
        x = functional.relu(self.hidden(paddle.reshape(x, [x.shape[0], -1])))
        scores = functional.log_softmax(self.out(functional.dropout(x, 0.2, training=False)))
        return scores, scores.argmax(1)


class Clips(Network):
    """Action recognition, with space and time convolved apart."""

    inputs = (floats(BATCH, 3, 4, 12, 12),)

    def build(self) -> None:
        self.body = nn.Sequential(
            nn.Conv3D(3, 6, (1, 3, 3), (1, 2, 2), (0, 1, 1), bias_attr=False),
            nn.BatchNorm3D(6),
            nn.ReLU(),
            nn.MaxPool3D((1, 3, 3), (1, 2, 2), (0, 1, 1)),
            nn.Conv3D(6, 8, (3, 1, 1), padding=(1, 0, 0)),
            nn.ReLU(),
            nn.AdaptiveAvgPool3D(1),
        )
        self.head = nn.Linear(8, 5)

    def forward(self, x: Tensor) -> Tensor:
        return functional.softmax(self.head(self.body(x).reshape([-1, 8])))
