"""Held out from the development of `convert --for`: segmentation, restoration and pose."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    HEIGHT,
    IMAGES,
    WIDTH,
    Network,
    Tensor,
    conv_bn,
    floats,
    uniform,
)


def resized(x: Tensor, like: Tensor) -> Tensor:
    return functional.interpolate(x, paddle.shape(like)[2:], mode="bilinear", align_corners=False)


class LiteSegmenter(Network):
    """Fuses two scales with spatial attention, and labels each pixel."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.fine, self.coarse = conv_bn(3, 6, stride=2), conv_bn(6, 6, stride=2)
        self.attention, self.head = conv_bn(4, 1, act=nn.Sigmoid), nn.Conv2D(6, 4, 1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.fine(x)
        coarse = resized(self.coarse(fine), fine)
        summaries = []
        for features in (fine, coarse):
            summaries += [features.mean(1, keepdim=True), features.max(1, keepdim=True)]
        share = self.attention(paddle.concat(summaries, 1))
        logits = resized(self.head(fine * share + coarse * (1 - share)), x)
        return paddle.argmax(logits, axis=1, dtype="int32")


class ObjectContext(Network):
    """Each pixel attends to the mean features of each class."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.body = nn.Sequential(
            conv_bn(3, 6, stride=2), nn.Conv2D(6, 8, 3, padding=2, dilation=2), nn.ReLU()
        )
        self.rough, self.head = nn.Conv2D(8, 3, 1), nn.Conv2D(16, 3, 1)
        self.dropout = nn.Dropout2D(0.1)

    def forward(self, x: Tensor) -> Tensor:
        features = self.body(x)
        shape = paddle.shape(features)
        pixels = features.reshape([0, 8, -1]).transpose([0, 2, 1])
        regions = paddle.bmm(
            functional.softmax(self.rough(features).reshape([0, 3, -1]), 2), pixels
        )
        likeness = functional.softmax(paddle.bmm(pixels, regions.transpose([0, 2, 1])) * 8**-0.5)
        context = (
            paddle.bmm(likeness, regions).transpose([0, 2, 1]).reshape([0, 8, shape[2], shape[3]])
        )
        logits = self.head(self.dropout(paddle.concat([context, features], 1)))
        return functional.softmax(resized(logits, x), 1)


class Matting(Network):
    inputs = (uniform(1, 3, HEIGHT, WIDTH),)

    def build(self) -> None:
        self.glance = nn.Sequential(conv_bn(3, 6, stride=2), nn.Conv2D(6, 3, 3, padding=1))
        self.focus = nn.Sequential(conv_bn(6, 4), nn.Conv2D(4, 1, 3, padding=1), nn.Sigmoid())

    def forward(self, image: Tensor) -> Tensor:
        small = functional.interpolate(image - 0.5, scale_factor=0.5, mode="bilinear")
        trimap = functional.softmax(resized(self.glance(small), image), 1)
        detail = self.focus(paddle.concat([image, trimap], 1))
        region = paddle.argmax(trimap, axis=1, keepdim=True)
        alpha = detail * (region == 1).astype("float32") + (region == 2).astype("float32")
        return detail, alpha * image + (1 - alpha) * 0.5


class Denoiser(Network):
    """A block of NAFNet, which has gates in the place of activations."""

    inputs = (uniform(BATCH, 3, HEIGHT, WIDTH),)

    def build(self) -> None:
        self.down, self.gain = nn.Conv2D(3, 8, 2, 2), self.create_parameter([1, 8, 1, 1])
        self.expand = nn.Sequential(nn.Conv2D(8, 16, 1), nn.Conv2D(16, 16, 3, padding=1, groups=16))
        self.attention = nn.Sequential(nn.AdaptiveAvgPool2D(1), nn.Conv2D(8, 8, 1))
        self.up = nn.Sequential(nn.Conv2D(8, 12, 1, bias_attr=False), nn.PixelShuffle(2))

    def forward(self, image: Tensor) -> Tensor:
        x = self.down(image)
        centred = x - x.mean(1, keepdim=True)
        normal = centred / (centred.pow(2).mean(1, keepdim=True) + 1e-6).sqrt()
        left, right = self.expand(normal).chunk(2, axis=1)
        gated = left * right
        return paddle.clip(image + self.up(x + gated * self.attention(gated) * self.gain), 0, 1)


class Cartoon(Network):
    """A generator that translates one image to another."""

    inputs = (floats(1, 3, HEIGHT, WIDTH),)

    def build(self) -> None:
        self.down = nn.Sequential(
            nn.Pad2D(3, mode="reflect"),
            nn.Conv2D(3, 4, 7),
            nn.InstanceNorm2D(4),
            nn.LeakyReLU(0.2),
            nn.Conv2D(4, 8, 3, 2, 1),
        )
        self.block = nn.Sequential(
            nn.Conv2D(8, 8, 3, padding=1, padding_mode="reflect"),
            nn.InstanceNorm2D(8, weight_attr=False, bias_attr=False),
            nn.ReLU(),
        )
        self.up = nn.Sequential(nn.Conv2DTranspose(8, 3, 3, 2, 1, output_padding=1), nn.Tanh())

    def forward(self, x: Tensor) -> Tensor:
        x = self.down(x)
        return (self.up(x + self.block(x)) + 1) * 127.5


class Keypoints(Network):
    """Heat maps, averaged with those of the mirrored image, and their peaks."""

    inputs = (floats(BATCH, 3, 16, 12),)

    def build(self) -> None:
        self.body = nn.Sequential(
            conv_bn(3, 6, stride=2),
            conv_bn(6, 8, stride=2),
            nn.Conv2DTranspose(8, 6, 4, 2, 1, bias_attr=False),
            nn.BatchNorm2D(6),
            nn.ReLU(),
            nn.Conv2D(6, 3, 3, padding=1),
        )

    def forward(self, x: Tensor) -> Tensor:
        mirrored = self.body(x.flip([3])).flip([3])
        maps = (self.body(x) + paddle.index_select(mirrored, paddle.to_tensor([0, 2, 1]), 1)) / 2
        flat = maps.flatten(2)
        peak = flat.argmax(-1)
        return paddle.stack([peak % 6, peak // 6], -1).astype("float32") * 2, flat.max(-1)


class ChangeDetector(Network):
    """Compares two aerial photographs through one encoder."""

    inputs = (IMAGES, IMAGES)

    def build(self) -> None:
        self.first = conv_bn(3, 4, act=nn.PReLU)
        self.second = nn.Sequential(nn.MaxPool2D(2), conv_bn(4, 8))
        self.up = nn.Upsample(scale_factor=2, mode="bilinear", align_corners=True)
        self.head = nn.Sequential(conv_bn(12, 4), nn.Conv2D(4, 2, 1), nn.LogSoftmax(1))

    def forward(self, before: Tensor, after: Tensor) -> Tensor:
        before, after = self.first(before), self.first(after)
        deep = self.up(paddle.abs(self.second(before) - self.second(after)))
        return self.head(paddle.concat([deep, paddle.abs(before - after)], 1))


class FrameInterpolator(Network):
    """Warps two frames along a predicted flow, and blends them."""

    inputs = (uniform(1, 3, 12, 16), uniform(1, 3, 12, 16))

    def build(self) -> None:
        self.flow = nn.Sequential(
            nn.Conv2D(6, 8, 3, 2, 1), nn.PReLU(8), nn.Conv2DTranspose(8, 5, 4, 2, 1)
        )

    def warp(self, image: Tensor, flow: Tensor) -> Tensor:
        batch, _, height, width = image.shape
        across = (
            paddle.linspace(-1, 1, width)
            .reshape([1, 1, 1, width])
            .expand([batch, 1, height, width])
        )
        down = (
            paddle.linspace(-1, 1, height)
            .reshape([1, 1, height, 1])
            .expand([batch, 1, height, width])
        )
        steps = [flow[:, 0:1] / ((width - 1) / 2), flow[:, 1:2] / ((height - 1) / 2)]
        grid = (paddle.concat([across, down], 1) + paddle.concat(steps, 1)).transpose([0, 2, 3, 1])
        return functional.grid_sample(image, grid, padding_mode="border", align_corners=True)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        flow = self.flow(paddle.concat([first, second], 1))
        share = functional.sigmoid(flow[:, 4:5])
        return self.warp(first, flow[:, :2]) * share + self.warp(second, flow[:, 2:4]) * (1 - share)
