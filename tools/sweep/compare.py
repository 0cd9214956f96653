"""The `compare` command: measures pirkit against Paddle's recorded answers. Needs no Paddle."""

import argparse
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from sweep.corpus import Failures, SweepError, find_programs, normalise

TIMEOUT_SECONDS = 60
NOTHING = "(nothing)"


@dataclass(frozen=True)
class Fault:
    cause: str
    details: tuple[str, ...]


def find_answers(folder: Path, target: str) -> Path:
    """Accepts a release's own folder, or its parent."""
    for candidate in [*sorted(folder.glob(f"{target}.*"), reverse=True), folder]:
        if any(candidate.glob("*.map")) or any(candidate.glob("*.err")):
            return candidate
    raise SweepError(f"no answers of Paddle {target} in {folder}; run `answer` first")


def translate(pirkit: Path, program: Path, *options: str) -> str | Fault:
    command = [str(pirkit), "translate", str(program), *options]
    try:
        done = subprocess.run(command, capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return Fault("timeout", ())
    if done.returncode == 0:
        return done.stdout.decode(errors="replace")
    message = done.stderr.decode(errors="replace").replace(str(program), "FILE").strip()
    cause = f"crash: signal {-done.returncode}" if done.returncode < 0 else normalise(message)
    return Fault(cause or f"exit status {done.returncode}", tuple(message.splitlines()[:3]))


def op_name(line: str) -> str:
    name = re.search(r'"([\w.]+)"|\b((?:pd_op|builtin|cf)\.\w+)', line)
    return name[1] or name[2] if name else "(no op)"


def compare_text(expected: str, actual: str) -> Fault | None:
    lines = zip_longest(expected.split("\n"), actual.split("\n"), fillvalue=NOTHING)
    for number, (want, got) in enumerate(lines, 1):
        if want != got:
            details = f"line {number}", f"expected {want}", f"actual   {got}"
            return Fault(op_name(want), details)
    return None


def map_entries(line: str) -> set[str]:
    """Paddle's order is that of a hash table, so it does not count."""
    return set(re.split(r"(?<=\]), (?=['\"])", line.strip()[1:-1])) - {""}


def compare_map(expected: str, actual: str) -> Fault | None:
    wanted, given = map_entries(expected), map_entries(actual)
    if wanted == given:
        return None
    entry = min(wanted ^ given)
    key = entry.partition(": [")[0] + ": ["
    want, got = (next((e for e in s if e.startswith(key)), NOTHING) for s in (wanted, given))
    return Fault(f"map: {op_name(entry)}", (f"expected {want}", f"actual   {got}"))


def check_exact(pirkit: Path, program: Path, answer: Path, target: str) -> Fault | None:
    output = translate(pirkit, program, "--like-paddle", "--param-map", "--target", target)
    if isinstance(output, Fault):
        return output
    text, _, names = output.removesuffix("\n").rpartition("\n")
    return compare_text(answer.read_bytes().decode(errors="replace"), text) or compare_map(
        answer.with_suffix(".map").read_text(encoding="utf-8"), names
    )


def report_rate(title: str, failures: Failures, total: int, minimum: float) -> bool:
    passed = total - len(failures)
    rate = 100 * passed / total if total else 0.0
    verdict = f", below the minimum of {minimum:g}%" if rate < minimum else ""
    print(f"{title}: {passed} of {total} ({rate:.2f}%){verdict}")
    return rate >= minimum


def compare(args: argparse.Namespace) -> int:
    programs = find_programs(args.folder, args.filter)
    answers = find_answers(args.answers or args.folder, args.target)
    pirkit = args.pirkit.resolve(strict=True)
    accepted = {name for name in programs if (answers / f"{name}.txt").exists()}
    for name in programs:
        if name not in accepted and not (answers / f"{name}.err").exists():
            raise SweepError(f"no answer for {name} in {answers}; run `answer` again")

    def check(name: str) -> tuple[Fault | None, Fault | None]:
        path, exact = programs[name], None
        if name in accepted:
            exact = check_exact(pirkit, path, answers / f"{name}.txt", args.target)
        output = translate(pirkit, path, "--keep-unknown", "--target", args.target)
        return exact, output if isinstance(output, Fault) else None

    inexact, untranslated = Failures(), Failures()
    with ThreadPoolExecutor(args.jobs) as pool:
        for name, faults in zip(programs, pool.map(check, programs), strict=True):
            for failures, fault in zip((inexact, untranslated), faults, strict=True):
                if fault:
                    failures.add(fault.cause, name, *fault.details)

    inexact.show("Different from Paddle", args.groups)
    untranslated.show("Not translated", args.groups)
    print()
    met = [
        report_rate("Exact with --like-paddle", inexact, len(accepted), args.min_exact),
        report_rate(
            "Translated with --keep-unknown", untranslated, len(programs), args.min_translated
        ),
    ]
    return 0 if all(met) else 1
