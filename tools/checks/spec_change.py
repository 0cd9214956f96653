"""Follows docs/conformance.md, "Changing an op" and "Adding an op", in a copy of the tree.

Renaming an attribute must fail exactly the cases that print its op, and pirkit-regen must mend them
and touch nothing else. The copy is built from scratch, so this takes a few minutes.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OP, OLD, NEW = "isclose", "equal_nan", "nans_are_equal"


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}")


def edit(path: Path, pattern: str, replacement: str) -> None:
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.M | re.S)
    require(count == 1, f"edited {path.parent.name}/{path.name}")
    path.write_text(text)


class Tree:
    def __init__(self, root: Path, cmake_options: list[str]) -> None:
        self.root = root
        shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns("build", ".git"))
        configure = ["cmake", f"-S{root}", f"-B{root}/build", "-DCMAKE_BUILD_TYPE=None"]
        subprocess.run([*configure, *cmake_options], check=True, stdout=subprocess.DEVNULL)
        self.build()

    def build(self) -> None:
        targets = ["--target", "pirkit-conformance", "pirkit-regen"]
        command = ["cmake", "--build", str(self.root / "build"), "-j2", *targets]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def run(self, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.root / "build/bin" / program), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def failing(self) -> set[str]:
        cases = json.loads(self.run("pirkit-conformance", "--json", "-").stdout)["cases"]
        return {f"golden/{case['name']}.case" for case in cases if case["outcome"] != "passed"}

    def files(self) -> dict[str, bytes]:
        paths = [*self.root.glob("golden/**/*.case"), *self.root.glob("docs/*.md")]
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths}


def is_expected_change(old: str, new: str) -> bool:
    """Attributes are printed sorted, so the renamed one may move within its line."""
    if old.startswith("origin:"):
        return new == "origin: pirkit"
    words = [sorted(re.findall(r"[\w.]+", line)) for line in (old.replace(OLD, NEW), new)]
    return f'"pd_op.{OP}"' in old and words[0] == words[1]


def change_an_op(tree: Tree) -> None:
    require(tree.run("pirkit-regen", "--check").returncode == 0, "the copy starts clean")
    before = tree.files()
    printing = {
        name
        for name, text in before.items()
        if name.startswith("golden/") and f'"pd_op.{OP}"'.encode() in text
    }
    edit(tree.root / "ir/ops/math.yaml", rf"(^  {OP}:$.*?){OLD}", rf"\1{NEW}")
    rule = rf"\g<0>    attributes: {NEW}={OLD}\n"
    edit(tree.root / "translate/rules/math.yaml", rf"^  {OP}:\n", rule)
    tree.build()
    require(
        bool(printing) and tree.failing() == printing,
        f"exactly the {len(printing)} cases that print {OP} fail",
    )

    require(tree.run("pirkit-regen", "--check").returncode == 1, "--check reports the drift")
    regen = tree.run("pirkit-regen")
    require(regen.returncode == 0 and "lowered" in regen.stdout, "pirkit-regen lowers the origins")
    require(not tree.failing(), "every case passes again")
    after = tree.files()
    changed = {name for name in after if after[name] != before.get(name)}
    require(changed == printing | {"docs/op-reference.md"}, "only they and the op reference change")
    pairs = [
        pair
        for name in printing
        for pair in zip(
            before[name].decode().split("\n"), after[name].decode().split("\n"), strict=True
        )
        if pair[0] != pair[1]
    ]
    require(
        all(is_expected_change(*pair) for pair in pairs),
        f"their {len(pairs)} changed lines are origins and that op",
    )


def add_an_op(tree: Tree) -> None:
    section = (ROOT / "docs/conformance.md").read_text().split("## Adding an op")[1]
    spec, rule, case = re.findall(r"```\w*\n(.*?)```", section, flags=re.S)[:3]
    for file, entry in [("ir/ops", spec), ("translate/rules", rule)]:
        with (tree.root / file / "activation.yaml").open("a") as yaml:
            yaml.write(entry)
    path = tree.root / "golden/ops/star_relu.case"
    path.write_text(case)
    tree.build()
    require(tree.run("pirkit-regen").returncode == 0 and not tree.failing(), "the new op passes")
    require('"pd_op.star_relu"' in path.read_text(), "its case prints it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to cmake.")
    with tempfile.TemporaryDirectory() as folder:
        tree = Tree(Path(folder) / "pirkit", parser.parse_known_args()[1])
        change_an_op(tree)
        add_an_op(tree)


if __name__ == "__main__":
    main()
