"""Grades every known implementation, and brings up to date what records the results.

Those are the origins of the cases, conformance/known_failures/, conformance/results/ with the
profiles made from it, docs/ops/support.tsv with the pages made from it, and the tables in
docs/results.md. The scoreboard and each implementation's report go to the folder of --reports.
A runtime is installed when it is first needed.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.conformance import results
from tools.paddle import environments

ROOT = Path(__file__).resolve().parents[2]
Report = dict[str, Any]

VERDICTS = {
    "Right": ["passed"],
    "Wrong": ["wrong output", "wrongly accepted"],
    "Refused": ["wrongly rejected"],
    "Crashed": ["crashed", "timed out"],
    "Unsupported": ["unsupported"],
}
SHARED_FAULT = "so this says nothing of this runtime."
OWN_FAULT = "pirkit's conversion"  # A reason that starts so is not held against the runtime.


@dataclass(frozen=True)
class Entrant:
    name: str  # Also that of its list of known failures.
    adapter: str
    environment: str
    control: "Entrant | None" = None  # For another runtime, the Paddle that gets the same files.

    def command(self) -> str:
        python = environments.python_of(self.environment)
        return shlex.join([str(python), str(ROOT / "python/pirkit_adapters"), self.adapter])

    def known_failures(self) -> Path:
        return ROOT / f"conformance/known_failures/{self.name}.txt"


RELEASES = environments.RELEASES[::-1]
PADDLES = [Entrant(f"paddle-{release}", "paddle", release) for release in RELEASES]
PADDLE_30, LEGACY_PADDLE = PADDLES[-2:]
ENTRANTS = [
    *PADDLES,
    *(Entrant(f"paddle-predictor-{release}", "paddle-predictor", release) for release in RELEASES),
    *(Entrant(name, name, name, LEGACY_PADDLE) for name in ("openvino", "lite")),
    Entrant("paddle2onnx", "paddle2onnx", "paddle2onnx", PADDLE_30),
    Entrant("paddle2onnx-1", "paddle2onnx", "paddle2onnx-1", LEGACY_PADDLE),
    Entrant("netron", "netron", "netron"),
]


def has_failed(case: Report) -> bool:
    return case["outcome"] not in ("passed", "unsupported")


def as_filters(globs: list[str]) -> list[str]:
    return [word for glob in globs for word in ("--filter", glob)]


class Grader:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.folder: Path = options.reports
        self.folder.mkdir(parents=True, exist_ok=True)

    def tool(self, name: str, *arguments: str | Path) -> str:
        """Status 1 is left to the caller, who reads the report."""
        command = [self.options.bin / name, *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if done.returncode not in (0, 1):
            sys.exit(f"{name} ended with status {done.returncode}")
        return done.stdout

    def read(self, name: str) -> Report:
        path = self.folder / f"{name}.json"
        if not path.exists():
            sys.exit(f"{name} has no report in {self.folder}")
        report: Report = json.loads(path.read_text())
        return report

    def run_suite(self, name: str, *arguments: str | Path) -> Report:
        path = self.folder / f"{name}.json"
        path.unlink(missing_ok=True)
        summary = self.tool(
            "pirkit-conformance", ROOT / "golden", "-j1", "--json", path, *arguments
        )
        scores = re.findall(r"(?m)^.*: \d+ of \d+ passed.*\n", summary)
        print(summary if self.options.check else "".join(scores), end="", flush=True)
        return self.read(name)

    def grade(self, entrant: Entrant) -> Report:
        only_runs = entrant.adapter not in ("paddle", "netron")
        globs = self.options.filter or (["run"] if only_runs else [])
        arguments = ["--impl", entrant.command(), *as_filters(globs)]
        arguments += ["--known-failures", str(entrant.known_failures())]
        if self.options.check:
            return self.run_suite(entrant.name, *arguments)
        if entrant.control:
            self.list_shared_faults(entrant, entrant.control)
        return self.run_suite(entrant.name, *arguments, "--update")

    def list_shared_faults(self, entrant: Entrant, control: Entrant) -> None:
        """The export may be to blame for these. --update then drops those that do not fail."""
        names = {c["name"] for c in self.read(control.name)["cases"] if has_failed(c)}
        path = entrant.known_failures()
        groups = path.read_text().split("\n\n") if path.exists() else []
        if self.options.filter:
            listed = "\n".join(group for group in groups if SHARED_FAULT in group).splitlines()
            names |= {line for line in listed if line and not line.startswith("==")}
        lines = "\n\n".join(group for group in groups if SHARED_FAULT not in group).splitlines()
        kept = [line for line in lines if line not in names]
        file = ".pdmodel" if control == LEGACY_PADDLE else "JSON"
        reason = f"Paddle {control.environment} fails on the same {file}, {SHARED_FAULT}"
        path.write_text("\n".join([*kept, "", f"== {reason}", *sorted(names), ""]))

    def mend_origins(self, entrant: Entrant, report: Report) -> None:
        """Asks again only where the report and an origin disagree."""

        def is_stale(case: Report) -> bool:
            confirms = case["outcome"] == "passed" and not case["derived"]
            if report["implementation"] in case["origin"].split(", "):
                return not confirms
            # One release is enough for a value case; the scoreboard shows the others.
            if case["kind"] == "run":
                return confirms and case["origin"] == "pirkit" and entrant == PADDLES[0]
            return confirms and case["origin"] != "correction"

        if names := [case["name"] for case in report["cases"] if is_stale(case)]:
            arguments = ["-j1", "--impl", entrant.command(), *as_filters(names)]
            print(self.tool("pirkit-regen", ROOT / "golden", *arguments), end="")

    def merge(self, reports: list[Report], *arguments: str | Path) -> str:
        words: list[str | Path] = []
        for index, report in enumerate(reports):
            words += ["--merge", self.folder / f"column-{index}.json"]
            Path(words[-1]).write_text(json.dumps(report))
        matrix = self.tool("pirkit-conformance", *words, *arguments)
        for file in words[1::2]:
            Path(file).unlink()
        return matrix

    def publish(self, entrants: list[Entrant]) -> None:
        own = self.run_suite("pirkit", *as_filters(self.options.filter))
        reports = [without_our_faults(self.read(entrant.name)) for entrant in entrants]
        self.merge([own, *reports], "--html", self.folder / "scoreboard.html")
        print(f"The scoreboard is {self.folder / 'scoreboard.html'}")
        if entrants != ENTRANTS or self.options.filter or self.options.check:
            return
        manual = ROOT / "docs/results.md"
        replace_table(manual, "matrix", self.merge([own, *reports[: len(PADDLES)]]))
        replace_table(manual, "scoreboard", summary_table(reports))
        (ROOT / "docs/ops/support.tsv").write_text(support_table(reports))


def without_our_faults(report: Report) -> Report:
    for case in report["cases"]:
        if case["known"].endswith(SHARED_FAULT) or case["known"].startswith(OWN_FAULT):
            case.update(outcome="unsupported", detail=case["known"], known="")
    return report


def value_cases(report: Report) -> list[Report]:
    return [case for case in report["cases"] if case["name"].startswith("run/")]


def summary_table(reports: list[Report]) -> str:
    rows = [["Implementation", *VERDICTS, "Ops always right"], ["---"] + ["--:"] * 6]
    for report in reports:
        cases = value_cases(report)
        counts = Counter(case["outcome"] for case in cases)
        cells = [sum(counts[outcome] for outcome in group) for group in VERDICTS.values()]
        flawless = sum(right == tried for right, tried in scores_by_op(report).values())
        rows.append([report["implementation"], *map(str, cells), str(flawless)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def scores_by_op(report: Report) -> dict[str, list[int]]:
    """For each op with its in-place form: the cases that are right, and those that are tried."""
    scores: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for case in value_cases(report):
        if case["outcome"] != "unsupported" and len(case["ops"]) == 1:
            score = scores[case["ops"][0].removeprefix("pd_op.").removesuffix("_")]
            score[0] += case["outcome"] == "passed"
            score[1] += 1
    return scores


def support_table(reports: list[Report]) -> str:
    runners = [r for r, e in zip(reports, ENTRANTS, strict=True) if e in PADDLES or e.control]
    columns = [scores_by_op(report) for report in runners]
    rows = [["op", *(report["implementation"] for report in runners)]]
    for op in sorted({op for column in columns for op in column}):
        rows.append([op, *("{}/{}".format(*c[op]) if op in c else "-" for c in columns)])
    return "".join("\t".join(row) + "\n" for row in rows)


def replace_table(page: Path, mark: str, table: str) -> None:
    before, start, rest = page.read_text().partition(f"<!-- {mark} -->\n")
    page.write_text(before + start + table + rest[rest.index(f"<!-- end of {mark} -->") :])


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/conformance/refresh", description=__doc__)
    names = [entrant.name for entrant in ENTRANTS]
    add = parser.add_argument
    add("--only", action="append", choices=names, metavar="NAME", help=", ".join(names))
    add("--filter", action="append", default=[], metavar="GLOB", help="only these cases")
    add("--check", action="store_true", help="change nothing; fail unless the lists are exact")
    add("--jobs", type=int, default=2, help="implementations at once")
    add("--bin", type=Path, default=ROOT / "build/release/bin", help="pirkit's programs")
    add("--reports", type=Path, default=ROOT / "build/conformance-reports")
    options = parser.parse_args()
    entrants = [entrant for entrant in ENTRANTS if entrant.name in (options.only or names)]
    if not options.check:
        needed = {*entrants, *(entrant.control for entrant in entrants)}
        entrants = [entrant for entrant in ENTRANTS if entrant in needed]

    grader = Grader(options)
    # The second batch needs the reports of its controls.
    batches = [[e for e in entrants if bool(e.control) == is_late] for is_late in (False, True)]
    with ThreadPoolExecutor(max(options.jobs, 1)) as pool:
        reports = [report for batch in batches for report in pool.map(grader.grade, batch)]
    for entrant in entrants:
        if entrant in PADDLES and not options.check:
            grader.mend_origins(entrant, grader.read(entrant.name))
    profiled = [(e.name, grader.read(e.name)) for e in entrants if results.has_profile(e.name)]
    stale = []
    for name, report in profiled:
        if options.check:
            stale += results.disagreements(name, report)
        else:
            results.store(name, report)
    print(*stale, sep="\n", end="\n" if stale else "")
    grader.publish(entrants)
    if not options.check:
        print(grader.tool("pirkit-regen", ROOT / "golden").splitlines()[-1])

    unexplained = [e for e in entrants if "== Not explained yet" in e.known_failures().read_text()]
    for entrant in unexplained:
        print(f"{entrant.known_failures()}: give each group 'Not explained yet' its reason")
    has_surprise = options.check and not all(report["succeeded"] for report in reports)
    return int(has_surprise or bool(unexplained) or bool(stale))


if __name__ == "__main__":
    sys.exit(main())
