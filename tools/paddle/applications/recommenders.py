"""Networks over tables and graphs."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    TOKENS,
    Network,
    Open,
    Tensor,
    floats,
    integers,
    mlp,
    uniform,
)


class DeepFm(Network):
    inputs = (integers(BATCH, 4), floats(BATCH, 3))

    def build(self) -> None:
        self.first, self.second, self.deep = nn.Embedding(20, 1), nn.Embedding(20, 4), mlp(19, 8, 1)

    def forward(self, fields: Tensor, dense: Tensor) -> Tensor:
        x = self.second(fields)
        pairs = 0.5 * (x.sum(1).square() - x.square().sum(1)).sum(1, keepdim=True)
        deep = self.deep(paddle.concat([x.flatten(1), dense], 1))
        return functional.sigmoid(self.first(fields).sum(1) + pairs + deep)


class CrossNetwork(Network):
    inputs = (integers(BATCH, 2, high=100000), uniform(BATCH, 3, high=50))

    def build(self) -> None:
        self.table, self.cross = (
            nn.Embedding(17, 4),
            nn.LayerList(nn.Linear(11, 11) for _ in range(2)),
        )

    def forward(self, hashes: Tensor, counts: Tensor) -> Tensor:
        x = first = paddle.concat([self.table(hashes % 17).flatten(1), paddle.log1p(counts)], 1)
        for layer in self.cross:
            x = first * layer(x) + x
        return x


class Interest(Network):
    inputs = (TOKENS, integers(BATCH, 1))

    def build(self) -> None:
        self.items, self.score = nn.Embedding(20, 4), mlp(12, 8, 1, nn.Sigmoid)

    def forward(self, history: Tensor, item: Tensor) -> Tensor:
        seen = self.items(history)
        wanted = self.items(item).expand_as(seen)
        scores = self.score(paddle.concat([seen, wanted, seen * wanted], -1)).squeeze(-1)
        scores = paddle.where(history > 3, scores, paddle.ones_like(scores) * -1e9)
        return paddle.bmm(functional.softmax(scores).unsqueeze(1), seen).squeeze(1)


class TwoTowers(Network):
    inputs = (integers(BATCH, dtype="int32"), uniform(BATCH, high=80))

    def build(self) -> None:
        self.users, self.ages, self.items = (
            nn.Embedding(20, 4),
            nn.Embedding(4, 4),
            nn.Embedding(30, 4),
        )

    def forward(self, user: Tensor, age: Tensor) -> Tensor:
        group = paddle.bucketize(age, paddle.to_tensor([18.0, 35.0, 60.0]))
        return paddle.topk((self.users(user) + self.ages(group)) @ self.items.weight.T, 5)


class GraphConvolution(Network):
    inputs = (floats(6, 4), integers(2, Open(10, 14), high=6))

    def build(self) -> None:
        self.message = nn.Linear(4, 4)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        messages = paddle.gather(self.message(nodes), edges[0])
        sums = paddle.scatter_nd_add(paddle.zeros_like(nodes), edges[1].unsqueeze(1), messages)
        return functional.relu(nodes + sums)


class Policy(Network):
    inputs = (floats(BATCH, 6), integers(BATCH, 4, high=2, dtype="bool"))

    def build(self) -> None:
        self.actor, self.critic = mlp(6, 8, 4, nn.Tanh), mlp(6, 8, 1, nn.Softplus)

    def forward(self, state: Tensor, allowed: Tensor) -> Tensor:
        logits = self.actor(state) - 20 * paddle.logical_not(allowed).astype("float32")
        return logits - paddle.logsumexp(logits, 1, keepdim=True), self.critic(state).mean()
