"""Necks, heads and the decoding of boxes."""

import paddle
from paddle import nn
from paddle.nn import functional
from paddle.vision import ops

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    IMAGES,
    ONE_IMAGE,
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


class YoloBox(Network):
    inputs = (IMAGES, integers(BATCH, 2, low=50, high=90, dtype="int32"))

    def build(self) -> None:
        self.head = nn.Sequential(conv_bn(3, 8, stride=4, act=nn.LeakyReLU), nn.Conv2D(8, 16, 1))

    def forward(self, x: Tensor, size: Tensor) -> Tensor:
        return ops.yolo_box(self.head(x), size, [10, 13, 16, 30], 3, 0.01, 4)


class YoloDecode(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.head = nn.Sequential(conv_bn(12, 8, stride=2, act=nn.Silu), nn.Conv2D(8, 14, 1))
        self.register_buffer(
            "anchors", paddle.to_tensor([[3.0, 4], [8, 6]]).reshape([1, 2, 1, 1, 2])
        )

    def forward(self, x: Tensor) -> Tensor:
        quarters = [x[..., ::2, ::2], x[..., 1::2, ::2], x[..., ::2, 1::2], x[..., 1::2, 1::2]]
        y = self.head(paddle.concat(quarters, 1))
        y = functional.sigmoid(y.reshape([-1, 2, 7, 4, 4]).transpose([0, 1, 3, 4, 2]))
        rows, columns = paddle.meshgrid(paddle.arange(4), paddle.arange(4))
        grid = paddle.stack([columns, rows], 2).astype("float32")
        y[..., 0:2] = (y[..., 0:2] * 2 - 0.5 + grid) * 4
        y[..., 2:4] = (y[..., 2:4] * 2) ** 2 * self.anchors
        return y.reshape([0, -1, 7])


class DistributionHead(Network):
    """Anchor points for any size, and distances as distributions."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem, self.sides, self.classes = (
            conv_bn(3, 8, stride=4),
            nn.Conv2D(8, 20, 1),
            nn.Conv2D(8, 3, 1),
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        height, width = x.shape[2:]
        rows, columns = paddle.meshgrid(paddle.arange(height), paddle.arange(width))
        points = paddle.stack([columns, rows], -1).astype("float32").reshape([-1, 2]) + 0.5
        bins = self.sides(x).reshape([-1, 4, 5, height * width]).transpose([0, 3, 1, 2])
        before, after = paddle.split(functional.softmax(bins) @ paddle.linspace(0, 4, 5), 2, -1)
        found = paddle.concat([points - before, points + after], -1) * 4
        return found, functional.sigmoid(self.classes(x)).flatten(2)


class Pyramid(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stages = nn.LayerList([conv_bn(3, 4, stride=2), conv_bn(4, 4, stride=2)])
        self.smooth = nn.Conv2D(4, 4, 3, padding=1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.stages[0](x)
        coarse = self.stages[1](fine)
        coarse = coarse + functional.max_pool2d(coarse, 5, 1, 2)
        fine = fine + functional.interpolate(coarse, size=fine.shape[2:], mode="nearest")
        return self.smooth(fine), self.smooth(coarse), functional.max_pool2d(coarse, 1, 2)


class Ssd(Network):
    inputs = (ONE_IMAGE,)

    def build(self) -> None:
        self.stem, self.offsets = conv_bn(3, 8, stride=4), nn.Conv2D(8, 12, 3, padding=1)

    def forward(self, x: Tensor) -> Tensor:
        y = self.stem(x)
        priors, variances = ops.prior_box(y, x, [4.0], aspect_ratios=[2.0], flip=True, clip=True)
        offsets = self.offsets(y).transpose([0, 2, 3, 1]).reshape([1, -1, 4])
        priors, variances = priors.reshape([-1, 4]), variances.reshape([-1, 4])
        return ops.box_coder(priors, variances, offsets, "decode_center_size")


class CenterNet(Network):
    inputs = (ONE_IMAGE,)

    def build(self) -> None:
        self.heat, self.sizes = nn.Conv2D(3, 2, 3, 2, 1), nn.Conv2D(3, 2, 3, 2, 1)

    def forward(self, x: Tensor) -> Tensor:
        heat = functional.sigmoid(self.heat(x))
        peaks = heat * (functional.max_pool2d(heat, 3, 1, 1) == heat).astype("float32")
        scores, places = paddle.topk(peaks.flatten(), 4)
        sizes = paddle.gather(self.sizes(x).reshape([2, 64]).t(), places % 64)
        return scores, places // 64, sizes


class Suppression(Network):
    inputs = (boxes(Open(12, 16)), uniform(Open(12, 16)))

    def forward(self, found: Tensor, scores: Tensor) -> Tensor:
        kept = ops.nms(found, 0.4, scores)
        return paddle.gather(found, kept), paddle.gather(scores, kept)


class MatrixSuppression(Network):
    inputs = (boxes(1, 12), uniform(1, 2, 12))

    def forward(self, found: Tensor, scores: Tensor) -> Tensor:
        return ops.matrix_nms(found, scores, 0.2, 0.1, 10, 6, background_label=-1, normalized=False)


class Threshold(Network):
    inputs = (boxes(Open(12, 16)), floats(Open(12, 16), 3))

    def forward(self, found: Tensor, logits: Tensor) -> Tensor:
        scores = functional.sigmoid(logits)
        kept = paddle.nonzero(scores.max(1) > 0.7).squeeze(1)
        return found[kept], scores.argmax(1)[kept]


class RoiHead(Network):
    inputs = (ONE_IMAGE, boxes(Open(3, 5)))

    def build(self) -> None:
        self.stem, self.head = conv_bn(3, 4, stride=2), mlp(36, 8, 4)

    def forward(self, x: Tensor, regions: Tensor) -> Tensor:
        count = paddle.shape(regions)[:1].astype("int32")
        deltas = self.head(ops.roi_align(self.stem(x), regions, count, 3, 0.5).flatten(1))
        sizes = regions[:, 2:] - regions[:, :2]
        centres = regions[:, :2] + sizes * (0.5 + deltas[:, :2] * 0.1)
        sizes = sizes * paddle.exp(paddle.clip(deltas[:, 2:], max=2.0))
        return paddle.concat([centres - sizes / 2, centres + sizes / 2], 1).clip(0, 16)


class Detr(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.stem, self.queries = conv_bn(3, 8, stride=4), nn.Embedding(6, 8)
        self.decoder = nn.TransformerDecoderLayer(8, 2, 16)
        self.classes, self.places = nn.Linear(8, 3), mlp(8, 8, 4)

    def forward(self, x: Tensor) -> Tensor:
        memory = self.stem(x).flatten(2).transpose([0, 2, 1])
        y = self.decoder(self.queries.weight.unsqueeze(0).tile([x.shape[0], 1, 1]), memory)
        scores, best = paddle.topk(functional.sigmoid(self.classes(y)).flatten(1), 4)
        images = paddle.arange(x.shape[0]).unsqueeze(-1).tile([1, 4])
        found = paddle.gather_nd(
            functional.sigmoid(self.places(y)), paddle.stack([images, best // 3], -1)
        )
        return found, scores, best % 3


class Deformable(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.offsets, self.conv = nn.Conv2D(3, 27, 3, 2, 1), ops.DeformConv2D(3, 4, 3, 2, 1)

    def forward(self, x: Tensor) -> Tensor:
        offsets, mask = paddle.split(self.offsets(x), [18, 9], 1)
        return self.conv(x, offsets, functional.sigmoid(mask))


class Overlaps(Network):
    inputs = (boxes(Open(4, 6)), boxes(5))

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        start = paddle.maximum(first[:, None, :2], second[:, :2])
        end = paddle.minimum(first[:, None, 2:], second[:, 2:])
        shared = (end - start).clip(min=0).prod(-1)
        areas = (first[:, 2:] - first[:, :2]).prod(1)[:, None]
        overlaps = shared / (areas + (second[:, 2:] - second[:, :2]).prod(1) - shared)
        return overlaps, overlaps.argmax(1), (overlaps > 0.5).any(1)


class RotatedHead(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.head = nn.Sequential(conv_bn(3, 8, stride=4), nn.Conv2D(8, 4, 1))

    def forward(self, x: Tensor) -> Tensor:
        width, height, sine, cosine = paddle.unbind(self.head(x).flatten(2), 1)
        angle = paddle.atan2(sine, cosine)
        return paddle.stack(
            [functional.softplus(width) * angle.cos(), height.exp() * angle.sin()], -1
        )


class InstanceMasks(Network):
    inputs = (ONE_IMAGE, boxes(3))

    def build(self) -> None:
        self.prototypes, self.mix = conv_bn(3, 4), nn.Linear(4, 4)

    def forward(self, x: Tensor, found: Tensor) -> Tensor:
        masks = functional.sigmoid(self.mix(found / 16) @ self.prototypes(x)[0].flatten(1)).reshape(
            [-1, 16, 16]
        )
        left, top, right, bottom = paddle.split(found[:, :, None], 4, 1)
        places = paddle.arange(16, dtype="float32")
        across, down = places[None, None], places[None, :, None]
        inside = (across >= left) & (across < right) & (down >= top) & (down < bottom)
        return masks * inside.astype("float32")
