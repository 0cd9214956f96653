"""Draws a random model in a worker. Each step runs as it is drawn, so its shapes are known."""

import ast
import random
import re
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from tools.paddle.random_model import PRELUDE, RandomModel, Step

DTYPES = {
    "float": ["float32"] * 5 + ["float64"],
    "int": ["int64", "int32"],
    "bool": ["bool"],
    "image": ["float32"],
}
DTYPES["number"] = DTYPES["float"] + DTYPES["int"] * 2
DTYPES["any"] = DTYPES["number"] + DTYPES["bool"] * 2
MOST_ELEMENTS = 2000
TEMPLATE = re.compile(r"^(\w+) ?(\d)?(\.\.)?(\d)?:(.*(?:\n .*)*)", re.MULTILINE)


class Code(str):
    """Source text, which goes into a step without quotes."""

    def __repr__(self) -> str:
        return str(self)


class Words:
    """What the braces of steps.txt may use: the public members. `x` is the main operand."""

    def __init__(self, drawing: "Drawing", x: str) -> None:
        self._drawing, self._rng, self._edges = drawing, drawing.rng, drawing.edges
        self.x = Code(x)
        self.shape = list(drawing.values[x].shape)
        self.dtype = str(drawing.values[x].dtype)
        self.rank = len(self.shape)
        self.axis = self._rng.randrange(-self.rank, self.rank) if self.rank else self.one(0, -1)
        self.size = self.shape[self.axis] if self.rank else 1

    raw = Code

    def one(self, *choices: Any) -> Any:
        return self._rng.choice(choices)

    def flag(self) -> bool:
        return self._rng.random() < 0.5

    def num(self, low: int, high: int) -> int:
        return self._rng.randint(low, max(low, high))

    def axes(self) -> Any:
        return self.one(None, self.axis, [self.axis], [0, -1] if self.rank > 1 else None)

    def permutation(self) -> list[int]:
        return self._rng.sample(range(self.rank), self.rank)

    def along(self, size: int) -> list[int]:
        """The shape, with another size on the axis."""
        return [size if i == self.axis % self.rank else own for i, own in enumerate(self.shape)]

    def bound(self, size: int) -> int:
        if self._edges:
            return int(self.one(self.num(-size - 2, size + 2), -1, -size - 1, 100, -100))
        return self.num(0, size)

    def piece(self, size: int) -> Code:
        if not self._edges:
            return Code(self.one(":", "1:", ":-1", "::2", "0", "-1"))
        start, end = (self.one("", self.bound(size)) for _ in range(2))
        span = f"{start}:{end}:{self.one(1, 1, 2, -1, -1, -2)}"
        return Code(self.one(span, span, span, self.num(-size, size - 1)))

    def slices(self) -> Code:
        return Code(", ".join(map(self.piece, self.shape[: self.num(1, 2)])))

    def new(self, shape: list[int], dtype: str | None = None) -> Code:
        return self._drawing.add("in", self._drawing.array(shape, dtype or self.dtype))

    def like(self) -> Code:
        """Another tensor of this shape and dtype."""
        values = self._drawing.values
        kin = [
            name
            for name in self._drawing.tensors()
            if (list(values[name].shape), str(values[name].dtype)) == (self.shape, self.dtype)
        ]
        return Code(self._rng.choice(kin)) if self.flag() else self.new(self.shape)

    def other(self) -> Code:
        """One that broadcasts with `x`."""
        return self.like() if self.flag() else self.new(self.one(self.shape[-1:], [1], []))

    def divisor(self) -> Code:
        signs = self._drawing.numbers.choice([-1, 1], self.shape)
        sizes = self._drawing.numbers.integers(1, 4, self.shape)
        return self._drawing.add("in", np.array(signs * sizes, self.dtype))

    def mask(self, shape: list[int] | None = None) -> Code:
        return self.new(self.shape if shape is None else shape, "bool")

    def constant(self, shape: list[int], value: float) -> Code:
        return Code(f"P.full({shape}, {value}, {self.dtype!r})")

    def count(self) -> Code:
        """How often a loop runs."""
        return self._drawing.add("in", np.array(self.num(0 if self._edges else 1, 3), "int64"))

    def unchecked_index(self, shape: list[int], size: int) -> Code:
        """With a negative one, Paddle 2 reaches outside the row, so its result means nothing."""
        return self.index(shape, size, signed=not paddle.__version__.startswith("2."))

    def index(self, shape: list[int], size: int, signed: bool = True) -> Code:
        least = -size if signed and self._edges and self.flag() else 0
        dtype = self.one("int64", "int64", "int32")
        array = np.array(self._drawing.numbers.integers(least, max(size, 1), shape), dtype)
        if self.flag():
            return Code(f"P.to_tensor({array.tolist()}, {dtype!r})")
        return self._drawing.add("in", array)

    def weight(self, *shape: int) -> Code:
        dtype = self.dtype if self.dtype.startswith("float") else "float32"
        return self._drawing.add("w", self._drawing.numbers.normal(0, 0.5, shape).astype(dtype))

    def positive(self, size: int) -> Code:
        return self._drawing.add("w", self._drawing.numbers.uniform(1, 2, size).astype(self.dtype))


class Drawing:
    def __init__(self, seed: str, edges: bool) -> None:
        self.rng = random.Random(seed)
        self.numbers = np.random.default_rng(self.rng.randrange(2**32))
        self.edges = edges
        self.values: dict[str, Any] = {}
        self.steps: list[Step] = []

    def add(self, prefix: str, array: Any) -> Code:
        name = Code(f"{prefix}{len(self.values)}")
        self.values[name] = array
        return name

    def tensors(self) -> list[str]:
        return [name for name in self.values if not name.startswith("w")]

    def array(self, shape: list[int], dtype: str) -> Any:
        if dtype == "bool":
            return np.array(self.numbers.integers(0, 2, shape), dtype)
        if dtype.startswith("int"):
            return np.array(self.numbers.integers(-4, 5, shape), dtype)
        array = np.array(self.numbers.normal(0, 1.5, shape), dtype)
        style = self.rng.random() if self.edges else 1
        if style < 0.4:  # Ties, zeros and halves.
            array = np.array(np.round(array * 2) / 2, dtype)
        if style < 0.1 and array.size:
            special = self.rng.choice([np.nan, np.nan, np.inf, -np.inf])
            array.flat[self.rng.randrange(array.size)] = special
        return array

    def operand(self, kind: str, ranks: range) -> str:
        fitting = [
            name
            for name in self.tensors()
            if str(self.values[name].dtype) in DTYPES[kind] and self.values[name].ndim in ranks
        ]
        if fitting and self.rng.random() < 0.7:
            return self.rng.choice(fitting[-4:])
        rank = self.rng.choice([r for r in ranks if r or self.edges])
        shape = [self.rng.choice([1, 2, 3, 3, 4, 5]) for _ in range(rank)]
        if kind == "image":
            shape = [self.rng.choice(sizes) for sizes in ([1, 2], [3, 4], [4, 5, 6], [4, 6])]
        if self.edges and shape and self.rng.random() < 0.03:
            shape[self.rng.randrange(rank)] = 0
        return self.add("in", self.array(shape, self.rng.choice(DTYPES[kind])))

    def draw_step(self, template: tuple[str, ...]) -> None:
        kind, least, is_open, most, text = template
        first = 4 if kind == "image" else int(least or 0)
        last = int(most or 4) if is_open or not least else first
        words = Words(self, self.operand(kind, range(first, last + 1)))
        scope = {name: getattr(words, name) for name in dir(words) if name[0] != "_"}
        text = re.sub(r"\{(.*?)\}", lambda match: repr(eval(match[1], scope)), text)
        text = re.sub(r"\(([\w|]+\|\w+)\)", lambda match: words.one(*match[1].split("|")), text)
        code = textwrap.dedent(text).strip() if text[0] == "\n" else f"y ={text}"

        reads = sorted(set(re.findall(r"\b(?:in|w|v)\d+\b", code)))
        scope = {name: paddle.to_tensor(self.values[name]) for name in reads}
        exec(PRELUDE + code, scope)
        results = [tensor.numpy() for tensor in paddle.utils.flatten(scope["y"])]
        if any(array.size > MOST_ELEMENTS or array.ndim > 5 for array in results):
            raise ValueError("too large")
        names = [self.add("v", array) for array in results]
        # Names of its own keep a step's locals out of the loops of later steps.
        tree = ast.parse(code)
        variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        own = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
        for node in variables:
            node.id += f"_{names[0]}" * (node.id in own)
        unpacked = ", ".join(names) + "," * isinstance(scope["y"], list | tuple)
        code = f"{ast.unparse(tree)}\n{unpacked} = y_{names[0]}"
        self.steps.append(Step(code, reads, list(names), shown=self.rng.random() < 0.3))


def draw(folder: str, seed: str, count: int, edges: bool, pattern: str) -> None:
    """Saves a model of up to `count` steps that match the pattern."""
    table = Path(__file__).with_name("steps.txt").read_text()
    templates = [each for each in TEMPLATE.findall(table) if re.search(pattern, each[-1])]
    drawing = Drawing(seed, edges)
    for _ in range(4 * count):
        known = dict(drawing.values)
        try:
            drawing.draw_step(drawing.rng.choice(templates))
        except Exception:  # Paddle refuses this use of the op.
            drawing.values = known
        if len(drawing.steps) == count:
            break
    model = RandomModel(drawing.steps, dynamic=drawing.rng.choice([0, 0, 1, 1, 4]))
    model.save(Path(folder))
    np.savez(Path(folder, "values.npz"), **drawing.values)
