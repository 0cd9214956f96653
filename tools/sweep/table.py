"""Reads the recipe tables in `recipes/`.

A recipe is `NAME...: CODE`, and continues on indented lines. CODE is Python over the words of
`vocabulary.py`; its last expression is the result. With several names it is one recipe for each,
and `$` stands for the name, up to any `-`.
"""

import ast
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sweep.corpus import SweepError


@dataclass(frozen=True)
class Recipe:
    name: str
    code: str

    def run(self, words: dict[str, Any]) -> Any:
        *statements, last = ast.parse(self.code, self.name).body
        if not isinstance(last, ast.Expr):
            raise SweepError("a recipe must end with an expression")
        exec(compile(ast.Module(statements, []), self.name, "exec"), words)
        return eval(compile(ast.Expression(last.value), self.name, "eval"), words)


def read_table(path: Path) -> Iterator[Recipe]:
    text = re.sub(r"(?m)^#.*\n", "", path.read_text(encoding="utf-8"))
    for entry in re.split(r"\n+(?=\S)", text.strip()):
        names, colon, code = entry.partition(":")
        if not colon:
            raise SweepError(f"{path}: expected `NAME...: CODE`, not `{entry}`")
        first, _, rest = code.partition("\n")
        code = f"{first.strip()}\n{textwrap.dedent(rest)}"
        for name in names.split():
            yield Recipe(f"{path.stem}.{name}", code.replace("$", name.partition("-")[0]))


def read_recipes() -> list[Recipe]:
    recipes: dict[str, Recipe] = {}
    for path in sorted((Path(__file__).parent / "recipes").glob("*.txt")):
        for recipe in read_table(path):
            if recipes.setdefault(recipe.name, recipe) is not recipe:
                raise SweepError(f"two recipes are named {recipe.name}")
    return list(recipes.values())
