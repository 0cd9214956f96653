"""Checks the verifier against Paddle 3, which runs each op in question by itself.

A warning about a result is borne out if the op runs and gives another type than the declared one.
A warning about operands is borne out if Paddle refuses to run the op.
"""

import json
import re
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tools.paddle.command import Pirkit
from tools.paddle.environments import NEWEST
from tools.paddle.routes import Result, Runtime, Verdict
from tools.paddle.workers import ROOT, JobError, call

OP = re.compile(r'\s*\((.*?)\) = "(\S+)" \((.*?)\) \{.*\} : \((.*)\) ->(.*)')
RESULT_RULES = {"V301", "V302", "V303"}
# No run shows these: an op without a spec, and the length of a vector, which Paddle takes on trust.
UNCHECKED = {"V401", "V304"}
NEED_A_GPU = {"valid/recv_v2"}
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


@cache
def _run(pirkit: Pirkit, text: str, result: int) -> list[str] | str:
    """How a result of the last op differs from its declared type, or why Paddle refuses to run."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "op.json")
        written = pirkit.run("convert", "-", "-o", model, given=text)
        if written.returncode != 0:
            raise RuntimeError(written.stderr)  # Not a refusal, which would bear a warning out.
        try:
            conflicts: list[str] = call(NEWEST, "observing.wrong_result", model, result)
        except JobError as error:
            return str(error)
    return conflicts


def _result(name: str, source: str, holds: bool, detail: str = "") -> Result:
    verdict = Verdict.RIGHT if holds else Verdict.BROKEN
    return Result(name, source, Runtime(NEWEST, "executor"), verdict, detail)


def _of_text(pirkit: Pirkit, name: str, text: str) -> list[Result]:
    """Verifies a program, which must have no error, and puts each warning to Paddle."""
    report = json.loads(pirkit.run("verify", "-", "--json", given=text).stdout)
    findings = report["files"][0]["diagnostics"]
    if errors := [finding["message"] for finding in findings if finding["severity"] == "error"]:
        return [_result(name, "no error", False, "\n".join(errors))]
    results = [_result(name, "no error", True)]
    lines = [int(finding["location"].partition(":")[0] or 0) for finding in findings]
    for finding, number in zip(findings, lines, strict=True):
        rule, message = finding["rule"], finding["message"]
        if rule in UNCHECKED:
            continue
        program, op = cut_out(text.splitlines(), number, set(lines))
        result = re.search(r"result (\d+) is declared", message)
        outcome = _run(pirkit, program, int(result[1]) if result else 0)
        if isinstance(outcome, str):
            # Paddle checks a vector's type on loading.
            holds = rule not in RESULT_RULES or op.name.startswith("builtin.")
        else:
            holds = bool(result and outcome)
        results.append(_result(name, rule, holds, f"{message}\nPaddle: {outcome or 'as declared'}"))
    return results


def of_folder(pirkit: Pirkit, folder: Path, flags: list[str]) -> list[Result]:
    printed = pirkit.run("print", folder, "--exact", "--keep-unknown", *flags)
    if printed.returncode == 0:
        return _of_text(pirkit, folder.name, printed.stdout)
    is_excused = "--like-paddle" in flags
    return [] if is_excused else [_result(folder.name, "no error", False, printed.stderr)]


def case_names() -> list[str]:
    paths = [
        sorted((ROOT / "golden/verify" / group).glob("*.case")) for group in ("valid", "types")
    ]
    names = [f"{path.parent.name}/{path.stem}" for group in paths for path in group]
    return [name for name in names if name not in NEED_A_GPU]


def of_case(pirkit: Pirkit, name: str) -> list[Result]:
    """A valid case's last op must run with its declared types."""
    case = (ROOT / "golden/verify" / f"{name}.case").read_text()
    head, _, rest = case.partition("--- input program\n")
    text, _, verdict = rest.partition("\n--- ")
    # An op with a region cannot be cut out.
    if "options: strict" not in head or " {\n" in text:
        return []
    if verdict.startswith("error"):
        return _of_text(pirkit, name, text)
    outcome = _run(pirkit, text, 0)
    return [_result(name, "valid", outcome == [], str(outcome))]
