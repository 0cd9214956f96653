"""Networks that write their sizes into constants, as an export with a fixed InputSpec does.

Each is exported at one size. Its right outputs at another come from the Python layer itself.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.exporting import save_layer
from tools.paddle.outputs import record


class Net(nn.Layer):  # type: ignore[misc]
    """A layer whose forward pass is `body(self, x, y)`."""

    def __init__(self, body: Callable[..., Any]) -> None:
        super().__init__()
        self.body = body
        self.stem = nn.Conv2D(3, 8, 3, 2, 1)
        self.down = nn.Conv2D(8, 8, 3, 2, 1)
        self.norm = nn.BatchNorm2D(8)
        self.dense = nn.Linear(8, 8)
        self.wide = nn.Linear(8, 24)
        self.head = nn.Linear(128, 5)
        self.layer_norm = nn.LayerNorm(8)
        self.encoder = nn.TransformerEncoderLayer(8, 2, 16)
        self.lstm = nn.LSTM(8, 8, 2, direction="bidirect")
        self.gru = nn.GRU(8, 8)
        self.token = self.create_parameter([1, 1, 8])
        self.positions = self.create_parameter([1, 64, 8])
        self.table = nn.Embedding(64, 8)

    def forward(self, x: Any, y: Any) -> Any:
        return self.body(self, x, y)

    def features(self, image: Any) -> Any:
        return functional.relu(self.norm(self.down(self.stem(image))))

    def attention(self, x: Any, mask: Any = None) -> Any:
        b, n, c = x.shape
        qkv = self.wide(x).reshape([b, n, 3, 2, c // 2]).transpose([2, 0, 3, 1, 4])
        scores = qkv[0] @ qkv[1].transpose([0, 1, 3, 2]) * 0.5
        if mask is not None:
            scores = scores.reshape([-1, mask.shape[0], 2, n, n]) + mask.unsqueeze([0, 2])
            scores = scores.reshape([-1, 2, n, n])
        return (functional.softmax(scores) @ qkv[2]).transpose([0, 2, 1, 3]).reshape([b, n, c])


# `x` is an image, and `y` a sequence with 8 features.


def classifier(net: Net, x: Any, y: Any) -> Any:
    x = net.features(x)
    return net.head(x.reshape([x.shape[0], -1])), net.head(x.flatten(1)) + y[:, 0, :5]


def shufflenet(net: Net, x: Any, y: Any) -> Any:
    x = paddle.concat(paddle.split(net.features(x), 2, 1)[::-1], 1)
    b, c, h, w = x.shape
    return x.reshape([b, 2, c // 2, h, w]).transpose([0, 2, 1, 3, 4]).reshape(
        [b, c, h, w]
    ), y.tanh()


def squeeze_excite(net: Net, x: Any, y: Any) -> Any:
    x = net.features(x)
    b, c = x.shape[:2]
    gate = net.dense(functional.adaptive_avg_pool2d(x, 1).squeeze([2, 3])) + y.mean(1)
    return x * functional.sigmoid(gate).reshape([b, c, 1, 1]).expand_as(x)


def vit(net: Net, x: Any, y: Any) -> Any:
    x = net.features(x).flatten(2).transpose([0, 2, 1])
    x = paddle.concat([net.token.expand([x.shape[0], -1, -1]), x], 1)
    x = x + net.attention(net.layer_norm(x))
    return x[:, 0], x[:, 1:].mean(1) + y[:, -1]


def transformer(net: Net, x: Any, y: Any) -> Any:
    b, n, _ = y.shape
    y = y + net.positions[:, :n] + net.table(paddle.arange(n).unsqueeze(0).tile([b, 1]))
    return net.encoder(y, paddle.triu(paddle.full([n, n], -9.0), 1)), x.tanh()


def steps_first(net: Net, x: Any, y: Any) -> Any:
    """Attention as PyTorch writes it, with the batch and the heads merged."""
    y = y.transpose([1, 0, 2])
    n, b, c = y.shape
    q, k, v = [
        part.reshape([n, b * 2, c // 2]).transpose([1, 0, 2]) for part in net.wide(y).chunk(3, -1)
    ]
    y = paddle.bmm(functional.softmax(paddle.bmm(q, k.transpose([0, 2, 1]))), v)
    y = net.dense(y.transpose([1, 0, 2]).reshape([n * b, c]))
    return y.reshape([n, b, c]).transpose([1, 0, 2]), x.tanh()


def swin(net: Net, x: Any, y: Any) -> Any:
    x = paddle.roll(net.features(x).transpose([0, 2, 3, 1]), [-1, -1], [1, 2])
    b, h, w, c = x.shape
    x = x.reshape([b, h // 2, 2, w // 2, 2, c]).transpose([0, 1, 3, 2, 4, 5]).reshape([-1, 4, c])
    x = net.attention(x, net.positions[0, :8].reshape([4, 4, 4]))
    x = x.reshape([b, h // 2, w // 2, 2, 2, c]).transpose([0, 1, 3, 2, 4, 5])
    return x.reshape([b, h * w, c]), y.tanh()


def recurrent(net: Net, x: Any, y: Any) -> Any:
    steps, (last, _) = net.lstm(y)
    given, _ = net.gru(y, paddle.ones([1, y.shape[0], 8]))
    return steps, last.transpose([1, 0, 2]), given[:, -1], x.tanh()


def detection_head(net: Net, x: Any, y: Any) -> Any:
    fine = net.stem(x)
    coarse = net.down(fine)
    fine = fine + functional.interpolate(coarse, fine.shape[2:], mode="nearest")
    levels = [
        level.transpose([0, 2, 3, 1]).reshape([x.shape[0], -1, 4]) for level in (fine, coarse)
    ]
    boxes, scores = paddle.split(paddle.concat(levels, 1), [3, 1], 2)
    return boxes * y[:, :1, :3], paddle.topk(scores.squeeze(2), 3)[0]


def segmenter(net: Net, x: Any, y: Any) -> Any:
    maps = net.features(x)
    b, c, h, w = maps.shape
    pooled = functional.interpolate(functional.adaptive_avg_pool2d(maps, 1), [h, w])
    mixed = net.attention(maps.reshape([b, c, h * w]).transpose([0, 2, 1]))
    maps = paddle.concat([pooled, mixed.transpose([0, 2, 1]).reshape([b, c, h, w])], 1)
    return functional.interpolate(maps, x.shape[2:], mode="bilinear"), y.tanh()


def ocr(net: Net, x: Any, y: Any) -> Any:
    x = net.features(x).max(2, keepdim=True).squeeze(2).transpose([0, 2, 1])
    b, n, _ = x.shape
    x = net.dense(net.lstm(x)[0].reshape([b * n, 2, 8]).sum(1))
    return functional.softmax(x.reshape([b, n, 8])), y.tanh()


def padded_rows(net: Net, x: Any, y: Any) -> Any:
    b, n, c = y.shape
    shifted = paddle.concat([paddle.zeros([b, 1, c]), y[:, : n - 1]], 1)
    return paddle.where(y > 0, shifted, paddle.ones([b, n, c])), x[0:b, :, ::2]


class Sizes(NamedTuple):
    batch: int
    height: int = 16
    width: int = 16
    length: int = 6

    def feeds(self) -> dict[str, Any]:
        numbers = np.random.default_rng(0)
        return {
            "x": numbers.standard_normal([self.batch, 3, self.height, self.width], "float32"),
            "y": numbers.standard_normal([self.batch, self.length, 8], "float32"),
        }


ANY_SIZE = [
    shufflenet,
    squeeze_excite,
    vit,
    transformer,
    steps_first,
    recurrent,
    detection_head,
    segmenter,
    ocr,
    padded_rows,
]
# The sizes of the export, and those to run with.
CASES = {
    **{
        f"{body.__name__}_batch{batch}": (body, Sizes(batch), Sizes(3))
        for body in [classifier, swin, *ANY_SIZE]
        for batch in (1, 2)
    },
    **{f"{body.__name__}_all": (body, Sizes(1), Sizes(3, 24, 40, 9)) for body in ANY_SIZE},
}


def names() -> list[str]:
    return list(CASES)


def export(model: str, name: str) -> None:
    """The folder `other` beside the model gets feeds of the other sizes, and their outputs."""
    body, exported, other = CASES[name]
    paddle.seed(1)
    layer, feeds = Net(body), other.feeds()
    layer.eval()
    outputs = paddle.utils.flatten(layer(*map(paddle.to_tensor, feeds.values())))
    folder = Path(model).with_name("other")
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "feeds.npz", **feeds)
    np.savez(folder / "expected.npz", *(output.numpy() for output in outputs))
    save_layer(layer, exported.feeds(), model, dynamic=0)
    record(model)
