"""The words that recipes are written in. Each program gets a fresh draw of them."""

import random
from typing import Any

import numpy as np
import paddle

from sweep import dynamic, networks

MODULES = {
    "dynamic": dynamic,
    "np": np,
    "P": paddle,
    "F": paddle.nn.functional,
    "nn": paddle.nn,
    "static": paddle.static,
    "snn": paddle.static.nn,
    "init": paddle.nn.initializer,
    "opt": paddle.optimizer,
}


class Draw:
    """One program's random choices. The public members are the words.

    A tensor word makes a new input from its sizes, `f(B, 3)`, or from a list of them, `f([])`.
    Without arguments the shape is `S`.
    """

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._inputs = 0
        self.B = rng.choice([-1, -1, 2, 4])  # A batch size, often dynamic.
        self.M, self.N, self.K = rng.sample(range(3, 9), 3)
        self.H, self.W = rng.choice([8, 12, 16]), rng.choice([8, 12, 16])
        inner = [self.M, self.N, self.K][: rng.randint(0, 3)]
        self.S = [self.B, *inner] if inner else [self.M]
        self.S0 = rng.choice([self.S, self.S, self.S, self.S, []])  # Sometimes of rank 0.
        self.S3 = [self.B, self.M, self.N]
        self.ax = rng.randrange(-len(self.S), len(self.S))  # An axis of S.
        self.axes = rng.choice([None, self.ax, [self.ax], list(range(len(self.S)))[-2:]])
        self.FT = rng.choice(["float32", "float32", "float64"])
        self.IT = rng.choice(["int32", "int64"])
        self.NT = rng.choice([self.FT, self.FT, self.IT])

    def one(self, *choices: Any) -> Any:
        return self._rng.choice(choices)

    def flag(self) -> bool:
        return self._rng.random() < 0.5

    def maybe(self, value: Any) -> Any:
        return value if self.flag() else None

    def num(self, low: int = 1, high: int = 3) -> int:
        return self._rng.randint(low, high)

    def real(self, low: float = 0.1, high: float = 0.9) -> float:
        """Short and long fractions, since they print differently."""
        return round(self._rng.uniform(low, high), self._rng.choice([1, 2, 3, 9]))

    def eps(self) -> float:
        return float(f"{self.num(1, 9)}e-{self.num(3, 9)}")

    def reduction(self) -> Any:
        return self.one("mean", "sum", "none")

    def t(self, dtype: str, *sizes: Any, lod: int = 0) -> Any:
        shape = sizes[0] if sizes and isinstance(sizes[0], list) else list(sizes) or self.S
        self._inputs += 1
        tensor = paddle.static.data(f"x{self._inputs}", shape, dtype, lod)
        tensor.stop_gradient = not dtype.startswith(("float", "complex"))
        return tensor

    def f(self, *sizes: Any, lod: int = 0) -> Any:
        return self.t(self.FT, *sizes, lod=lod)

    def f32(self, *sizes: Any, lod: int = 0) -> Any:
        return self.t("float32", *sizes, lod=lod)

    def f16(self, *sizes: Any) -> Any:
        return self.t("float16", *sizes)

    def c(self, *sizes: Any) -> Any:
        return self.t("complex64" if self.FT == "float32" else "complex128", *sizes)

    def i(self, *sizes: Any) -> Any:
        return self.t(self.IT, *sizes)

    def i32(self, *sizes: Any, lod: int = 0) -> Any:
        return self.t("int32", *sizes, lod=lod)

    def i64(self, *sizes: Any, lod: int = 0) -> Any:
        return self.t("int64", *sizes, lod=lod)

    def b(self, *sizes: Any) -> Any:
        return self.t("bool", *sizes)

    def n(self, *sizes: Any) -> Any:
        """A tensor of floats or integers."""
        return self.t(self.NT, *sizes)

    def k(self, *sizes: Any, lod: int = 0) -> Any:
        """A tensor of floats that takes no gradient, such as a label."""
        tensor = self.f(*sizes, lod=lod)
        tensor.stop_gradient = True
        return tensor

    def w(self, *sizes: int) -> Any:
        """A parameter."""
        return paddle.create_parameter(list(sizes), self.FT)

    def counter(self, value: int = 0) -> Any:
        return paddle.full([1], value, "int64")

    def image(self, rank: int = 2, channels: int = 4, layout: str = "NC") -> Any:
        sizes = [self.H, self.W, 8][:rank]
        first = layout.startswith("NC")
        return self.f([self.B, channels, *sizes] if first else [self.B, *sizes, channels])

    def layout(self, rank: int = 2) -> Any:
        space = ["L", "HW", "DHW"][rank - 1]
        return self.one(f"NC{space}", f"NC{space}", f"N{space}C")

    def padding(self, rank: int = 2) -> Any:
        each = [self.num(0, 1) for _ in range(2 * rank)]
        return self.one(0, 1, "SAME", "VALID", each[:rank], each)


def words(rng: random.Random) -> dict[str, Any]:
    draw = Draw(rng)
    paddle.set_default_dtype(draw.FT)  # Layers take the dtype of their parameters from here.
    drawn = {name: getattr(draw, name) for name in dir(draw) if name[0] != "_"}
    return MODULES | {word.__name__: word for word in networks.WORDS} | drawn
