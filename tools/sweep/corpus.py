"""Finding the programs in a folder, and reporting what went wrong with them."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path


class SweepError(Exception):
    """A command cannot run as asked."""


def find_programs(folder: Path, pattern: str = "*") -> dict[str, Path]:
    """Maps names to files. A program alone in a subfolder takes that subfolder's name."""
    found = {path.stem: path for path in folder.glob("*.pdmodel")}
    for sub in filter(Path.is_dir, folder.iterdir()):
        paths = [*sub.glob("*.pdmodel"), *sub.glob("__model__")]
        for path in paths:
            found[sub.name if len(paths) == 1 else f"{sub.name}.{path.stem}"] = path
    found = {name: found[name] for name in sorted(found) if fnmatchcase(name, pattern)}
    if not found:
        raise SweepError(f"no program in {folder} matches {pattern}")
    return found


def normalise(message: str) -> str:
    """Reduces an error message to what programs with the same fault have in common."""
    line = message.strip().partition("\n")[0]
    line = re.sub(r"\(at \S+\)", "", line)
    line = re.sub(r"[\w.]*(?:tmp|_generated_var|\.[wb])_\d+[\w.@]*", "VAR", line)
    return re.sub(r"(?<![\w.])\d+(\.\d+)?\b", "N", line).strip()[:200]


class Failures:
    """Failed programs, grouped by cause."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)
        self._details: dict[str, tuple[str, ...]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._names.values()))

    def add(self, cause: str, name: str, *details: str) -> None:
        """Only the first program of a group keeps its details."""
        self._names[cause].append(name)
        self._details.setdefault(cause, details)

    def show(self, title: str, limit: int = 0) -> None:
        if not self._names:
            return
        groups = sorted(self._names.items(), key=lambda group: (-len(group[1]), group[0]))
        print(f"\n{title}: {len(self)} in {len(groups)} groups")
        for cause, names in groups[: limit or None]:
            print(f"{len(names):5}  {cause}  [{names[0]}]")
            for detail in self._details[cause]:
                print(f"         {detail}")
        if 0 < limit < len(groups):
            print(f"       and {len(groups) - limit} more groups")
