"""Networks over waves and spectra."""

import paddle
from paddle import nn
from paddle.nn import functional

from tools.paddle.applications.base import (
    BATCH,
    LENGTH,
    STEPS,
    Attention,
    Network,
    Open,
    Tensor,
    floats,
    integers,
)


class Spectrogram(Network):
    inputs = (floats(BATCH, 64),)

    def build(self) -> None:
        self.register_buffer("window", paddle.hann_window(16).astype("float32"))
        self.register_buffer("bands", paddle.rand([4, 9]))

    def forward(self, wave: Tensor) -> Tensor:
        spectrum = paddle.fft.rfft(paddle.signal.frame(wave, 16, 8) * self.window[:, None], axis=1)
        power = spectrum.abs() ** 2
        return 10 * paddle.log10(paddle.matmul(self.bands, power).clip(min=1e-6))


class WaveNet(Network):
    inputs = (floats(BATCH, 4, Open(16, 25)),)

    def build(self) -> None:
        self.layers = nn.LayerList(nn.Conv1D(4, 8, 2, dilation=rate) for rate in (1, 2))

    def forward(self, wave: Tensor) -> Tensor:
        for rate, layer in enumerate(self.layers, 1):
            y = layer(functional.pad(wave, [rate, 0], data_format="NCL"))
            wave = wave + paddle.tanh(y[:, :4]) * functional.sigmoid(y[:, 4:])
        return wave


class Vocoder(Network):
    inputs = (floats(1, 4, LENGTH),)

    def build(self) -> None:
        self.up = nn.Conv1DTranspose(4, 4, 4, 2, 1)
        self.last = nn.Sequential(nn.Pad1D(2, "reflect"), nn.utils.weight_norm(nn.Conv1D(4, 1, 5)))

    def forward(self, mel: Tensor) -> Tensor:
        return paddle.tanh(self.last(functional.leaky_relu(self.up(mel), 0.1)))


class Conformer(Network):
    inputs = (STEPS,)

    def build(self) -> None:
        self.attention, self.norm = Attention(8), nn.LayerNorm(8)
        self.widen, self.depthwise = nn.Conv1D(8, 16, 1), nn.Conv1D(8, 8, 3, padding=1, groups=8)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attention(x)
        y = self.depthwise(functional.glu(self.widen(x.transpose([0, 2, 1])), 1))
        return functional.log_softmax(self.norm(x + 0.5 * functional.swish(y).transpose([0, 2, 1])))


class Speaker(Network):
    inputs = (floats(BATCH, 4, Open(16, 25)),)

    def build(self) -> None:
        self.body = nn.Sequential(
            nn.Conv1D(4, 8, 3), nn.SELU(), nn.MaxPool1D(2), nn.AvgPool1D(2, 1)
        )

    def forward(self, mel: Tensor) -> Tensor:
        x = self.body(mel)
        return paddle.concat([functional.adaptive_avg_pool1d(x, 1).squeeze(-1), x.std(-1)], 1)


class Durations(Network):
    """Each phone is repeated for its frames, as in FastSpeech."""

    inputs = (floats(1, 5, 4), integers(1, 5, low=1, high=4))

    def forward(self, phones: Tensor, frames: Tensor) -> Tensor:
        ends = paddle.cumsum(frames, 1).unsqueeze(1)
        times = paddle.arange(frames.sum()).reshape([1, -1, 1])
        belongs = paddle.logical_and(times >= ends - frames.unsqueeze(1), times < ends)
        return paddle.matmul(belongs.astype("float32"), phones)
