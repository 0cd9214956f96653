"""Follows the manual's walk-throughs for changing and adding an op, in a copy of the tree.

The copy is configured as CI's release build is, so after that build ccache has nearly every object.
To add a walk-through, write a function of a `Tree`, and list it in `WALK_THROUGHS`.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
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


def code_blocks(page: str, heading: str) -> list[str]:
    """The examples under one heading of the manual."""
    section = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")[1].split("\n##")[0]
    return re.findall(r"```\w*\n(.*?)```", section, flags=re.S)


class Tree:
    def __init__(self, root: Path, jobs: int) -> None:
        self.root, self.jobs = root, jobs
        shutil.rmtree(root, ignore_errors=True)
        shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns("build", ".git"))
        launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
        self.cmake("--preset", "release", "-DPIRKIT_WERROR=ON", *launcher)
        self.build()

    def cmake(self, *arguments: str) -> None:
        # With paths relative to its root, the copy compiles by the same commands as the checkout.
        ccache = {"CCACHE_BASEDIR": str(self.root), "CCACHE_NOHASHDIR": "1"}
        done = subprocess.run(
            ["cmake", *arguments],
            cwd=self.root,
            env=os.environ | ccache,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(f"{done.stdout}{done.stderr}FAILED: cmake {' '.join(arguments)}")

    def build(self) -> None:
        targets = ["--target", "pirkit-conformance", "pirkit-regen"]
        self.cmake("--build", "--preset", "release", f"-j{self.jobs}", *targets)

    def run(self, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.root / "build/release/bin" / program), *arguments]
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


def is_in_readme(printed: str) -> bool:
    """Whether `printed` has each line of output in the README's example, apart from a duration."""
    example = (ROOT / "README.md").read_text().split("```text\n")[1].split("```")[0]
    lines = [line for line in example.splitlines() if not line.startswith(("$", "..."))]
    return all(re.sub(r" \(\S+ s\)$", "", line) in printed for line in lines)


def change_an_op(tree: Tree) -> None:
    """Exactly the cases that print the op fail, and pirkit-regen mends them and nothing else."""
    before = tree.files()
    printing = {
        name
        for name, text in before.items()
        if name.startswith("golden/") and f'"pd_op.{OP}"'.encode() in text
        if not name.startswith("golden/run/")  # These hold it as an input, and print no program.
    }
    edit(tree.root / "ir/ops/math.yaml", rf"(^  {OP}:$.*?){OLD}", rf"\1{NEW}")
    rule = rf"\g<0>    attributes: {NEW}={OLD}\n"
    edit(tree.root / "translate/rules/math.yaml", rf"^  {OP}:\n", rule)
    tree.build()
    require(
        bool(printing) and tree.failing() == printing,
        f"exactly the {len(printing)} cases that print {OP} fail",
    )

    graded = tree.run("pirkit-conformance", "--filter", "ops")
    require(tree.run("pirkit-regen", "--check").returncode == 1, "--check reports the drift")
    regen = tree.run("pirkit-regen")
    require(regen.returncode == 0 and "lowered" in regen.stdout, "pirkit-regen lowers the origins")
    require(is_in_readme(graded.stdout + regen.stdout), "the README shows what the two print")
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
    spec, rule, case = code_blocks("conformance.md", "Adding an op")
    for file, entry in [("ir/ops", spec), ("translate/rules", rule)]:
        with (tree.root / file / "activation.yaml").open("a") as yaml:
            yaml.write(entry)
    path = tree.root / "golden/ops/star_relu.case"
    path.write_text(case)
    tree.build()
    require(tree.run("pirkit-regen").returncode == 0 and not tree.failing(), "the new op passes")
    require('"pd_op.star_relu"' in path.read_text(), "its case prints it")


def add_a_newer_op(tree: Tree) -> None:
    heading = "Adding an op that an older release lacks"
    spec, pattern, case = code_blocks("contributing.md", heading)
    with (tree.root / "ir/ops/math.yaml").open("a") as yaml:
        yaml.write(spec)
    table = r"^Patterns Decompositions\(\) \{\s*return \{\n"
    edit(tree.root / "transform/releases/decompositions.cc", table, rf"\g<0>{pattern}")
    path = tree.root / "golden/convert/rewrites/hypot.case"
    path.write_text(case)
    tree.build()
    require(tree.run("pirkit-regen").returncode == 0 and not tree.failing(), "the newer op passes")
    moved = path.read_text().split("--- output")[-1]
    require("hypot" not in moved and '"pd_op.sqrt"' in moved, "its case has only older ops")
    source = tree.root / "hypot.pir"
    source.write_text(case.split("--- input model\n")[1])
    done = tree.run("pirkit", "convert", str(source), "-o", str(source.with_suffix(".pdmodel")))
    require(done.returncode == 0, "the same pattern serves .pdmodel")


# They share one copy, and each leaves it with every case passing.
WALK_THROUGHS = [change_an_op, add_an_op, add_a_newer_op]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="holds the copy")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    tree = Tree(args.work.resolve() / "spec-change", args.jobs)
    require(tree.run("pirkit-regen", "--check").returncode == 0, "the copy starts clean")
    for walk_through in WALK_THROUGHS:
        walk_through(tree)


if __name__ == "__main__":
    main()
