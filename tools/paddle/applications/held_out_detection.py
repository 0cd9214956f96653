"""Held out from the development of `convert --for`: detection heads and their decoding."""

import math
from typing import Any

import paddle
from paddle import nn
from paddle.nn import functional
from paddle.vision import ops

from tools.paddle.applications.base import (
    BATCH,
    HEIGHT,
    IMAGES,
    ONE_IMAGE,
    WIDTH,
    Network,
    Open,
    Tensor,
    boxes,
    conv_bn,
    floats,
    integers,
    mlp,
    uniform,
)


def cell_centres(height: Any, width: Any) -> Tensor:
    rows, columns = paddle.meshgrid(paddle.arange(height), paddle.arange(width))
    return paddle.stack([columns, rows], -1).astype("float32").reshape([-1, 2]) + 0.5


class DistributionHead(Network):
    """Each side of a box is the mean of a distribution, at two strides."""

    inputs = (IMAGES, uniform(BATCH, 2, low=0.5, high=2))

    def build(self) -> None:
        self.stages = nn.LayerList([conv_bn(3, 8, 5, 4, act=nn.Swish), conv_bn(8, 8, stride=2)])
        self.classes, self.sides = nn.Conv2D(8, 3, 3, padding=1), nn.Conv2D(8, 20, 3, padding=1)
        self.register_buffer("bins", paddle.linspace(0, 4, 5))

    def forward(self, x: Tensor, scale: Tensor) -> Tensor:
        scores, found = [], []
        for level, stage in enumerate(self.stages):
            x, stride = stage(x), 4 * 2**level
            _, _, height, width = x.shape
            scores.append(functional.sigmoid(self.classes(x)).reshape([-1, 3, height * width]))
            sides = self.sides(x).transpose([0, 2, 3, 1]).reshape([-1, height * width, 4, 5])
            near, far = paddle.split(paddle.matmul(functional.softmax(sides), self.bins), 2, -1)
            centres = cell_centres(height, width)
            found.append(paddle.concat([centres - near, centres + far], -1) * stride)
        down, across = paddle.split(scale, 2, axis=-1)
        scale = paddle.concat([across, down, across, down], -1).reshape([-1, 1, 4])
        return paddle.concat(found, 1) / scale, paddle.concat(scores, -1)


class AnchorHead(Network):
    """YOLOv5's focus, pyramid pooling and decoding in place."""

    inputs = (ONE_IMAGE,)

    def build(self) -> None:
        self.stem, self.head = conv_bn(12, 4, stride=2, act=nn.Silu), nn.Conv2D(12, 14, 1)
        self.pool = nn.MaxPool2D(3, 1, 1)
        self.register_buffer(
            "anchors", paddle.to_tensor([[3.0, 4.0], [8.0, 6.0]]).reshape([1, 2, 1, 1, 2])
        )

    def forward(self, x: Tensor) -> Tensor:
        phases = [x[..., ::2, ::2], x[..., 1::2, ::2], x[..., ::2, 1::2], x[..., 1::2, 1::2]]
        x = self.stem(paddle.concat(phases, 1))
        pooled = self.pool(x)
        y = self.head(paddle.concat([x, pooled, self.pool(pooled)], 1))
        y = functional.sigmoid(y.reshape([1, 2, 7, 4, 4]).transpose([0, 1, 3, 4, 2]))
        y[..., 0:2] = (y[..., 0:2] * 2 - 1 + cell_centres(4, 4).reshape([1, 1, 4, 4, 2])) * 4
        y[..., 2:4] = (y[..., 2:4] * 2) ** 2 * self.anchors
        return y.reshape([1, -1, 7])


class YoloBoxes(Network):
    inputs = (IMAGES, integers(BATCH, 2, low=40, high=80, dtype="int32"))

    def build(self) -> None:
        self.fine = conv_bn(3, 6, 5, 4, act=nn.LeakyReLU)
        self.coarse, self.head = conv_bn(6, 6, stride=2, act=nn.Mish), nn.Conv2D(12, 16, 1)

    def forward(self, x: Tensor, size: Tensor) -> Tensor:
        x = self.fine(x)
        x = paddle.concat([functional.interpolate(self.coarse(x), scale_factor=2.0), x], 1)
        found, scores = ops.yolo_box(self.head(x), size, [3, 4, 7, 6], 3, 0.005, 4, scale_x_y=1.05)
        return found, scores.transpose([0, 2, 1])


class Faces(Network):
    """A single-shot detector with prior boxes."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.body = nn.Sequential(
            conv_bn(3, 6, 5, 2), conv_bn(6, 6, 5, 2, groups=6), conv_bn(6, 8, 1)
        )
        self.offsets, self.classes = nn.Conv2D(8, 8, 3, padding=1), nn.Conv2D(8, 4, 3, padding=1)

    def forward(self, image: Tensor) -> Tensor:
        x = self.body(image)
        priors, variances = ops.prior_box(x, image, min_sizes=[4.0, 8.0], clip=True)
        offsets = self.offsets(x).transpose([0, 2, 3, 1]).reshape([0, -1, 4])
        scores = self.classes(x).transpose([0, 2, 3, 1]).reshape([0, -1, 2])
        found = ops.box_coder(
            priors.reshape([-1, 4]), variances.reshape([-1, 4]), offsets, "decode_center_size"
        )
        return found, functional.softmax(scores)


class Centerness(Network):
    """FCOS, for an image of any size, with its best candidates."""

    inputs = (floats(1, 3, HEIGHT, WIDTH),)

    def build(self) -> None:
        self.tower = nn.Sequential(
            conv_bn(3, 8, 5, 4), nn.Conv2D(8, 8, 3, padding=1), nn.GroupNorm(2, 8), nn.ReLU()
        )
        self.classes, self.centre, self.sides = (
            nn.Conv2D(8, size, 3, padding=1) for size in (3, 1, 4)
        )

    def forward(self, image: Tensor) -> Tensor:
        x = self.tower(image)
        centres = cell_centres(paddle.shape(x)[2], paddle.shape(x)[3]) * 4
        scores = functional.sigmoid(self.classes(x)) * functional.sigmoid(self.centre(x))
        scores = scores.sqrt()[0].flatten(1).t()
        sides = paddle.exp(self.sides(x))[0].flatten(1).t()
        found = paddle.concat([centres - sides[:, :2], centres + sides[:, 2:]], 1).clip(min=0)
        best, index = paddle.topk(scores.max(1), 5)
        return paddle.gather(found, index), best, paddle.gather(scores.argmax(1), index)


class Queries(Network):
    """Learned queries attend to the image, and the best pairs of query and class are kept."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.body, self.queries = conv_bn(3, 8, 5, 4), nn.Embedding(6, 8)
        self.decoder = nn.TransformerDecoderLayer(8, 2, 16)
        self.classes, self.box = nn.Linear(8, 3), mlp(8, 8, 4)

    def forward(self, image: Tensor) -> Tensor:
        memory = self.body(image).flatten(2).transpose([0, 2, 1])
        batch = paddle.shape(memory)[0]
        x = self.decoder(self.queries.weight.unsqueeze(0).tile([batch, 1, 1]), memory)
        centre, size = functional.sigmoid(self.box(x)).split(2, axis=-1)
        found = paddle.concat([centre - 0.5 * size, centre + 0.5 * size], -1)
        scores, index = paddle.topk(functional.sigmoid(self.classes(x)).flatten(1), 4, axis=-1)
        rows = paddle.arange(batch).unsqueeze(-1).tile([1, 4])
        return paddle.gather_nd(found, paddle.stack([rows, index // 3], -1)), scores, index % 3


class SecondStage(Network):
    """Classifies and refines any number of proposals."""

    inputs = (ONE_IMAGE, boxes(Open(4, 6)))

    def build(self) -> None:
        self.body, self.hidden = conv_bn(3, 4, stride=2), nn.Linear(36, 12)
        self.classes, self.deltas = nn.Linear(12, 4), nn.Linear(12, 4)

    def forward(self, image: Tensor, proposals: Tensor) -> Tensor:
        count = paddle.shape(proposals)[0:1].astype("int32")
        crops = ops.roi_align(self.body(image), proposals, count, 3, 0.5, aligned=True)
        x = functional.relu(self.hidden(crops.flatten(1)))
        deltas, size = self.deltas(x), proposals[:, 2:] - proposals[:, :2]
        centre = proposals[:, :2] + size * (0.5 + 0.1 * deltas[:, :2])
        size = size * paddle.exp(paddle.clip(0.2 * deltas[:, 2:], max=math.log(1000 / 16)))
        found = paddle.concat([centre - size / 2, centre + size / 2], 1)
        return found.clip(0, 16), functional.softmax(self.classes(x))[:, :-1]


class Suppressed(Network):
    """A decoupled head that ends in a threshold and non-maximum suppression."""

    inputs = (ONE_IMAGE,)

    def build(self) -> None:
        self.body = conv_bn(3, 8, 5, 4, act=nn.Silu)
        self.box, self.score = nn.Conv2D(8, 4, 1), nn.Conv2D(8, 1, 1)

    def forward(self, image: Tensor) -> Tensor:
        x = self.body(image)
        raw = self.box(x).reshape([4, -1]).transpose([1, 0])
        centre, half = (raw[:, :2] + cell_centres(4, 4)) * 4, paddle.exp(raw[:, 2:]) * 4
        found = paddle.concat([centre - half, centre + half], 1)
        scores = functional.sigmoid(self.score(x)).flatten()
        likely = scores > 0.3
        found, scores = found[likely], scores[likely]
        kept = ops.nms(found, 0.3, scores)
        return paddle.gather(found, kept), paddle.gather(scores, kept)
