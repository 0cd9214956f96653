"""Held out from the development of `convert --for`: gathering, scattering and masking."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    IMAGES,
    LENGTH,
    STEPS,
    Network,
    Open,
    Tensor,
    conv_bn,
    floats,
    integers,
    mlp,
)


class Retrieval(Network):
    """The nearest items of a catalogue, and a vote among their labels."""

    inputs = (floats(BATCH, 8),)

    def build(self) -> None:
        self.tower, self.items = mlp(8, 8, 6), self.create_parameter([12, 6])
        self.register_buffer("labels", paddle.arange(12) % 4)

    def forward(self, x: Tensor) -> Tensor:
        likeness = functional.normalize(self.tower(x)) @ functional.normalize(self.items).T
        scores, index = likeness.topk(3)
        votes = functional.one_hot(self.labels[index], 4) * scores.unsqueeze(-1)
        return index, votes.sum(1)


class Entities(Network):
    """Classifies the relation between two given words of each sentence."""

    inputs = (STEPS, integers(BATCH, 2, high=7))

    def build(self) -> None:
        self.mix, self.head = nn.Linear(8, 8), nn.Linear(16, 5)

    def forward(self, x: Tensor, places: Tensor) -> Tensor:
        x, rows = paddle.tanh(self.mix(x)), paddle.arange(x.shape[0])
        return self.head(paddle.concat([x[rows, places[:, 0]], x[rows, places[:, 1]]], -1))


class Neighbours(Network):
    """An edge convolution over the nearest points of a cloud."""

    inputs = (floats(BATCH, 10, 3),)

    def build(self) -> None:
        self.edge, self.head = conv_bn(6, 8, 1, act=nn.LeakyReLU), nn.Linear(8, 5)

    def forward(self, points: Tensor) -> Tensor:
        batch = points.shape[0]
        distances = ((points.unsqueeze(2) - points.unsqueeze(1)) ** 2).sum(-1)
        _, index = paddle.topk(distances, 3, largest=False)
        index = (index + paddle.arange(batch).reshape([-1, 1, 1]) * 10).flatten()
        near = paddle.index_select(points.reshape([-1, 3]), index).reshape([batch, 10, 3, 3])
        own = points.unsqueeze(2).expand([-1, -1, 3, -1])
        x = self.edge(paddle.concat([near - own, own], -1).transpose([0, 3, 1, 2]))
        return self.head(x.max(-1).mean(-1))


class Graph(Network):
    """Averages the messages that reach each node along a list of edges."""

    inputs = (floats(Open(6, 9), 8), integers(2, Open(12, 20), high=6))

    def build(self) -> None:
        self.message, self.update = nn.Linear(8, 6), nn.Linear(14, 4)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        messages, target = paddle.gather(self.message(nodes), edges[0]), edges[1]
        empty = paddle.zeros([nodes.shape[0], 6])
        total = paddle.scatter(empty, target, messages, overwrite=False)
        degree = paddle.scatter(empty, target, paddle.ones_like(messages), overwrite=False)
        return self.update(paddle.concat([nodes, total / degree.clip(min=1)], 1))


class Clicks(Network):
    """A factorisation machine over hashed fields and a padded history."""

    inputs = (integers(BATCH, 4, high=100000), integers(BATCH, LENGTH, high=6))

    def build(self) -> None:
        self.fields, self.items = nn.Embedding(44, 6), nn.Embedding(6, 6)
        self.register_buffer("offsets", paddle.arange(4) * 11)
        self.deep = mlp(30, 8, 1)

    def forward(self, fields: Tensor, history: Tensor) -> Tensor:
        x = self.fields(fields % 11 + self.offsets)
        seen = self.items(history).masked_fill((history == 0).unsqueeze(-1), 0)
        count = paddle.count_nonzero(history, axis=1, keepdim=True).astype("float32")
        x = paddle.concat([x, (seen.sum(1) / (count + 1)).unsqueeze(1)], 1)
        pairs = 0.5 * (x.sum(1).square() - x.square().sum(1)).sum(1, keepdim=True)
        return functional.sigmoid(pairs + self.deep(x.flatten(1)))


class Nucleus(Network):
    """Penalises the tokens so far, and keeps the likeliest up to a total chance."""

    inputs = (floats(BATCH, 8), integers(BATCH, LENGTH))

    def build(self) -> None:
        self.head = nn.Linear(8, 20)

    def forward(self, hidden: Tensor, tokens: Tensor) -> Tensor:
        logits = self.head(hidden)
        used = paddle.take_along_axis(logits, tokens, 1)
        logits = paddle.put_along_axis(
            logits, tokens, paddle.where(used < 0, used * 1.2, used / 1.2), 1
        )
        chances = functional.softmax(logits / 0.8)
        order, ranked = (
            paddle.argsort(chances, descending=True),
            paddle.sort(chances, descending=True),
        )
        kept = ranked * (paddle.cumsum(ranked, -1) - ranked < 0.8).astype("float32")
        return order[:, :5], kept / kept.sum(-1, keepdim=True)


class Codebook(Network):
    """Replaces each vector of a map by the nearest of a table."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.encoder, self.codes = nn.Conv2D(3, 4, 4, 4), nn.Embedding(10, 4)
        self.decoder = nn.Conv2DTranspose(4, 3, 4, 4)

    def forward(self, image: Tensor) -> Tensor:
        x = self.encoder(image).transpose([0, 2, 3, 1])
        flat, table = x.reshape([-1, 4]), self.codes.weight
        distances = (flat**2).sum(1, keepdim=True) + (table**2).sum(1) - 2 * flat @ table.t()
        index = paddle.argmin(distances, axis=1)
        chosen = self.codes(index).reshape(x.shape).transpose([0, 3, 1, 2])
        return self.decoder(chosen), index.reshape([-1, 4, 4])


class MaskedWords(Network):
    """Predicts only the words that are masked."""

    inputs = (integers(BATCH, LENGTH, high=5),)

    def build(self) -> None:
        self.words, self.context = (
            nn.Embedding(5, 8),
            nn.Conv1D(8, 8, 3, padding=1, data_format="NLC"),
        )
        self.head = nn.Linear(8, 5)

    def forward(self, tokens: Tensor) -> Tensor:
        x = functional.gelu(self.context(self.words(tokens)))
        places = paddle.nonzero(tokens == 4)
        logits = self.head(paddle.gather_nd(x, places))
        logits[:, 4] = -10.0
        return functional.softmax(logits), places
