"""Converts models with two builds of pirkit, which must write and say the same, byte for byte.

Each works on copies in a folder with a Chinese name and a space. Only the direction of slashes in
messages may differ.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

SOURCE = "旧 模型"
OUTPUT = "新 模型"
# Each is a command, the name of its output, and its options.
JOBS = [
    ("convert", "识别.json", []),
    ("convert", "识别.json", ["--target", "3.0"]),
    ("convert", "识别.pdmodel", []),
    ("convert", "识别.pir", ["--keep-unknown"]),
    ("convert", "识别.pdmodel", ["--for", "openvino"]),
    ("convert", "识别.pdmodel", ["--for", "lite"]),
    ("convert", "识别.json", ["--for", "paddle2onnx"]),
    ("simplify", "识别.json", []),
]

# The exit status, the messages, and a digest of each file.
Result = tuple[int, bytes, dict[str, str]]


def run(pirkit: Path, arguments: list[str], work: Path) -> Result:
    shutil.rmtree(work / OUTPUT, ignore_errors=True)
    done = subprocess.run(
        [pirkit, *arguments], cwd=work, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
    )
    files = {
        file.name: hashlib.sha256(file.read_bytes()).hexdigest()
        for file in (work / OUTPUT).glob("*")
    }
    return done.returncode, (done.stdout + done.stderr).replace(b"\\", b"/"), files


def explain(expected: Result, found: Result) -> str:
    if expected[0] != found[0]:
        return f"exits with {found[0]}, not {expected[0]}: {found[1][-300:]!r}"
    names = {name for name, _ in expected[2].items() ^ found[2].items()}
    if names:
        return f"writes another {', '.join(sorted(names))}"
    return f"says {found[1][-300:]!r}, not {expected[1][-300:]!r}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, help="folders, each with one model")
    parser.add_argument("--pirkit", required=True, type=Path, help="the build for x86-64 Linux")
    parser.add_argument("--other", required=True, type=Path, help="such as emulated/pirkit")
    parser.add_argument("--work", required=True, type=Path)
    parser.add_argument("--backslashes", action="store_true", help="for the other's paths")
    options = parser.parse_args()

    separator = "\\" if options.backslashes else "/"
    written = refused = differing = 0
    for model in filter(Path.is_dir, options.models):
        shutil.rmtree(options.work / SOURCE, ignore_errors=True)
        shutil.copytree(model, options.work / SOURCE)
        for command, name, flags in JOBS:
            arguments = [command, f"{SOURCE}/", "-o", f"{OUTPUT}/{name}", *flags]
            expected = run(options.pirkit.resolve(), arguments, options.work)
            spelled = [word.replace("/", separator) for word in arguments]
            found = run(options.other.resolve(), spelled, options.work)
            if expected[0] not in (0, 1):
                sys.exit(f"{model}: {' '.join(arguments)} exits with {expected[0]}")
            if found != expected:
                differing += 1
                print(f"{model}: {' '.join(arguments)}: {explain(expected, found)}", flush=True)
            elif expected[0] == 0:
                written += 1
            else:
                refused += 1
    print(f"{written} conversions are the same, {refused} are refused alike, {differing} differ")
    return 0 if written > 0 and differing == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
