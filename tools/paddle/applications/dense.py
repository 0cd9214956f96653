"""Networks that give an image: segmentation, restoration, generation and flow."""

import math

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    IMAGES,
    Network,
    Tensor,
    conv_bn,
    floats,
    integers,
    mlp,
)


class UNet(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.first, self.second = conv_bn(3, 4), conv_bn(4, 8)
        self.up, self.head = nn.Conv2DTranspose(8, 4, 2, 2), nn.Conv2D(8, 3, 1)

    def forward(self, x: Tensor) -> Tensor:
        skip = self.first(x)
        x = self.up(self.second(functional.max_pool2d(skip, 2)))
        return self.head(paddle.concat([skip, x], 1))


class DeepLab(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem, self.whole, self.head = (
            conv_bn(3, 4, stride=2),
            conv_bn(4, 4, 1),
            nn.Conv2D(12, 4, 1),
        )
        self.rates = nn.LayerList(
            nn.Conv2D(4, 4, 3, padding=rate, dilation=rate) for rate in (1, 3)
        )

    def forward(self, x: Tensor) -> Tensor:
        y = self.stem(x)
        whole = self.whole(functional.adaptive_avg_pool2d(y, 1))
        whole = functional.interpolate(
            whole, paddle.shape(y)[2:], mode="bilinear", align_corners=True
        )
        y = self.head(paddle.concat([self.rates[0](y), self.rates[1](y), whole], 1))
        logits = functional.interpolate(y, paddle.shape(x)[2:], mode="bilinear")
        return logits, paddle.argmax(logits, 1, dtype="int32")


class PspNet(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.stem, self.head = conv_bn(3, 4, stride=2), nn.Conv2D(20, 3, 1)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        levels = [x]
        for bins in (1, 2, 3, 6):
            levels.append(
                functional.interpolate(
                    functional.adaptive_avg_pool2d(x, bins), [8, 8], mode="bilinear"
                )
            )
        return functional.softmax(self.head(paddle.concat(levels, 1)), 1)


class SegFormer(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.patches, self.reduce = nn.Conv2D(3, 8, 7, 4, 3), nn.Conv2D(8, 8, 2, 2)
        self.attention, self.norm = nn.MultiHeadAttention(8, 2), nn.LayerNorm(8)

    def forward(self, x: Tensor) -> Tensor:
        x = self.patches(x)
        height, width = x.shape[2:]
        keys = self.reduce(x).flatten(2).transpose([0, 2, 1])
        x = self.attention(self.norm(x.flatten(2).transpose([0, 2, 1])), keys, keys)
        x = x.transpose([0, 2, 1]).reshape([0, 8, height, width])
        return functional.interpolate(x, scale_factor=4, mode="bilinear")


class VNet(Network):
    inputs = (floats(1, 1, 8, 8, 8),)

    def build(self) -> None:
        self.down = nn.Sequential(nn.Conv3D(1, 4, 2, 2), nn.InstanceNorm3D(4), nn.ELU())
        self.up = nn.Conv3DTranspose(4, 4, 2, 2)

    def forward(self, volume: Tensor) -> Tensor:
        x = self.down(volume)
        return self.up(x) + functional.interpolate(
            x, scale_factor=2, mode="trilinear", data_format="NCDHW"
        )


class SuperResolution(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.body = nn.Sequential(nn.Conv2D(3, 8, 3, padding=1), nn.LeakyReLU(0.2))
        self.up = nn.Sequential(nn.Conv2D(8, 12, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, x: Tensor) -> Tensor:
        base = functional.interpolate(x, scale_factor=2, mode="bicubic")
        return paddle.clip(self.up(self.body(x)) * 0.2 + base, 0, 1)


class Generator(Network):
    inputs = (floats(BATCH, 8), integers(BATCH, high=4))

    def build(self) -> None:
        self.first = nn.Sequential(nn.Conv2DTranspose(12, 8, 4), nn.BatchNorm2D(8), nn.ReLU())
        self.second = nn.Conv2DTranspose(8, 3, 4, 2, 1)

    def forward(self, noise: Tensor, label: Tensor) -> Tensor:
        x = paddle.concat([noise, functional.one_hot(label, 4)], 1).unsqueeze([2, 3])
        return paddle.tanh(self.second(self.first(x)))


class CycleGan(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.down = nn.Sequential(
            nn.Pad2D(1, "reflect"), nn.Conv2D(3, 4, 3, 2), nn.InstanceNorm2D(4)
        )
        self.up = nn.Conv2DTranspose(4, 3, 3, 2, 1, output_padding=1)

    def forward(self, x: Tensor) -> Tensor:
        return paddle.tanh(self.up(functional.relu(self.down(x))))


class StyleTransfer(Network):
    inputs = (IMAGES, IMAGES)

    def build(self) -> None:
        self.encode, self.decode = (
            nn.Conv2D(3, 4, 3),
            nn.Conv2D(4, 3, 3, padding=1, padding_mode="replicate"),
        )

    def forward(self, content: Tensor, style: Tensor) -> Tensor:
        x, y = self.encode(content), self.encode(style)
        x = (x - x.mean([2, 3], keepdim=True)) / paddle.sqrt(x.var([2, 3], keepdim=True) + 1e-5)
        return self.decode(x * y.std([2, 3], keepdim=True) + y.mean([2, 3], keepdim=True))


class Diffusion(Network):
    inputs = (floats(BATCH, 8, 8, 8), integers(BATCH, high=50))

    def build(self) -> None:
        self.time, self.norm = mlp(8, 8, 16, nn.Silu), nn.GroupNorm(2, 8)
        self.conv = nn.Conv2D(8, 8, 3, padding=1)

    def forward(self, x: Tensor, step: Tensor) -> Tensor:
        rates = paddle.exp(-math.log(10000) * paddle.arange(4, dtype="float32") / 4)
        angles = step[:, None].astype("float32") * rates[None]
        time = self.time(paddle.concat([angles.sin(), angles.cos()], -1))
        scale, shift = time[..., None, None].chunk(2, 1)
        return x + self.conv(functional.silu(self.norm(x) * (1 + scale) + shift))


class FlowWarp(Network):
    inputs = (IMAGES, IMAGES)

    def build(self) -> None:
        self.flow = nn.Conv2D(6, 2, 3, padding=1)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        flow = self.flow(paddle.concat([first, second], 1)).transpose([0, 2, 3, 1])
        rows, columns = paddle.meshgrid(paddle.linspace(-1, 1, 16), paddle.linspace(-1, 1, 16))
        return functional.grid_sample(second, paddle.stack([columns, rows], -1) + flow * 0.1)


class Keypoints(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.heat = nn.Sequential(conv_bn(3, 8, act=nn.Mish), nn.Conv2D(8, 4, 1))

    def forward(self, x: Tensor) -> Tensor:
        heat = self.heat(x).flatten(2)
        place = heat.argmax(-1)
        return paddle.stack([place % 16, place // 16], -1).astype("float32"), heat.max(-1)


class Quantiser(Network):
    """The code book of a VQ-VAE."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.encode, self.codes = nn.Conv2D(3, 4, 4, 4), nn.Embedding(10, 4)

    def forward(self, x: Tensor) -> Tensor:
        y = self.encode(x).transpose([0, 2, 3, 1]).reshape([-1, 4])
        book = self.codes.weight
        codes = ((y**2).sum(1, keepdim=True) + (book**2).sum(1) - 2 * y @ book.t()).argmin(1)
        return self.codes(codes).reshape([-1, 4, 4, 4]), codes


class ModulatedConvolution(Network):
    """The filter is computed, as in StyleGAN."""

    inputs = (floats(1, 4, 8, 8), floats(1, 4))

    def build(self) -> None:
        self.filter = self.create_parameter([6, 4, 3, 3])

    def forward(self, x: Tensor, style: Tensor) -> Tensor:
        kernel = self.filter * (style + 1).reshape([1, 4, 1, 1])
        kernel = kernel * paddle.rsqrt(kernel.square().sum([1, 2, 3], keepdim=True) + 1e-8)
        return functional.leaky_relu(functional.conv2d(x, kernel, padding=1), 0.2) * math.sqrt(2)
