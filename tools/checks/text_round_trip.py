"""Checks that Paddle's printed programs read back, and that exact text loses nothing.

Each NAME.txt below the given folders must print again byte for byte, directly and by way of exact
text. Each model below --models must be the same program as its exact and its plain text.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path


class CheckError(Exception):
    pass


def run(pirkit: str, *arguments: str, given: bytes = b"") -> bytes:
    done = subprocess.run([pirkit, *arguments], input=given, capture_output=True, check=False)
    if done.returncode != 0:
        raise CheckError((done.stderr + done.stdout).decode(errors="replace"))
    return done.stdout


def expect_same(what: str, wanted: bytes, got: bytes) -> None:
    if wanted == got:
        return
    pairs = zip([*wanted.split(b"\n"), b"<end>"], [*got.split(b"\n"), b"<end>"], strict=False)
    first, second = next(pair for pair in pairs if pair[0] != pair[1])
    raise CheckError(f"{what} differs:\n  {first!r}\n  {second!r}")


def check_text(pirkit: str, path: Path) -> None:
    text = path.read_bytes()
    expect_same("the text", text, run(pirkit, "print", str(path)))
    exact = run(pirkit, "print", str(path), "--exact")
    expect_same("the exact text", exact, run(pirkit, "print", "-", "--exact", given=exact))
    expect_same("the text of the exact text", text, run(pirkit, "print", "-", given=exact))


def check_model(pirkit: str, path: Path) -> None:
    exact = run(pirkit, "print", str(path), "--exact", "--keep-unknown")
    expect_same("the exact text", exact, run(pirkit, "print", "-", "--exact", given=exact))
    text = run(pirkit, "print", "-", given=exact)
    expect_same("the text", text, run(pirkit, "print", "-", given=text))
    with tempfile.NamedTemporaryFile(suffix=".pir") as translation:
        translation.write(exact)
        translation.flush()
        # `diff` counts the calibration of a `.pdmodel`, for which PIR has no place.
        is_calibrated = path.suffix != ".json" and b"out_threshold" in path.read_bytes()
        source = translation.name if is_calibrated else str(path)
        for given in (exact, text):
            run(pirkit, "diff", source, "-", "--keep-unknown", given=given)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", required=True)
    parser.add_argument("--models", type=Path, nargs="*", default=[], metavar="DIR")
    parser.add_argument("folders", type=Path, nargs="*", metavar="DIR")
    options = parser.parse_args()
    jobs = [(folder, ["*.txt"], check_text) for folder in options.folders]
    programs = ["*.pdmodel", "__model__", "*.json"]
    jobs += [(folder, programs, check_model) for folder in options.models]
    if not jobs:
        parser.error("give at least one folder")
    passed = True
    for folder, patterns, check in jobs:
        paths = sorted(path for pattern in patterns for path in folder.rglob(pattern))
        failures = 0
        for path in paths:
            try:
                check(options.pirkit, path)
            except CheckError as error:
                failures += 1
                print(f"{path}: {error}")
        print(f"{folder}: {len(paths) - failures} of {len(paths)} round-trip")
        passed = passed and bool(paths) and failures == 0
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
