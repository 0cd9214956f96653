"""Image classifiers, and their kin in one and three dimensions."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    IMAGES,
    ONE_IMAGE,
    Encoder,
    Network,
    Open,
    Tensor,
    classifier,
    conv_bn,
    floats,
    integers,
    mlp,
)


class LeNet(Network):
    inputs = (floats(BATCH, 1, 28, 28),)

    def build(self) -> None:
        self.net = paddle.vision.models.LeNet()

    def forward(self, x: Tensor) -> Tensor:
        logits = self.net(x)
        return functional.softmax(logits), logits.argmax(1)


class ResNet(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem = nn.Sequential(conv_bn(3, 8, 7, 2), nn.MaxPool2D(3, 2, 1))
        self.body = nn.Sequential(conv_bn(8, 8, stride=2), conv_bn(8, 16, act=nn.Identity))
        self.short = nn.Sequential(nn.AvgPool2D(2, 2, ceil_mode=True), conv_bn(8, 16, 1))
        self.head = classifier(16)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        return self.head(functional.relu(self.body(x) + self.short(x)))


class MobileNet(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.stem = nn.Sequential(
            conv_bn(3, 8, 3, 2, act=nn.Hardswish), conv_bn(8, 8, 5, groups=8, act=nn.ReLU6)
        )
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2D(1), conv_bn(8, 4, 1), nn.Conv2D(4, 8, 1))
        self.head = classifier(8)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        return self.head(x * functional.hardsigmoid(self.gate(x), slope=0.2, offset=0.5))


class ShuffleNet(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.stem, self.branch, self.head = conv_bn(3, 8), conv_bn(4, 4, groups=2), classifier(8)

    def forward(self, x: Tensor) -> Tensor:
        kept, changed = paddle.split(self.stem(x), 2, axis=1)
        x = paddle.concat([kept, self.branch(changed)], 1)
        batch, channels, height, width = x.shape
        x = x.reshape([batch, 2, channels // 2, height, width]).transpose([0, 2, 1, 3, 4])
        return self.head(x.reshape([batch, channels, height, width]))


class Vgg(Network):
    inputs = (floats(1, 3, 20, 20),)

    def build(self) -> None:
        self.features = nn.Sequential(nn.Conv2D(3, 4, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2))
        self.pool, self.head = nn.AdaptiveAvgPool2D(7), mlp(4 * 49, 16, 5)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(paddle.flatten(self.pool(self.features(x)), 1))


class Inception(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.stem = nn.Sequential(nn.Conv2D(3, 8, 3, 2, "SAME"), nn.LocalResponseNorm(5))
        self.row = nn.Conv2D(8, 4, (1, 7), padding=(0, 3))
        self.column, self.head = nn.Conv2D(8, 4, (7, 1), padding=(3, 0)), classifier(16)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        pooled = functional.avg_pool2d(x, 3, 1, 1, exclusive=False)
        return self.head(paddle.concat([self.row(x), self.column(x), pooled], 1))


class Cbam(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem, self.channel, self.spatial = (
            conv_bn(3, 8),
            mlp(8, 4, 8),
            nn.Conv2D(2, 1, 7, padding=3),
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        peak = functional.adaptive_max_pool2d(x, 1).flatten(1)
        x = (
            x
            * functional.sigmoid(self.channel(peak) + self.channel(x.mean([2, 3])))[
                :, :, None, None
            ]
        )
        summary = paddle.concat([x.mean(1, keepdim=True), x.max(1, keepdim=True)], 1)
        return x * functional.sigmoid(self.spatial(summary))


class VisionTransformer(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.patches, self.encoder, self.head = nn.Conv2D(3, 8, 4, 4), Encoder(8), nn.Linear(8, 5)
        self.token, self.places = (
            self.create_parameter([1, 1, 8]),
            self.create_parameter([1, 17, 8]),
        )

    def forward(self, x: Tensor) -> Tensor:
        tokens = self.token.expand([paddle.shape(x)[0], -1, -1])
        x = paddle.concat([tokens, self.patches(x).flatten(2).transpose([0, 2, 1])], 1)
        return self.head(self.encoder(x + self.places)[:, 0])


class Swin(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.patches, self.encoder, self.merge = nn.Conv2D(3, 8, 2, 2), Encoder(8), nn.Linear(32, 8)
        self.table = self.create_parameter([49, 2])
        self.register_buffer("relative", paddle.randint(0, 49, [16, 16]))

    def forward(self, x: Tensor) -> Tensor:
        x = paddle.roll(self.patches(x).transpose([0, 2, 3, 1]), (-2, -2), (1, 2))
        windows = x.reshape([-1, 2, 4, 2, 4, 8]).transpose([0, 1, 3, 2, 4, 5])
        bias = paddle.index_select(self.table, self.relative.flatten()).reshape([16, 16, 2])
        windows = self.encoder(windows.reshape([-1, 16, 8]), bias.transpose([2, 0, 1]).unsqueeze(0))
        x = windows.reshape([-1, 2, 2, 4, 4, 8]).transpose([0, 1, 3, 2, 4, 5])
        x = paddle.roll(x.reshape([-1, 8, 8, 8]), (2, 2), (1, 2))
        corners = [x[:, 0::2, 0::2], x[:, 1::2, 0::2], x[:, 0::2, 1::2], x[:, 1::2, 1::2]]
        return self.merge(paddle.concat(corners, -1))


class ConvNeXt(Network):
    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stem, self.depthwise = nn.Conv2D(3, 8, 4, 4), nn.Conv2D(8, 8, 7, padding=3, groups=8)
        self.norm, self.mlp = nn.LayerNorm(8, 1e-6), mlp(8, 16, 8, nn.GELU)
        self.gamma = self.create_parameter([8])

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        y = self.mlp(self.norm(self.depthwise(x).transpose([0, 2, 3, 1])))
        response = paddle.linalg.norm(y, p=2, axis=1, keepdim=True)
        y = self.gamma * y * response / (response.mean(-1, keepdim=True) + 1e-6)
        return (x + y.transpose([0, 3, 1, 2])).mean([-2, -1])


class Mixer(Network):
    inputs = (ONE_IMAGE,)

    def build(self) -> None:
        self.embed, self.norm = nn.Linear(48, 8), nn.LayerNorm(8)
        self.across, self.within = mlp(16, 8, 16, nn.GELU), mlp(8, 8, 8, nn.Silu)

    def forward(self, x: Tensor) -> Tensor:
        x = self.embed(functional.unfold(x, 4, 4).transpose([0, 2, 1]))
        x = x + self.across(self.norm(x).transpose([0, 2, 1])).transpose([0, 2, 1])
        return (x + self.within(x)).mean(1)


class FaceEmbedding(Network):
    inputs = (IMAGES,)

    def build(self) -> None:
        self.body = nn.Sequential(nn.Conv2D(3, 8, 3, 2), nn.PReLU(8), nn.Flatten())
        self.neck = nn.Sequential(nn.Linear(8 * 49, 8), nn.BatchNorm1D(8))
        self.gallery = self.create_parameter([8, 12])

    def forward(self, x: Tensor) -> Tensor:
        embedding = functional.normalize(self.neck(self.body(x)))
        scores, people = paddle.topk(embedding @ functional.normalize(self.gallery, axis=0), 3)
        return embedding, scores, people


class BytesIn(Network):
    """The preprocessing is part of the model."""

    inputs = (integers(BATCH, 16, 16, 3, high=256, dtype="uint8"),)

    def build(self) -> None:
        self.body = nn.Sequential(conv_bn(3, 8, act=nn.Swish), classifier(8))

    def forward(self, image: Tensor) -> Tensor:
        mean, deviation = (
            paddle.to_tensor([0.485, 0.456, 0.406]),
            paddle.to_tensor([0.23, 0.22, 0.2]),
        )
        x = (image.astype("float32").flip(-1) / 255 - mean) / deviation
        return functional.softmax(self.body(x.transpose([0, 3, 1, 2])))


class ChannelsLast(Network):
    inputs = (floats(BATCH, 16, 16, 3),)

    def build(self) -> None:
        self.conv, self.norm = (
            nn.Conv2D(3, 8, 3, data_format="NHWC"),
            nn.BatchNorm2D(8, data_format="NHWC"),
        )

    def forward(self, x: Tensor) -> Tensor:
        x = functional.max_pool2d(functional.relu(self.norm(self.conv(x))), 2, data_format="NHWC")
        return functional.adaptive_avg_pool2d(x, 1, data_format="NHWC").squeeze([1, 2])


class Video(Network):
    inputs = (floats(BATCH, 3, 4, 8, 8),)

    def build(self) -> None:
        self.body = nn.Sequential(nn.Conv3D(3, 4, 3, padding=1), nn.BatchNorm3D(4), nn.ReLU())
        self.pool = nn.Sequential(nn.MaxPool3D((1, 2, 2)), nn.AdaptiveAvgPool3D(1), nn.Flatten())

    def forward(self, clip: Tensor) -> Tensor:
        return self.pool(self.body(clip))


class PointNet(Network):
    inputs = (floats(BATCH, 3, Open(12, 20)),)

    def build(self) -> None:
        self.turn = nn.Linear(3, 9)
        self.body = nn.Sequential(
            nn.Conv1D(3, 8, 1), nn.BatchNorm1D(8), nn.ReLU(), nn.Conv1D(8, 5, 1)
        )

    def forward(self, points: Tensor) -> Tensor:
        turn = self.turn(points.max(2)).reshape([-1, 3, 3]) + paddle.eye(3)
        return functional.log_softmax(self.body(paddle.bmm(turn, points)).max(2))
