"""Checks the verifier against Paddle 3, which runs each op in question by itself.

--shared: no model or program there has an error, and Paddle bears out each warning.
--cases: Paddle gives each valid case's last op its declared types, and bears out each type fault.

A warning about a result is borne out if the op runs and gives another type than the declared one.
A warning about operands is borne out if Paddle refuses to run the op.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tools.checks import run_types
from tools.sweep.isolate import JobError, isolated

OP = re.compile(r'\s*\((.*?)\) = "(\S+)" \((.*?)\) \{.*\} : \((.*)\) ->(.*)')
RESULT_RULES = {"V301", "V302", "V303"}
# No run shows these: an op without a spec, and the length of a vector, which Paddle takes on trust.
UNCHECKED = {"V401", "V304"}
# The ops whose values the verifier follows: always, and where they give integers.
CONSTANTS = {"full", "full_int_array", "assign_value", "builtin.combine"}
SHAPE_ARITHMETIC = {"shape", "shape64", "numel", "slice", "gather", "cast", "scale", "stack"}
SHAPE_ARITHMETIC |= {"concat", "add", "subtract", "multiply", "floor_divide", "increment_"}


@dataclass(frozen=True)
class Op:
    line: str
    name: str
    operands: list[tuple[str, str]]
    results: list[tuple[str, str]]


def parse(line: str) -> Op | None:
    if not (match := OP.fullmatch(line)):
        return None
    results, name, operands, operand_types, result_types = match.groups()

    def typed(values: str, types: str) -> list[tuple[str, str]]:
        pairs = zip(values.split(", "), types.strip().split(", "), strict=True)
        return [(value, kind) for value, kind in pairs if value.startswith("%")]

    name = name.removeprefix("pd_op.")
    return Op(line, name, typed(operands, operand_types), typed(results, result_types))


def cut_out(lines: list[str], number: int, doubted: set[int]) -> tuple[str, Op]:
    """The op on a line as a program, with the constants that it reads and feeds for the rest."""
    ops = {n: op for n, line in enumerate(lines[:number], 1) if (op := parse(line))}
    producers = {value: op for n, op in ops.items() if n not in doubted for value, _ in op.results}
    body: dict[str, str] = {}

    def add(op: Op) -> None:
        for value, kind in op.operands:
            source = producers.get(value)
            followed = CONSTANTS | (SHAPE_ARITHMETIC if re.search("i(32|64)>", kind) else set())
            if value in body:
                continue
            if source and source.name in followed:
                add(source)
            else:
                attributes = f'col:(Int32){len(body)},name:"v{len(body)}"'
                body[value] = f'({value}) = "pd_op.feed" () {{{attributes}}} : () -> {kind}'
        # Dropout makes its mask only in training.
        line = op.line.replace("is_test:true", "is_test:false") if op.name == "dropout" else op.line
        body[op.results[0][0]] = line.strip()

    add(ops[number])
    header = lines[:1] if lines[0].startswith("pir exact") else []
    text = "\n".join([*header, "{", *body.values(), "}\n"])
    numbers: dict[str, int] = {}
    text = re.sub(r"%\w+", lambda name: f"%{numbers.setdefault(name[0], len(numbers))}", text)
    return text, ops[number]


def run_last_op(path: Path, result: int) -> list[run_types.Observation]:
    program = run_types.load(path)
    values = run_types.tensors_in(program, program.global_block().ops[-1].result(result))
    return run_types.observe(program, values)


class Checker:
    def __init__(self, pirkit: str, work: Path) -> None:
        self.pirkit = pirkit
        self.json = work / "op.json"
        self.runs: dict[tuple[str, int], list[run_types.Observation] | str] = {}
        self.tally: Counter[str] = Counter()
        self.faults = 0

    def call(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str]:
        command = [self.pirkit, *arguments]
        return subprocess.run(command, input=given, capture_output=True, text=True, check=False)

    def fault(self, message: str) -> None:
        self.faults += 1
        print(message)

    def run(self, text: str, result: int) -> list[run_types.Observation] | str:
        """What Paddle makes of one result, or why it refuses."""
        if (text, result) not in self.runs:
            written = self.call("convert", "-", "-o", str(self.json), given=text)
            if written.returncode != 0:
                sys.exit(written.stderr)
            try:
                self.runs[text, result] = isolated(lambda: run_last_op(self.json, result))
            except JobError as error:
                self.runs[text, result] = str(error).partition("\n")[0]
        return self.runs[text, result]

    def check_warnings(self, name: str, text: str) -> None:
        """Verifies a program's text, and puts each warning to Paddle."""
        report = json.loads(self.call("verify", "-", "--json", given=text).stdout)
        findings = report["files"][0]["diagnostics"]
        lines = [int(finding["location"].partition(":")[0] or 0) for finding in findings]
        for finding, number in zip(findings, lines, strict=True):
            rule, message = finding["rule"], finding["message"]
            if finding["severity"] == "error":
                self.fault(f"{name}: error: {message} [{rule}]")
            elif rule in UNCHECKED:
                self.tally[f"{rule} {message.partition(':')[0]} (not run)"] += 1
            else:
                program, op = cut_out(text.splitlines(), number, set(lines))
                result = re.search(r"result (\d+) is declared", message)
                outcome = self.run(program, int(result[1]) if result else 0)
                if isinstance(outcome, str):
                    # Paddle checks a vector's type on loading.
                    true = rule not in RESULT_RULES or op.name.startswith("builtin.")
                else:
                    true = bool(result) and any(seen.conflicts() for seen in outcome)
                if true:
                    self.tally[f"{rule} {op.name}"] += 1
                else:
                    self.fault(f"{name}: {message} [{rule}]\n  but Paddle: {outcome}")

    def check_shared(self, folder: Path, flags: list[str]) -> None:
        printed = self.call("print", str(folder), "--exact", "--keep-unknown", *flags)
        if printed.returncode == 0:
            self.check_warnings(folder.name, printed.stdout)
            self.tally["programs"] += 1
        elif "--like-paddle" not in flags:
            self.fault(printed.stderr)

    def check_case(self, path: Path) -> None:
        head, _, rest = path.read_text().partition("--- input program\n")
        text, _, verdict = rest.partition("\n--- ")
        # An op with a region cannot be cut out.
        if "options: strict" not in head or " {\n" in text:
            return
        if verdict.startswith("error"):
            self.check_warnings(path.stem, text)
            return
        outcome = self.run(text, 0)
        if isinstance(outcome, str) or any(seen.conflicts() for seen in outcome):
            self.fault(f"{path.stem} is valid, but Paddle: {outcome}")
        else:
            self.tally["valid"] += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", required=True)
    parser.add_argument("--shared", type=Path, metavar="DIR", help="holds models/ and programs/")
    parser.add_argument("--like-paddle", action="store_true", help="translate without corrections")
    parser.add_argument("--cases", type=Path, metavar="DIR", help="golden/verify")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        checker = Checker(options.pirkit, Path(work))
        for group in ("models", "programs") if options.shared else ():
            for folder in sorted((options.shared / group).glob("*/")):
                checker.check_shared(folder, ["--like-paddle"] if options.like_paddle else [])
        for group in ("valid", "types") if options.cases else ():
            for path in sorted((options.cases / group).glob("*.case")):
                checker.check_case(path)
    print(", ".join(f"{what}: {count}" for what, count in sorted(checker.tally.items())))
    print(f"{len(checker.runs)} runs in Paddle, {checker.faults} faults")
    return 1 if checker.faults or not checker.tally else 0


if __name__ == "__main__":
    sys.exit(main())
