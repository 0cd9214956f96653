"""Reading and writing parts of tensors."""

import paddle
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    STEPS,
    Network,
    Tensor,
    floats,
    integers,
)


class Strides(Network):
    inputs = (ANY_IMAGES,)

    def forward(self, x: Tensor) -> Tensor:
        return x[:, ::-1, 1:-1:2, -5:], x[-1, :, ::3, None, 2], x[..., 10:2:-2]


class CentreCrop(Network):
    inputs = (ANY_IMAGES,)

    def forward(self, x: Tensor) -> Tensor:
        top, left = (x.shape[2] - 8) // 2, (x.shape[3] - 8) // 2
        return x[:, :, top : top + 8, left : left + 8]


class Masks(Network):
    inputs = (floats(BATCH, 6),)

    def forward(self, x: Tensor) -> Tensor:
        return x[x > 0], paddle.masked_select(x * 2, x < 0.3)


class MaskedWrite(Network):
    inputs = (floats(BATCH, 6),)

    def forward(self, x: Tensor) -> Tensor:
        y = x * 2
        y[x < 0] = 0.5
        return y


class LastSteps(Network):
    inputs = (STEPS, integers(BATCH, low=1, high=7))

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        return x[paddle.arange(x.shape[0]), lengths - 1], x[:, :, [5, 0, 2]]


class Canvas(Network):
    inputs = (floats(BATCH, 3, 4),)

    def forward(self, x: Tensor) -> Tensor:
        canvas = paddle.zeros([x.shape[0], 5, 8])
        canvas[:, 1:4, ::2] = x
        canvas[:, 0] = 1.0
        canvas[:, -1, :4] += x[:, 0]
        return canvas


class Rows(Network):
    inputs = (floats(6, 4), floats(2, 4))

    def forward(self, table: Tensor, rows: Tensor) -> Tensor:
        places = paddle.to_tensor([4, 1])
        return paddle.scatter(table, places, rows), paddle.index_add(table, places, 0, rows)


class Picks(Network):
    inputs = (floats(BATCH, 6), integers(BATCH, 3, high=6))

    def forward(self, x: Tensor, places: Tensor) -> Tensor:
        return paddle.index_sample(x, places), paddle.gather(x, places[0], axis=1), x.argmin(1)


class Neighbours(Network):
    inputs = (floats(BATCH, 8, 3),)

    def forward(self, points: Tensor) -> Tensor:
        distances = (points.unsqueeze(2) - points.unsqueeze(1)).square().sum(-1)
        nearest, places = paddle.topk(distances, 3, largest=False)
        return nearest[:, :, 1:].sqrt(), places


class Rearranged(Network):
    inputs = (floats(BATCH, 4, 4, 4),)

    def forward(self, x: Tensor) -> Tensor:
        shuffled = functional.channel_shuffle(x, 2).moveaxis(1, -1)
        return (
            functional.pixel_unshuffle(x, 2),
            shuffled,
            paddle.diff(x),
            paddle.diagonal(x, 0, 2, 3),
        )
