"""Held out from the development of `convert --for`: transformers of text, images and signals."""

import math
from typing import Any

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    ANY_IMAGES,
    BATCH,
    IMAGES,
    LENGTH,
    TOKENS,
    Network,
    Open,
    Tensor,
    floats,
    integers,
)


def heads(x: Tensor) -> Tensor:
    return x.reshape([0, 0, 2, 4]).transpose([0, 2, 1, 3])


def merged(x: Tensor) -> Tensor:
    return x.transpose([0, 2, 1, 3]).reshape([0, 0, 8])


def encoder(**options: Any) -> Any:
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, **options), 1)


class Extraction(Network):
    """Points at the start and the end of an answer in a padded pair of sentences."""

    inputs = (TOKENS, integers(BATCH, LENGTH, high=2))

    def build(self) -> None:
        self.words, self.places, self.kinds = (nn.Embedding(size, 8) for size in (20, 16, 2))
        self.norm, self.encoder = nn.LayerNorm(8), encoder(activation="gelu")
        self.span, self.pooler = nn.Linear(8, 2), nn.Linear(8, 8)

    def forward(self, tokens: Tensor, kinds: Tensor) -> Tensor:
        mask = paddle.unsqueeze((tokens == 0).astype("float32") * -1e4, axis=[1, 2])
        places = paddle.arange(paddle.shape(tokens)[1], dtype="int64").expand_as(tokens)
        x = self.encoder(
            self.norm(self.words(tokens) + self.places(places) + self.kinds(kinds)), mask
        )
        start, end = paddle.unstack(self.span(x).transpose([2, 0, 1]), axis=0)
        return functional.sigmoid(start), functional.sigmoid(end), paddle.tanh(self.pooler(x[:, 0]))


class Sentences(Network):
    """Embeds a text for retrieval, as the mean over the words that are not padding."""

    inputs = (TOKENS, integers(BATCH, low=3, high=8))

    def build(self) -> None:
        self.words, self.encoder = nn.Embedding(20, 8), encoder(normalize_before=True)
        self.places = self.create_parameter([1, 16, 8])

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        length = tokens.shape[1]
        mask = paddle.arange(length).unsqueeze(0) < lengths.unsqueeze(1)
        x = self.encoder(self.words(tokens) + self.places[:, :length], mask[:, None, None, :])
        weights = mask.astype(x.dtype).unsqueeze(-1)
        mean = (x * weights).sum(1) / weights.sum(1).clip(min=1e-9)
        return mean / paddle.linalg.norm(mean, p=2, axis=-1, keepdim=True)


class RotaryDecoder(Network):
    """A block of a language model, whose two heads share their keys and values."""

    inputs = (TOKENS,)

    def build(self) -> None:
        self.words, self.gain = nn.Embedding(20, 8), self.create_parameter([8])
        self.query, self.key, self.value, self.gate, self.up = (
            nn.Linear(8, size, bias_attr=False) for size in (8, 4, 4, 16, 16)
        )
        self.down = nn.Linear(16, 8, bias_attr=False)
        angles = paddle.outer(
            paddle.arange(16.0, dtype="float32"), paddle.to_tensor([1.0, 0.01] * 2)
        )
        self.register_buffer("cos", angles.cos())
        self.register_buffer("sin", angles.sin())

    def norm(self, x: Tensor) -> Tensor:
        return x * paddle.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * self.gain

    def rotate(self, x: Tensor) -> Tensor:
        length, turned = x.shape[2], paddle.concat([-x[..., 2:], x[..., :2]], -1)
        return x * self.cos[:length] + turned * self.sin[:length]

    def forward(self, tokens: Tensor) -> Tensor:
        x, length = self.words(tokens), tokens.shape[1]
        normal = self.norm(x)
        key = self.rotate(self.key(normal).unsqueeze(1)).tile([1, 2, 1, 1])
        value = self.value(normal).unsqueeze(1).tile([1, 2, 1, 1])
        scores = paddle.matmul(self.rotate(heads(self.query(normal))), key, transpose_y=True) / 2
        scores = scores + paddle.triu(paddle.full([length, length], -1e9), 1)
        x = x + merged(functional.softmax(scores) @ value)
        normal = self.norm(x)
        x = x + self.down(functional.silu(self.gate(normal)) * self.up(normal))
        return paddle.matmul(self.norm(x)[:, -1], self.words.weight, transpose_y=True)


class CachedStep(Network):
    """One token of generation, with the keys and values of those before it."""

    inputs = (integers(BATCH, 1), floats(BATCH, 2, LENGTH, 4), floats(BATCH, 2, LENGTH, 4))

    def build(self) -> None:
        self.words, self.places = nn.Embedding(20, 8), nn.Embedding(16, 8)
        self.attention, self.norm = nn.MultiHeadAttention(8, 2), nn.LayerNorm(8)
        self.up, self.head = nn.Linear(8, 16), nn.Linear(16, 20)

    def forward(self, token: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        x = self.words(token) + self.places(paddle.zeros_like(token) + paddle.shape(keys)[2])
        normal = self.norm(x)
        mixed, cache = self.attention(
            normal, normal, normal, None, self.attention.Cache(keys, values)
        )
        logits = self.head(functional.gelu(self.up(x + mixed), approximate=True))
        return logits.squeeze(1), cache.k, cache.v


class Distilled(Network):
    """A vision transformer with a token for the class and another for a teacher's."""

    inputs = (IMAGES,)

    def build(self) -> None:
        self.patches, self.encoder = (
            nn.Conv2D(3, 8, 4, 4),
            encoder(activation="gelu", normalize_before=True),
        )
        self.own, self.taught, self.places = (
            self.create_parameter([1, size, 8]) for size in (1, 1, 18)
        )
        self.norm, self.first, self.second = nn.LayerNorm(8), nn.Linear(8, 5), nn.Linear(8, 5)

    def forward(self, image: Tensor) -> Tensor:
        batch = paddle.shape(image)[0]
        x = self.patches(image).flatten(2).transpose([0, 2, 1])
        x = paddle.concat(
            [self.own.expand((batch, -1, -1)), self.taught.expand((batch, -1, -1)), x], 1
        )
        x = self.norm(self.encoder(x + self.places))
        return (self.first(x[:, 0]) + self.second(x[:, 1])) / 2


class Pyramid(Network):
    """Attention over a reduced map, and a convolution inside the feed-forward block."""

    inputs = (ANY_IMAGES,)

    def build(self) -> None:
        self.patches, self.reduce = nn.Conv2D(3, 8, 7, 4, 3), nn.Conv2D(8, 8, 2, 2)
        self.norm, self.query, self.pairs = nn.LayerNorm(8), nn.Linear(8, 8), nn.Linear(8, 16)
        self.local, self.head = nn.Conv2D(8, 8, 3, padding=1, groups=8), nn.Linear(8, 5)

    def forward(self, image: Tensor) -> Tensor:
        grid = self.patches(image)
        batch, _, height, width = grid.shape
        x = self.norm(grid.flatten(2).transpose([0, 2, 1]))
        reduced = self.reduce(x.transpose([0, 2, 1]).reshape([batch, 8, height, width]))
        pairs = self.pairs(reduced.reshape([batch, 8, -1]).transpose([0, 2, 1]))
        key, value = pairs.reshape([batch, -1, 2, 2, 4]).transpose([2, 0, 3, 1, 4]).unbind(0)
        weights = functional.softmax(heads(self.query(x)) @ key.transpose([0, 1, 3, 2]) * 0.5)
        x = x + merged(weights @ value)
        local = self.local(x.transpose([0, 2, 1]).reshape([batch, 8, height, width]))
        return self.head((x + functional.gelu(local.flatten(2).transpose([0, 2, 1]))).mean(1))


class Translator(Network):
    """Scores a translation, with sines for positions."""

    inputs = (TOKENS, integers(BATCH, Open(4, 6)))

    def build(self) -> None:
        self.words, self.head = nn.Embedding(20, 8), nn.Linear(8, 20)
        self.transformer = nn.Transformer(8, 2, 1, 1, 16)

    def embed(self, tokens: Tensor) -> Tensor:
        rates = paddle.exp(paddle.arange(0, 8, 2, dtype="float32") * (-math.log(10000) / 8))
        angles = paddle.arange(tokens.shape[1]).astype("float32").unsqueeze(1) * rates
        return self.words(tokens) * math.sqrt(8) + paddle.concat([angles.sin(), angles.cos()], -1)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        mask = self.transformer.generate_square_subsequent_mask(paddle.shape(target)[1])
        x = self.transformer(self.embed(source), self.embed(target), tgt_mask=mask)
        return functional.log_softmax(self.head(x))


class Forecaster(Network):
    """Attends over patches of each channel of a series, which it normalises and restores."""

    inputs = (floats(BATCH, 16, 3),)

    def build(self) -> None:
        self.embed, self.places = nn.Linear(4, 8), self.create_parameter([4, 8])
        self.query, self.key, self.value = (nn.Linear(8, 8) for _ in range(3))
        self.norm, self.head = nn.BatchNorm1D(8), nn.Linear(32, 6)

    def forward(self, series: Tensor) -> Tensor:
        mean = series.mean(1, keepdim=True)
        spread = paddle.sqrt(paddle.var(series, 1, unbiased=False, keepdim=True) + 1e-5)
        x = ((series - mean) / spread).transpose([0, 2, 1]).reshape([-1, 4, 4])
        x = self.embed(x) + self.places
        query, key, value = (
            layer(x).reshape([0, 0, 2, 4]) for layer in (self.query, self.key, self.value)
        )
        weights = functional.softmax(paddle.einsum("blhe,bshe->bhls", query, key) * 0.5)
        x = x + paddle.einsum("bhls,bshd->blhd", weights, value).flatten(2)
        x = self.head(self.norm(x.transpose([0, 2, 1])).flatten(1))
        return x.reshape([-1, 3, 6]).transpose([0, 2, 1]) * spread + mean
