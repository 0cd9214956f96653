"""Held out from the development of `convert --for`: recurrent networks."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    STEPS,
    TOKENS,
    Network,
    Open,
    Tensor,
    floats,
    integers,
    mlp,
)

LENGTHS = integers(BATCH, low=3, high=8)


class Sentiment(Network):
    inputs = (TOKENS, LENGTHS)

    def build(self) -> None:
        self.words, self.head = nn.Embedding(20, 8, padding_idx=0), mlp(12, 8, 2, nn.Tanh)
        self.lstm = nn.LSTM(8, 6, direction="bidirect")

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        _, (hidden, _) = self.lstm(self.words(tokens), sequence_length=lengths)
        return functional.softmax(self.head(paddle.concat([hidden[-2, :, :], hidden[-1, :, :]], 1)))


class Punctuation(Network):
    inputs = (TOKENS,)

    def build(self) -> None:
        self.words = nn.Embedding(20, 8, weight_attr=nn.initializer.Normal(std=2))
        self.gru = nn.GRU(8, 6, 2, "bidirectional", dropout=0.1)
        self.norm, self.head = nn.LayerNorm(12), nn.Linear(12, 4)

    def forward(self, tokens: Tensor) -> Tensor:
        logits = self.head(self.norm(self.gru(self.words(tokens))[0]))
        return logits, logits.argmax(-1)


class VoiceActivity(Network):
    """Takes a chunk of sound and the state that the chunk before left."""

    inputs = (floats(1, 64), floats(2, 1, 6), floats(2, 1, 6))

    def build(self) -> None:
        self.spectrum, self.mix = (
            nn.Conv1D(1, 8, 16, 8, bias_attr=False),
            nn.Conv1D(4, 6, 3, padding=1),
        )
        self.lstm, self.head = nn.LSTM(6, 6, 2), nn.Linear(6, 1)

    def forward(self, sound: Tensor, hidden: Tensor, cell: Tensor) -> Tensor:
        x = self.spectrum(functional.pad(sound.unsqueeze(1), [4, 4], "reflect", data_format="NCL"))
        x = functional.relu(self.mix(paddle.log1p(paddle.sqrt(x[:, :4] ** 2 + x[:, 4:] ** 2))))
        x, (hidden, cell) = self.lstm(x.transpose([0, 2, 1]), (hidden, cell))
        return functional.sigmoid(self.head(x)).mean(1), hidden, cell


class Load(Network):
    """Forecasts demand from its history and the hour of the day."""

    inputs = (floats(BATCH, 12, 3), integers(BATCH, 12, high=24))

    def build(self) -> None:
        self.hours, self.conv = nn.Embedding(24, 2), nn.Conv1D(5, 6, 3)
        self.gru, self.head, self.highway = (
            nn.GRU(6, 8, time_major=True),
            nn.Linear(8, 3),
            nn.Linear(4, 1),
        )

    def forward(self, history: Tensor, hours: Tensor) -> Tensor:
        x = paddle.concat([history, self.hours(hours)], -1).transpose([0, 2, 1])
        _, hidden = self.gru(functional.relu(self.conv(x)).transpose([2, 0, 1]))
        recent = self.highway(history[:, -4:, :].transpose([0, 2, 1])).squeeze(-1)
        return self.head(hidden.squeeze(0)) + recent


class Anomalies(Network):
    """An autoencoder, and how badly it rebuilds each step."""

    inputs = (STEPS,)

    def build(self) -> None:
        self.encoder, self.decoder, self.head = nn.LSTM(8, 4), nn.LSTM(4, 6), nn.Linear(6, 8)

    def forward(self, x: Tensor) -> Tensor:
        code = self.encoder(x)[0][:, -1:, :]
        rebuilt = self.head(self.decoder(paddle.tile(code, [1, x.shape[1], 1]))[0])
        return functional.mse_loss(rebuilt, x, reduction="none").mean(-1)


class Matching(Network):
    """Whether two questions ask the same thing."""

    inputs = (TOKENS, integers(BATCH, Open(5, 8)))

    def build(self) -> None:
        self.words, self.rnn = nn.Embedding(20, 8), nn.SimpleRNN(8, 6)
        self.head = mlp(12, 8, 2)

    def forward(self, query: Tensor, title: Tensor) -> Tensor:
        left, right = (self.rnn(self.words(text))[0].max(1) for text in (query, title))
        logits = self.head(paddle.concat([(left - right).abs(), left * right], -1))
        return logits, functional.cosine_similarity(left, right)


class Speaker(Network):
    """Pools frames into a weighted mean and deviation."""

    inputs = (STEPS,)

    def build(self) -> None:
        self.front = nn.Sequential(
            nn.Conv1D(8, 6, 3, padding=2, dilation=2), nn.ReLU(), nn.BatchNorm1D(6)
        )
        self.gru, self.score = nn.GRU(6, 6), mlp(6, 4, 1, nn.Tanh)
        self.head = nn.Linear(12, 5)

    def forward(self, frames: Tensor) -> Tensor:
        x, _ = self.gru(self.front(frames.transpose([0, 2, 1])).transpose([0, 2, 1]))
        weights = functional.softmax(self.score(x), axis=1)
        mean = paddle.sum(weights * x, axis=1)
        variance = paddle.sum(weights * paddle.square(x - mean.unsqueeze(1)), axis=1)
        return functional.normalize(self.head(paddle.concat([mean, variance.clip(1e-8).sqrt()], 1)))


class Gestures(Network):
    """A cell that `nn.RNN` runs over the readings of a sensor."""

    inputs = (floats(BATCH, 6, 8),)

    def build(self) -> None:
        self.embed = nn.Sequential(nn.Linear(8, 6), nn.ELU())
        self.rnn, self.head = nn.RNN(nn.LSTMCell(6, 6)), nn.Linear(6, 4)

    def forward(self, x: Tensor) -> Tensor:
        steps, _ = self.rnn(self.embed(x))
        return functional.softmax(self.head(steps[:, -1]))
