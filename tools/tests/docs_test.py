"""Runs the manual's examples and follows its links. Usage: docs_test.py BIN_FOLDER

In a `console` block, a line that starts with `$ ` is a command, and the lines after it are what it
prints on both streams, where `...` stands for any lines, and a duration such as `(0.1 s)` for any
other. A page's commands run in order, in a new folder with a copy of examples/. A block that
follows "`NAME`:" is the file of that name: one below examples/ must equal the project's, and one
without a folder is written for the commands to use.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"(?:`([\w./]+\.\w+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
DURATION = re.compile(r"\(\d+\.\d s\)$", re.MULTILINE)


def matches(expected: str, printed: str) -> bool:
    """Spaces at the end of a line are not compared, since editors strip them."""
    expected, printed = (DURATION.sub("(some time)", text) for text in (expected, printed))
    lines = (line.rstrip() for line in expected.splitlines())
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else re.escape(line) + r" *\n" for line in lines
    )
    return re.fullmatch(pattern, printed) is not None


def example_faults(page: Path, folder: Path) -> Iterator[str]:
    for name, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            for command, expected in COMMAND.findall(body):
                run = subprocess.run(
                    ["bash", "-c", command.replace("tools/dev run", "pirkit")],
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    encoding="utf-8",
                )
                if run.returncode not in (0, 1, 2) or not matches(expected, run.stdout):
                    yield f"`{command}` exits with {run.returncode}, and prints:\n{run.stdout}"
        elif name.startswith("examples/"):
            if (ROOT / name).read_text(encoding="utf-8") != body:
                yield f"the copy of {name} differs from the file"
        elif name and "/" not in name:
            (folder / name).write_text(body, encoding="utf-8")


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[str]:
    return re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def link_faults(page: Path) -> Iterator[str]:
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {link} is dead"


def main() -> int:
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve()}{os.pathsep}{os.environ['PATH']}"
    readmes = [ROOT / "README.md", ROOT / "README.zh-CN.md"]
    pages = sorted(ROOT.glob("docs/*.md"))
    listed = {ROOT / link for link in links(readmes[0])}
    faults = [f"README.md: no link to docs/{page.name}" for page in pages if page not in listed]
    for page in [*readmes, *pages]:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples", Path(folder) / "examples")
            found = [*example_faults(page, Path(folder)), *link_faults(page)]
        faults += [f"{page.relative_to(ROOT)}: {fault}" for fault in found]
    for page in ROOT.glob("docs/ops/*.md"):
        faults += [f"{page.relative_to(ROOT)}: {fault}" for fault in link_faults(page)]
        if f"ops/{page.name}" not in links(ROOT / "docs/ops.md"):
            faults.append(f"docs/ops.md: no link to ops/{page.name}")
    print(*faults, f"{len(readmes) + len(pages)} pages, {len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
