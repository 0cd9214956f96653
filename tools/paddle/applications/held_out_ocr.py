"""Held out from the development of `convert --for`: text, tables and forms."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    HEIGHT,
    IMAGES,
    LENGTH,
    TOKENS,
    WIDTH,
    Network,
    Tensor,
    boxes,
    conv_bn,
    floats,
    uniform,
)

LINES = floats(BATCH, 3, 8, WIDTH)


class Orientation(Network):
    """Whether a line is upside down."""

    inputs = (LINES,)

    def build(self) -> None:
        self.body = nn.Sequential(
            conv_bn(3, 8, stride=2, act=nn.Hardswish),
            nn.Conv2D(8, 8, 3, (2, 1), 1, groups=8),
            nn.BatchNorm(8, act="relu"),
        )
        self.squeeze, self.excite = nn.Conv2D(8, 2, 1), nn.Conv2D(2, 8, 1)
        self.head = nn.Linear(8, 2)

    def forward(self, x: Tensor) -> Tensor:
        x = self.body(x)
        gate = self.excite(functional.relu(self.squeeze(functional.adaptive_avg_pool2d(x, 1))))
        x = functional.max_pool2d(x * functional.hardsigmoid(gate, slope=0.2, offset=0.5), 2, 2)
        x = functional.adaptive_avg_pool2d(x, 1)
        return functional.softmax(self.head(paddle.reshape(x, [x.shape[0], x.shape[1]])), axis=1)


class LineReader(Network):
    """Convolutions, a two-way LSTM, and a greedy CTC decoding that blanks the repeats."""

    inputs = (LINES,)

    def build(self) -> None:
        self.body = nn.Sequential(
            conv_bn(3, 6), nn.MaxPool2D(2), conv_bn(6, 8), nn.MaxPool2D((4, 1))
        )
        self.lstm, self.head = nn.LSTM(8, 6, 2, direction="bidirectional"), nn.Linear(12, 11)

    def forward(self, x: Tensor) -> Tensor:
        steps, _ = self.lstm(self.body(x).squeeze(2).transpose([0, 2, 1]))
        chances = functional.softmax(self.head(steps), axis=2)
        best = chances.argmax(2)
        previous = paddle.concat([paddle.full_like(best[:, :1], -1), best[:, :-1]], 1)
        return paddle.where(best != previous, best, paddle.zeros_like(best)), chances.max(2)


class MixingReader(Network):
    """The neck of a recent recogniser: global attention between two convolutions."""

    inputs = (LINES,)

    def build(self) -> None:
        self.body = nn.Sequential(conv_bn(3, 8, stride=2, act=nn.Swish), nn.AvgPool2D((4, 2)))
        self.norm, self.qkv = nn.LayerNorm(8, epsilon=1e-6), nn.Linear(8, 24)
        self.fuse, self.head = nn.Conv2D(16, 8, (1, 3), padding=(0, 1)), nn.Linear(8, 11)

    def forward(self, x: Tensor) -> Tensor:
        x = self.body(x)
        _, channels, height, width = x.shape
        tokens = x.flatten(2).transpose([0, 2, 1])
        qkv = self.qkv(self.norm(tokens)).reshape((0, -1, 3, 2, 4)).transpose((2, 0, 3, 1, 4))
        weights = functional.softmax((qkv[0] * 0.5).matmul(qkv[1].transpose((0, 1, 3, 2))))
        tokens = tokens + weights.matmul(qkv[2]).transpose((0, 2, 1, 3)).reshape((0, -1, channels))
        mixed = tokens.reshape([0, height, width, channels]).transpose([0, 3, 1, 2])
        x = functional.swish(self.fuse(paddle.concat((x, mixed), axis=1)))
        return functional.softmax(self.head(x.squeeze(2).transpose([0, 2, 1])), axis=2)


class SceneText(Network):
    """EAST: a score and the offsets of four corners at each pixel."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.stages = nn.LayerList(
            [conv_bn(3, 4, stride=2), conv_bn(4, 6, stride=2), conv_bn(6, 8, stride=2)]
        )
        self.up = nn.Sequential(nn.Conv2DTranspose(8, 6, 4, 2, 1), nn.BatchNorm2D(6), nn.ReLU())
        self.merge = conv_bn(12, 8)
        self.score, self.corners = nn.Conv2D(8, 1, 1), nn.Conv2D(8, 8, 1)

    def forward(self, x: Tensor) -> Tensor:
        levels = []
        for stage in self.stages:
            x = stage(x)
            levels.append(x)
        x = self.merge(paddle.concat([self.up(levels[2]), levels[1]], 1))
        corners = (functional.sigmoid(self.corners(x)) - 0.5) * 2 * 16
        return {"score": functional.sigmoid(self.score(x)), "corners": corners}


class Plates(Network):
    """LPRNet, which reads a number plate without recurrence."""

    inputs = (floats(BATCH, 3, 12, 30),)

    def build(self) -> None:
        self.stem = conv_bn(3, 6)
        self.block = nn.Sequential(
            nn.MaxPool2D(3, (1, 2)),
            nn.Conv2D(6, 4, (3, 1), padding=(1, 0)),
            nn.ReLU(),
            nn.Conv2D(4, 8, (1, 3), padding=(0, 1)),
            nn.ReLU(),
        )
        self.head = nn.Conv2D(14, 11, 1)

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        levels = [functional.avg_pool2d(x, 3, (1, 2)), self.block(x)]
        context = [level / paddle.mean(paddle.pow(level, 2)) for level in levels]
        return self.head(paddle.concat(context, 1)).mean(2)


class TableStructure(Network):
    """Emits a tag and a cell's box at each of a fixed number of steps."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.body = nn.Sequential(conv_bn(3, 6, stride=2), conv_bn(6, 8, stride=2))
        self.keys, self.query = nn.Linear(8, 8, bias_attr=False), nn.Linear(8, 8)
        self.score, self.cell = nn.Linear(8, 1, bias_attr=False), nn.GRUCell(14, 8)
        self.tag, self.box = nn.Linear(8, 6), nn.Linear(8, 4)

    def forward(self, x: Tensor) -> Tensor:
        features = self.body(x).flatten(2).transpose([0, 2, 1])
        batch = paddle.shape(features)[0]
        hidden, tag = paddle.zeros([batch, 8]), paddle.zeros([batch], "int32")
        tags, cells = [], []
        for _ in range(3):
            energy = self.score(paddle.tanh(self.keys(features) + self.query(hidden).unsqueeze(1)))
            context = paddle.matmul(functional.softmax(energy, 1).transpose([0, 2, 1]), features)
            step = paddle.concat([context.squeeze(1), functional.one_hot(tag, 6)], 1)
            _, hidden = self.cell(step, hidden)
            tags.append(self.tag(hidden))
            cells.append(functional.sigmoid(self.box(hidden)))
            tag = tags[-1].argmax(1, dtype="int32")
        return functional.softmax(paddle.stack(tags, 1)), paddle.stack(cells, 1)


class FormFields(Network):
    """Labels the words of a form by what they say and where they stand."""

    inputs = (TOKENS, boxes(BATCH, LENGTH))

    def build(self) -> None:
        self.words, self.places = nn.Embedding(20, 8, padding_idx=0), nn.Embedding(16, 8)
        self.x, self.y, self.extent = (nn.Embedding(16, 8) for _ in range(3))
        self.norm, self.head = nn.LayerNorm(8, epsilon=1e-12), nn.Linear(8, 5)
        self.encoder = nn.TransformerEncoderLayer(8, 2, 16, activation="gelu")

    def forward(self, tokens: Tensor, corners: Tensor) -> Tensor:
        box, ones = corners.astype("int64"), paddle.ones_like(tokens)
        x = self.words(tokens) + self.places(paddle.cumsum(ones, axis=-1) - ones)
        x = x + self.x(box[:, :, 0]) + self.y(box[:, :, 1])
        x = x + self.extent(box[:, :, 2] - box[:, :, 0]) + self.extent(box[:, :, 3] - box[:, :, 1])
        return self.head(self.encoder(self.norm(x)))


class Unwarper(Network):
    """Flattens a photographed page along a coarse grid that it predicts."""

    inputs = (uniform(BATCH, 3, HEIGHT, WIDTH),)

    def build(self) -> None:
        self.body = nn.Sequential(
            conv_bn(3, 6, 5, 2),
            nn.Conv2D(6, 6, 3, padding=2, dilation=2),
            nn.PReLU(),
            nn.Conv2D(6, 2, 3, padding=1, padding_mode="reflect"),
        )

    def forward(self, page: Tensor) -> Tensor:
        height, width = page.shape[2:]
        small = functional.interpolate(page, size=(12, 10), mode="bilinear", align_corners=True)
        grid = functional.interpolate(
            self.body(small), size=(height, width), mode="bilinear", align_corners=True
        )
        return functional.grid_sample(page, grid.transpose([0, 2, 3, 1]), align_corners=True)
