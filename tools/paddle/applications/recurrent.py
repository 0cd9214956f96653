"""Recurrent layers and cells."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    LENGTH,
    STEPS,
    TOKENS,
    Network,
    Tensor,
    floats,
    integers,
)


class Sentiment(Network):
    inputs = (TOKENS,)

    def build(self) -> None:
        self.words, self.lstm, self.head = nn.Embedding(20, 8), nn.LSTM(8, 6), nn.Linear(6, 2)

    def forward(self, words: Tensor) -> Tensor:
        _, (hidden, _) = self.lstm(self.words(words))
        return functional.softmax(self.head(hidden[-1]))


class Tagger(Network):
    inputs = (TOKENS, integers(BATCH, low=2, high=7))

    def build(self) -> None:
        self.words, self.gru = nn.Embedding(20, 8), nn.GRU(8, 6, direction="bidirect")
        self.head = nn.Linear(12, 4)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        return self.head(self.gru(self.words(words), sequence_length=lengths)[0])


class PaddedLstm(Network):
    inputs = (STEPS, integers(BATCH, low=2, high=7))

    def build(self) -> None:
        self.lstm = nn.LSTM(8, 6, direction="bidirect")

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        steps, (hidden, _) = self.lstm(x, sequence_length=lengths)
        mask = functional.sequence_mask(lengths, paddle.shape(x)[1], "float32").unsqueeze(-1)
        return (steps * mask).sum(1), paddle.concat([hidden[0], hidden[1]], 1)


class Forecaster(Network):
    inputs = (floats(BATCH, 6, 3),)

    def build(self) -> None:
        self.gru, self.head = nn.GRU(3, 8, 2, dropout=0.1), nn.Linear(8, 2)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.gru(x)[0][:, -1, :])


class Elman(Network):
    inputs = (floats(6, 1, 4),)

    def build(self) -> None:
        self.rnn = nn.SimpleRNN(4, 5, 2, time_major=True)

    def forward(self, x: Tensor) -> Tensor:
        return self.rnn(x)


class Streaming(Network):
    inputs = (floats(1, LENGTH, 8), floats(2, 1, 6), floats(2, 1, 6))

    def build(self) -> None:
        self.lstm = nn.LSTM(8, 6, 2)

    def forward(self, x: Tensor, hidden: Tensor, cell: Tensor) -> Tensor:
        steps, (hidden, cell) = self.lstm(x, (hidden, cell))
        return steps, hidden, cell


class UnrolledCell(Network):
    inputs = (floats(BATCH, 4, 8),)

    def build(self) -> None:
        self.cell = nn.LSTMCell(8, 6)

    def forward(self, x: Tensor) -> Tensor:
        state, steps = None, []
        for step in range(4):
            y, state = self.cell(x[:, step], state)
            steps.append(y)
        return paddle.stack(steps, 1)


class LoopedCell(Network):
    inputs = (STEPS,)

    def build(self) -> None:
        self.cell = nn.GRUCell(8, 6)

    def forward(self, x: Tensor) -> Tensor:
        hidden = paddle.zeros([x.shape[0], 6])
        for step in range(paddle.shape(x)[1]):
            hidden, _ = self.cell(x[:, step], hidden)
        return hidden


class WrappedCell(Network):
    inputs = (floats(BATCH, 5, 8),)

    def build(self) -> None:
        self.rnn = nn.RNN(nn.SimpleRNNCell(8, 6))

    def forward(self, x: Tensor) -> Tensor:
        return self.rnn(x)


class ConvLstm(Network):
    inputs = (floats(BATCH, 3, 2, 6, 6),)

    def build(self) -> None:
        self.gates = nn.Conv2D(4, 8, 3, padding=1)

    def forward(self, frames: Tensor) -> Tensor:
        hidden = cell = paddle.zeros_like(frames[:, 0])
        for frame in paddle.unbind(frames, 1):
            gates = self.gates(paddle.concat([frame, hidden], 1))
            keep, write, read, new = paddle.split(gates, 4, 1)
            cell = functional.sigmoid(keep) * cell + functional.sigmoid(write) * paddle.tanh(new)
            hidden = functional.sigmoid(read) * paddle.tanh(cell)
        return hidden


class TextCnn(Network):
    """The usual rival of a recurrent classifier."""

    inputs = (TOKENS,)

    def build(self) -> None:
        self.words, self.head = nn.Embedding(20, 8), nn.Linear(8, 2)
        self.filters = nn.LayerList(nn.Conv2D(1, 4, (size, 8)) for size in (2, 3))

    def forward(self, words: Tensor) -> Tensor:
        x = self.words(words).unsqueeze(1)
        return self.head(
            paddle.concat([functional.relu(each(x)).squeeze(3).max(2) for each in self.filters], 1)
        )
