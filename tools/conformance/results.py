"""The stored results of runtimes, from which pirkit-regen derives the built-in profiles."""

from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parents[2] / "conformance/results"


def stored(runtime: str) -> dict[str, str]:
    lines = (FOLDER / f"{runtime}.txt").read_text().splitlines()[1:]
    return {name: verdict for verdict, name in map(str.split, lines)}


def measured(report: dict[str, Any]) -> dict[str, str]:
    return {
        case["name"]: "passed" if case["outcome"] == "passed" else "failed"
        for case in report["cases"]
        if case["kind"] == "run"
    }


def has_profile(runtime: str) -> bool:
    return (FOLDER / f"{runtime}.txt").exists()


def store(runtime: str, report: dict[str, Any]) -> None:
    """The cases that the report lacks keep their results."""
    results = sorted((stored(runtime) | measured(report)).items())
    lines = [report["implementation"], *(f"{verdict} {name}" for name, verdict in results)]
    (FOLDER / f"{runtime}.txt").write_text("\n".join(lines) + "\n")


def disagreements(runtime: str, report: dict[str, Any]) -> list[str]:
    known = stored(runtime)
    return [
        f"{name} {verdict} in {runtime}, unlike in {FOLDER / runtime}.txt"
        for name, verdict in measured(report).items()
        if known.get(name) != verdict
    ]
