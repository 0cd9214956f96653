"""Runs the tests of a build of the `coverage` preset, and fails if they cover too few lines.

Each library counts with all its headers and sources, apart from its tests. The merged profile
stays in BUILD/tests.profdata, for `llvm-cov show`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ["ir", "semantics", "analysis", "transform", "translate", "model"]
LEAST_PERCENT = 90


def run_tests(build: Path, profile: Path, suffix: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # With %m, the runs of one program add up in one file.
        environment = {**os.environ, "LLVM_PROFILE_FILE": f"{folder}/%m.profraw"}
        ctest = ["ctest", "--output-on-failure", "--no-tests=error", f"-j{os.cpu_count()}"]
        subprocess.run(ctest, cwd=build, env=environment, check=True)
        if not os.listdir(folder):
            sys.exit(f"{build} does not record coverage; configure it with the preset `coverage`")
        merge = [f"llvm-profdata{suffix}", "merge", "--sparse", folder, "-o", str(profile)]
        subprocess.run(merge, check=True)


def count_lines(build: Path, profile: Path, suffix: str) -> dict[Path, dict[str, int]]:
    """Each file's `count` of lines with code, and how many are `covered`."""
    programs = [build / "bin/pirkit", *sorted(build.glob("bin/*_test"))]
    export = [f"llvm-cov{suffix}", "export", "--summary-only", f"--instr-profile={profile}"]
    report = subprocess.check_output(export + [f"--object={program}" for program in programs])
    files = json.loads(report)["data"][0]["files"]
    return {Path(file["filename"]).resolve(): file["summary"]["lines"] for file in files}


def require_this_checkout(build: Path, lines: dict[Path, dict[str, int]]) -> None:
    for file in lines:
        if file.suffix == ".cc" and not (file.is_relative_to(ROOT) or file.is_relative_to(build)):
            sys.exit(
                f"{build} was compiled from {file}, which is not in {ROOT}; "
                "if ccache shares objects between checkouts, rebuild with an empty CCACHE_BASEDIR"
            )


def is_covered(library: str, lines: dict[Path, dict[str, int]]) -> bool:
    folder = ROOT / library
    left_out = [
        folder / "tests",
        ROOT / "ir/base/system/windows",
    ]  # Only Windows builds the second.
    files = [file for file in folder.rglob("*") if not any(map(file.is_relative_to, left_out))]
    # The linker drops a source that nothing refers to, which would flatter the figure.
    unlinked = [file for file in files if file.suffix == ".cc" and file not in lines]
    for file in unlinked:
        print(f"{file.relative_to(ROOT)}: no program uses this file")
    count = sum(lines[file]["count"] for file in files if file in lines)
    covered = sum(lines[file]["covered"] for file in files if file in lines)
    percent = 100 * covered / max(count, 1)
    verdict = "" if percent >= LEAST_PERCENT else f", which is below {LEAST_PERCENT}%"
    print(f"{library}: {covered} of {count} lines, {percent:.1f}%{verdict}")
    return percent >= LEAST_PERCENT and not unlinked


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, metavar="BUILD")
    parser.add_argument("--llvm", metavar="N", help="use llvm-cov-N, to match the build's Clang")
    args = parser.parse_args()
    suffix = f"-{args.llvm}" if args.llvm else ""
    profile = args.build / "tests.profdata"
    try:
        run_tests(args.build, profile, suffix)
        lines = count_lines(args.build, profile, suffix)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    require_this_checkout(args.build.resolve(), lines)
    passed = [is_covered(library, lines) for library in LIBRARIES]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
