"""Whole networks, and ops that an older release lacks. Each entry gives a layer and inputs."""

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import _C_ops, nn
from paddle.nn import functional

Shape = Sequence[int]
Network = Callable[[], tuple[Any, list[Shape]]]

# Most networks pool adaptively, and so take a small image.
IMAGES = {"LeNet": (1, 28), "alexnet": (3, 224), "googlenet": (3, 224), "inception_v3": (3, 96)}


class Function(nn.Layer):  # type: ignore[misc]
    """A layer whose forward pass is `body(x, y, *layers)`."""

    def __init__(self, body: Callable[..., Any], *layers: Any) -> None:
        super().__init__()
        self.body = body
        self.parts = nn.LayerList(layers)

    def forward(self, x: Any, y: Any) -> Any:
        return self.body(x, y, *self.parts)


def vision(name: str) -> Network:
    def build() -> tuple[Any, list[Shape]]:
        channels, size = IMAGES.get(name, (3, 64))
        network = getattr(paddle.vision.models, name)(num_classes=10)
        # Fresh statistics make activations vanish or explode, so one batch sets them.
        norms = [part for part in network.sublayers() if hasattr(part, "_momentum")]
        for norm in norms:
            norm._momentum = 0.0
        if norms:
            with paddle.no_grad():
                network(paddle.randn([4, channels, size, size]))
        return network, [(-1, channels, size, size)]

    return build


def branches(x: Any, y: Any, first: Any, second: Any) -> Any:
    # The squares send the first test one way and the second the other.
    x = first(x) if (x * x).mean() > 0 else second(x) * 2
    y = first(y) - 1 if (y * y).mean() < 0 else functional.leaky_relu(second(y), 0.1)
    return x + y


def loop(x: Any, y: Any, step: Any) -> Any:
    count = paddle.zeros([], "int64")
    while count < paddle.shape(x)[0] + 2:
        x = paddle.tanh(step(x)) if count % 2 == 0 else functional.softplus(x) + y
        count += 1
    return x, count


def collecting_loop(x: Any, y: Any, step: Any) -> Any:
    rows = []
    for index in range(paddle.shape(x)[0]):
        rows.append(step(x[index]) + y[index])
    return paddle.stack(rows)


def widths(x: Any, y: Any, norm: Any) -> Any:
    """Ops with an attribute that is narrower in an older release."""
    volume, line = x.unsqueeze(1), x.flatten(2)
    resized = [
        functional.interpolate(source, scale_factor=1.5, mode=mode, data_format=layout)
        for source, mode, layout in (
            (x, "nearest", "NCHW"),
            (x, "bilinear", "NCHW"),
            (x, "bicubic", "NCHW"),
            (line, "linear", "NCW"),
            (volume, "trilinear", "NCDHW"),
        )
    ]
    return [
        *resized,
        functional.max_pool2d(x, 3, 2, 1),
        functional.avg_pool3d(volume, 2, 1),
        functional.leaky_relu(x, 0.3),
        functional.softplus(x, 2.0, 3.0),
        paddle.logit(functional.sigmoid(x), 0.1),
        functional.pad(volume, [1, 1, 0, 2, 1, 0], value=0.7, data_format="NCDHW"),
        paddle.kthvalue(x, 2)[0],
        paddle.expand_as(y[:1], x),
        paddle.repeat_interleave(x, 2, 1),
        norm(x),
    ]


def tiny_conv(x: Any, y: Any, convolution: Any) -> Any:
    return functional.leaky_relu(functional.max_pool2d(convolution(x), 2), 0.3), y.sum(1)


def tiny_control(x: Any, y: Any) -> Any:
    while x.max() < y.max():
        x = x + y * y
    return paddle.static.nn.cond(x.min() < y.min(), lambda: paddle.concat([x, y]), lambda: x)


def scaled(x: Any, y: Any, first: Any, second: Any) -> Any:
    """The predictor fuses each `scale` into the product before it, and so reads its constant."""
    return first(x) * 0.5, paddle.matmul(y, second.weight) * 3.0 + second.bias


def two_ports(x: Any, y: Any, first: Any, second: Any) -> Any:
    """Its inputs have one shape, as do its outputs, so only the numbers tell a mixed order."""
    return first(x) - y, second(y) * x


def foldable() -> tuple[Any, list[Shape]]:
    """A batch norm after each kind of layer, and shape arithmetic, for `simplify`."""

    def normalised(layer: Any, norm: Any) -> Any:
        for tensor in norm.parameters():
            tensor.set_value(paddle.rand(tensor.shape) + 0.5)
        return nn.Sequential(layer, norm, nn.Tanh())

    def body(x: Any, y: Any, image: Any, line: Any, row: Any) -> Any:
        x = image(x + y)
        sizes = paddle.shape(x)
        x = line(x.reshape([sizes[0], 4, sizes[2] * sizes[3]]))
        return row(x.transpose([0, 2, 1]).flatten(1)) * sizes[1].astype("float32")

    image = nn.Sequential(
        normalised(nn.Conv2D(4, 6, 3, groups=2), nn.BatchNorm2D(6)),
        normalised(nn.Conv2DTranspose(6, 4, 2, groups=2, bias_attr=False), nn.BatchNorm2D(4)),
        nn.Dropout(0.25, mode="downscale_in_infer"),
    )
    line = normalised(nn.Conv1D(4, 2, 6), nn.BatchNorm1D(2))
    return Function(body, image, line, normalised(nn.Linear(40, 3), nn.BatchNorm1D(3))), MAPS


def with_nans(x: Any) -> Any:
    return paddle.sqrt(x + 1.5)  # Paddle cannot load a file of its own that holds a NaN.


def integers(x: Any) -> Any:
    return (x * 9).astype("int64") * 2 + 1


# Ops that an older release lacks. Python picks some of them only in CUDA builds.
NEW_OPS: dict[str, Callable[[Any, Any], Any]] = {
    "linear_v2": lambda x, y: [
        _C_ops.linear_v2(x, y[0, 0], y[0, 1, 0], transposed) for transposed in (False, True)
    ],
    "masked_fill": lambda x, y: [
        paddle.masked_fill(x, y > 0, -2.5),
        paddle.masked_fill(x, y[0, 0] > 0, 7),
        paddle.masked_fill(x[:1, :, :1], y > 0, y[0, 0, 0, 0]),
        paddle.masked_fill(integers(x), y[:, :1] > 0, 3),
    ],
    "var": lambda x, y: [
        _C_ops.var(x, [1, -1], False, True, 1.0),
        _C_ops.var(x, [], True, False, 0.0),
        _C_ops.var(y, [2], True, True, 2.0),
    ],
    "std": lambda x, y: [
        _C_ops.std(x, [1], False, True, 1.0),
        _C_ops.std(y, [], False, False, 0.0),
    ],
    "nansum": lambda x, y: _C_ops.nansum(with_nans(x), [1, 2], paddle.float32, True) + y.mean(),
    "median": lambda x, y: [
        paddle.median(x, 1),
        paddle.median(y),
        paddle.nan_to_num(paddle.median(with_nans(x), -1, keepdim=True), 9.0),
        *paddle.median(x, 2, mode="min"),
        paddle.median(with_nans(y), 2, mode="min")[1],
    ],
    "rint": lambda x, y: [_C_ops.rint(integers(x).astype("float32") / 2), _C_ops.rint(y * 3)],
    "round": lambda x, y: [paddle.round(integers(x).astype("float32") / 2), paddle.round(y, 1)],
    "range_v2": lambda x, y: [
        paddle.range(1, 7, 2, "int64"),
        paddle.range(5, 0, -2, "int64"),
        paddle.range(0.0, 2.0, 0.5) * x.max() + y.max(),
    ],
    "trunc_divide": lambda x, y: [
        _C_ops.trunc_divide(x * 9, y),
        _C_ops.trunc_divide(integers(x * 5), integers(y)),
    ],
    "slogdet_v2": lambda x, y: [*_C_ops.slogdet_v2(x), _C_ops.slogdet_v2(y[0, 0])[1]],
    "matrix_rank": lambda x, y: paddle.linalg.matrix_rank(x * (y > 1).astype("float32")),
    "dropout_": lambda x, y: _C_ops.dropout_(
        x + y, None, 0.3, True, "downgrade_in_infer", 0, False
    ),
    "indexing": lambda x, y: [
        x[y > 0],
        x[:, paddle.to_tensor([2, 0])],
        x[paddle.to_tensor([1, 0]), :, paddle.to_tensor([3, 4])],
        paddle.static.setitem(x + 1, y > 0, 1.5),
        paddle.static.setitem(x + 2, (slice(None), paddle.to_tensor([2, 0])), y[:, :2]),
    ],
}

SEQUENCES: list[Shape] = [(-1, 5, 16), (-1, 5, 16)]
ROWS: list[Shape] = [(-1, 8), (-1, 8)]
MAPS: list[Shape] = [(-1, 4, 6, 6), (-1, 4, 6, 6)]


def applying(body: Callable[[Any, Any], Any]) -> Network:
    return lambda: (Function(body), MAPS)


NETWORKS: dict[str, Network] = {
    "scaled": lambda: (Function(scaled, nn.Linear(8, 8), nn.Linear(8, 8)), ROWS),
    "two_ports": lambda: (Function(two_ports, nn.Linear(8, 8), nn.Linear(8, 8)), ROWS),
    "transformer": lambda: (nn.Transformer(16, 2, 2, 2, 32), SEQUENCES),
    "lstm": lambda: (nn.LSTM(16, 8, 2, direction="bidirect"), SEQUENCES[:1]),
    "gru": lambda: (nn.GRU(16, 8), SEQUENCES[:1]),
    "branches": lambda: (Function(branches, nn.Linear(8, 8), nn.Linear(8, 8)), ROWS),
    "loop": lambda: (Function(loop, nn.Linear(8, 8)), ROWS),
    "collecting_loop": lambda: (Function(collecting_loop, nn.Linear(8, 8)), ROWS),
    "foldable": foldable,
    # Each release's exports of these two are frozen in golden/json.
    "tiny_conv": lambda: (Function(tiny_conv, nn.Conv2D(4, 2, 3, bias_attr=False)), MAPS),
    "tiny_control": lambda: (Function(tiny_control), ROWS),
    "widths": lambda: (Function(widths, nn.GroupNorm(2, 4, 1e-3)), MAPS),
    **{f"op_{name}": applying(body) for name, body in NEW_OPS.items()},
    **{
        f"vision_{name}": vision(name)
        for name in paddle.vision.models.__all__
        if name.islower() or name == "LeNet"
    },
}
