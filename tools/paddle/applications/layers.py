"""The usual activations, norms, pads, pools and resizes, a few to a network."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    IMAGES,
    Network,
    Open,
    Tensor,
    floats,
    uniform,
)


class Activations(Network):
    inputs = (floats(BATCH, 8),)

    def build(self) -> None:
        self.linear = nn.Linear(8, 8)

    def forward(self, x: Tensor) -> Tensor:
        x = self.linear(x) * 2
        smooth = (
            functional.celu(x)
            + functional.softsign(x)
            + functional.log_sigmoid(x)
            + functional.tanhshrink(x)
        )
        return smooth, functional.hardtanh(x) + functional.softshrink(x) + functional.hardshrink(x)


class Arithmetic(Network):
    inputs = (floats(BATCH, 8), uniform(BATCH, 8, low=0.5, high=2))

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        steps = paddle.floor(x * 3) + paddle.ceil(y) + paddle.round(x * 5) * paddle.sign(x)
        return steps, paddle.erf(x) + paddle.atan(x) + y**x + 1 / y + paddle.log2(y)


class Norms(Network):
    inputs = (floats(BATCH, 4, 6, 6),)

    def build(self) -> None:
        self.whole, self.groups = nn.LayerNorm([4, 6, 6]), nn.GroupNorm(1, 4)
        self.plain = nn.InstanceNorm2D(4, weight_attr=False, bias_attr=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.whole(x), self.groups(x), self.plain(x), functional.normalize(x, p=1, axis=1)


class PadToMultiple(Network):
    inputs = (floats(1, 3, Open(13, 18), Open(10, 15)),)

    def build(self) -> None:
        self.conv = nn.Conv2D(3, 3, 3, padding=1, padding_mode="circular")

    def forward(self, x: Tensor) -> Tensor:
        height, width = x.shape[2:]
        padded = functional.pad(x, [0, (4 - width % 4) % 4, 0, (4 - height % 4) % 4], value=0.5)
        return self.conv(padded)[:, :, :height, :width]


class Pools(Network):
    inputs = (floats(BATCH, 3, 11, 11),)

    def forward(self, x: Tensor) -> Tensor:
        ceiled = functional.max_pool2d(x, 2, 2, ceil_mode=True) + functional.avg_pool2d(x, 3, 2, 1)
        return (
            ceiled,
            functional.adaptive_max_pool2d(x, (3, 4)),
            functional.max_pool2d(x, 3, 2, "SAME"),
        )


class Resizes(Network):
    inputs = (IMAGES,)

    def forward(self, x: Tensor) -> Tensor:
        smaller = functional.interpolate(x, [8, 4], mode="area")
        odd = functional.interpolate(x, [11, 23], mode="nearest")
        line = functional.interpolate(x[:, :, 0], [20], mode="linear", data_format="NCW")
        return smaller, odd, line, functional.interpolate(x, scale_factor=1.5, mode="bilinear")
