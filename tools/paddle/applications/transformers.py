"""Encoders, decoders and the kinds of attention."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    LENGTH,
    STEPS,
    TOKENS,
    Attention,
    Encoder,
    Network,
    Tensor,
    floats,
    integers,
    mlp,
)


class Bert(Network):
    inputs = (TOKENS, integers(BATCH, LENGTH, high=2))

    def build(self) -> None:
        self.words, self.places = nn.Embedding(20, 8, padding_idx=0), nn.Embedding(16, 8)
        self.segments, self.norm, self.pool = nn.Embedding(2, 8), nn.LayerNorm(8), nn.Linear(8, 8)
        self.encoder = nn.TransformerEncoder(
            nn.TransformerEncoderLayer(8, 2, 16, activation="gelu"), 2
        )

    def forward(self, words: Tensor, segments: Tensor) -> Tensor:
        ones = paddle.ones_like(words)
        x = (
            self.words(words)
            + self.places(paddle.cumsum(ones, -1) - ones)
            + self.segments(segments)
        )
        x = self.encoder(self.norm(x), ((words == 0).astype("float32") * -1e4).unsqueeze([1, 2]))
        return x, paddle.tanh(self.pool(x[:, 0]))


class Gpt(Network):
    inputs = (TOKENS,)

    def build(self) -> None:
        self.words, self.places = nn.Embedding(20, 8), nn.Embedding(16, 8)
        self.block = Encoder(8, lambda: nn.GELU(approximate=True))

    def forward(self, words: Tensor) -> Tensor:
        length = paddle.shape(words)[1]
        causal = paddle.triu(paddle.full([length, length], -1e4), 1)
        x = self.block(self.words(words) + self.places(paddle.arange(length)), causal)
        return paddle.matmul(x[:, -1], self.words.weight, transpose_y=True)


class Llama(Network):
    inputs = (TOKENS,)

    def build(self) -> None:
        self.words, self.gain = nn.Embedding(20, 8), self.create_parameter([8])
        self.qkv, self.up = nn.Linear(8, 16, bias_attr=False), nn.Linear(8, 16, bias_attr=False)
        angles = paddle.outer(paddle.arange(16.0), paddle.to_tensor([1, 0.01, 1, 0.01]))
        self.register_buffer("angles", angles.astype("float32"))

    def rotate(self, x: Tensor) -> Tensor:
        angles = self.angles[: x.shape[2]]
        return x * angles.cos() + paddle.concat([-x[..., 2:], x[..., :2]], -1) * angles.sin()

    def forward(self, words: Tensor) -> Tensor:
        batch, length = words.shape
        x = self.words(words)
        x = x * paddle.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * self.gain
        heads = self.qkv(x).reshape([batch, length, 4, 4]).transpose([0, 2, 1, 3])
        q, k, v = paddle.split(heads, [2, 1, 1], 1)
        k, v = paddle.repeat_interleave(k, 2, 1), v.expand([batch, 2, length, 4])
        scores = paddle.matmul(self.rotate(q), self.rotate(k), transpose_y=True) / 2
        causal = paddle.tril(paddle.ones([length, length], "bool"))
        y = functional.softmax(paddle.where(causal, scores, paddle.full_like(scores, -1e9))) @ v
        gate, up = self.up(y.transpose([0, 2, 1, 3]).flatten(2)).chunk(2, -1)
        return x + functional.silu(gate) * up


class CachedStep(Network):
    inputs = (floats(BATCH, 1, 8), floats(BATCH, 2, LENGTH, 4), floats(BATCH, 2, LENGTH, 4))

    def build(self) -> None:
        self.attention = nn.MultiHeadAttention(8, 2)

    def forward(self, x: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        y, cache = self.attention(x, x, x, cache=self.attention.Cache(keys, values))
        return y, cache.k, cache.v


class Translator(Network):
    inputs = (STEPS, floats(BATCH, 5, 8))

    def build(self) -> None:
        self.transformer = nn.Transformer(8, 2, 1, 1, 16, normalize_before=True)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        mask = self.transformer.generate_square_subsequent_mask(5)
        return self.transformer(source, target, tgt_mask=mask)


class FusedAttention(Network):
    inputs = (STEPS,)

    def build(self) -> None:
        self.qkv = nn.Linear(8, 24)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(x).reshape([0, 0, 3, 2, 4]).unbind(2)
        return functional.scaled_dot_product_attention(
            q, k, v, is_causal=True, training=False
        ).flatten(2)


class EinsumAttention(Network):
    inputs = (STEPS, TOKENS)

    def build(self) -> None:
        self.qkv = self.create_parameter([3, 8, 2, 4])

    def forward(self, x: Tensor, words: Tensor) -> Tensor:
        q, k, v = paddle.unstack(paddle.einsum("bld,tdhe->tblhe", x, self.qkv))
        scores = paddle.einsum("bihd,bjhd->bhij", q, k)
        scores = scores.masked_fill((words < 4)[:, None, None, :], -1e9)
        return paddle.einsum("bhij,bjhd->bihd", functional.softmax(scores), v)


class Experts(Network):
    inputs = (floats(BATCH, 5, 8),)

    def build(self) -> None:
        self.router, self.experts = nn.Linear(8, 3), nn.LayerList(mlp(8, 8, 8) for _ in range(3))

    def forward(self, x: Tensor) -> Tensor:
        weights, chosen = paddle.topk(functional.softmax(self.router(x)), 2)
        weights = weights / weights.sum(-1, keepdim=True)
        gates = (functional.one_hot(chosen, 3) * weights.unsqueeze(-1)).sum(2)
        results = paddle.stack([expert(x) for expert in self.experts], -1)
        return (results * gates.unsqueeze(2)).sum(-1)


class RelativeBuckets(Network):
    """The position bias of T5."""

    inputs = (STEPS,)

    def build(self) -> None:
        self.bias, self.attention = nn.Embedding(8, 2), Attention(8)

    def forward(self, x: Tensor) -> Tensor:
        places = paddle.arange(x.shape[1])
        offset = places[None, :] - places[:, None]
        distance = offset.abs()
        far = 1 + paddle.log(distance.astype("float32") + 0.5).astype("int64")
        bucket = paddle.where(distance < 2, distance, paddle.minimum(far, paddle.full_like(far, 3)))
        return self.attention(
            x, self.bias(bucket + (offset > 0).astype("int64") * 4).transpose([2, 0, 1])
        )


class LinearAttention(Network):
    inputs = (floats(1, 6, 8),)

    def build(self) -> None:
        self.qkv = nn.Linear(8, 12)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = paddle.chunk(self.qkv(x), 3, -1)
        q, k = functional.elu(q) + 1, functional.elu(k) + 1
        state = paddle.cumsum(k.unsqueeze(-1) * v.unsqueeze(-2), 1)
        return (q.unsqueeze(-1) * state).sum(2) / (q * k.cumsum(1)).sum(-1, keepdim=True)


class SentencePair(Network):
    inputs = (TOKENS, TOKENS)

    def build(self) -> None:
        self.words, self.encoder = nn.Embedding(20, 8), Encoder(8)

    def embed(self, words: Tensor) -> Tensor:
        mask = (words > 2).astype("float32").unsqueeze(-1)
        return (self.encoder(self.words(words)) * mask).sum(1) / mask.sum(1).clip(min=1e-9)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        return functional.cosine_similarity(self.embed(first), self.embed(second))


class Nucleus(Network):
    """The filters of a sampler, without the draw."""

    inputs = (floats(BATCH, 20), integers(BATCH, 1))

    def forward(self, logits: Tensor, seen: Tensor) -> Tensor:
        repeated = paddle.take_along_axis(logits, seen, 1)
        logits = paddle.put_along_axis(logits, seen, repeated - 1.5, 1)
        chances = functional.softmax(logits / 0.7)
        ranked, order = (
            paddle.sort(chances, descending=True),
            paddle.argsort(chances, descending=True),
        )
        return ranked * (ranked.cumsum(-1) - ranked < 0.8).astype("float32"), order
