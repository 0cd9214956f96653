"""Measures pirkit beside an installed Paddle, for the tables and plot of docs/results.md."""

import argparse
import itertools
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SHAPES = ("chain", "wide", "parameters", "rewrites", "blocks", "nests")
SIZES = (1_000, 10_000, 100_000, 1_000_000)
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
Row = tuple[str, ...]


def benchmark(args: argparse.Namespace, pattern: str, models: list[Path]) -> dict[str, Any]:
    """The fastest repetition of each benchmark, as for Paddle."""
    options = [f"--benchmark_filter={pattern}", "--benchmark_format=json"]
    options += ["--benchmark_min_time=0.03", f"--benchmark_repetitions={args.repetitions}"]
    # A busy spell of the machine then cannot cover all repetitions of one benchmark.
    options.append("--benchmark_enable_random_interleaving=true")
    output = subprocess.run(
        [args.bin / "pirkit-bench", *options],
        env=os.environ | {"PIRKIT_BENCH_MODELS": ":".join(map(str, models))},
        capture_output=True,
        check=True,
    )
    runs = [r for r in json.loads(output.stdout)["benchmarks"] if r["run_type"] == "iteration"]
    return {run["name"]: run for run in sorted(runs, key=lambda run: -run["cpu_time"])}


def whole_process(command: list[Any], repetitions: int) -> tuple[float, float]:
    """Milliseconds, and MiB at the peak. A child of this process would start at this one's peak."""
    milliseconds = []
    for _ in range(repetitions):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        milliseconds.append((time.perf_counter() - start) * 1e3)
    timed = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
    return min(milliseconds), int(timed.stderr.split()[-1]) / 1024


def versus(work: str, paddle: float, ours: float, unit: str = "ms") -> Row:
    return work, f"{paddle:,.1f} {unit}", f"{ours:,.2f} {unit}", f"{paddle / ours:,.0f}"


def side_by_side(args: argparse.Namespace) -> list[Row]:
    found = sorted([*args.models.glob("*/*.pdmodel"), *args.models.glob("*/__model__")])
    worker = [args.paddle, HERE / "paddle_side.py"]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "times.json"
        subprocess.run([*worker, "time", out, str(args.repetitions), *found], check=True)
        paddle = json.loads(out.read_text())
    accepted = [path for path in found if path.parent.name in paddle]
    ours = benchmark(args, "^(BytesToText/model|json/(read|write)/[^/]*$)", accepted)

    def total(key: str) -> float:
        return float(sum(times[key] for times in paddle.values()))

    def mine(name: str) -> float:
        return float(ours[name]["cpu_time"]) / (1e3 if ours[name]["time_unit"] == "us" else 1)

    def worst(times: dict[str, float]) -> Row:
        large = [name for name in paddle if paddle[name]["ops"] >= 100]
        name = min(large, key=lambda name: paddle[name]["text"] / times[name])
        work = f"The worst of those with 100 ops or more (`{name}`)"
        return versus(work, paddle[name]["text"], times[name])

    alone = {name: mine(f"BytesToText/model/{name}") for name in paddle}
    rows = [
        versus(f"Bytes to text, {len(paddle)} models", total("text"), mine("BytesToText/models")),
        versus("The same, with each model timed alone", total("text"), sum(alone.values())),
        worst(alone),
    ]
    if all("python" in times for times in paddle.values()):
        rows.append(versus("All of them, from Python", total("text"), total("python")))
        rows.append(worst({name: times["python"] for name, times in paddle.items()}))
    for work, key in (("Writing their JSON", "write"), ("Reading their JSON", "read")):
        rows.append(versus(work, total(key), sum(mine(f"json/{key}/{name}") for name in paddle)))

    model = next(path for path in accepted if path.parent.name == args.process)
    theirs = whole_process([*worker, "print", model], args.repetitions)
    process = whole_process([args.bin / "pirkit", "translate", model], 10 * args.repetitions)
    rows.append(versus(f"`{args.process}` as a whole process", theirs[0], process[0]))
    return [*rows, versus("Its peak memory", theirs[1], process[1], "MiB")]


def largest_step(values: list[float]) -> str:
    return f"{max(b / a for a, b in itertools.pairwise(values)):.1f}"


def scaling(args: argparse.Namespace) -> tuple[list[Row], dict[str, list[float]]]:
    runs = benchmark(args, f"^(BytesToText|Translate)/({'|'.join(SHAPES)})/", [])
    rows: list[Row] = []
    curves = {}
    for shape in SHAPES:
        times = curves[shape] = [runs[f"BytesToText/{shape}/{n}"]["cpu_time"] for n in SIZES]
        held = [runs[f"Translate/{shape}/{n}"] for n in SIZES]
        rows.append(
            (
                shape,
                *(f"{value:,.1f}" for value in times),
                largest_step(times),
                largest_step([run["bytes"] for run in held]),
                f"{held[-1]['bytes_per_op']:.0f}",
            )
        )
    return rows, curves


def plot(curves: dict[str, list[float]]) -> str:
    """Time against size, both on logarithmic axes."""

    def x(size: float) -> float:
        return 70 + 140 * math.log10(size / SIZES[0])

    def y(milliseconds: float) -> float:
        return 240 - 55 * math.log10(milliseconds)

    parts = ['<rect width="620" height="340" fill="white"/>']
    for power in range(-1, 5):
        level = y(10**power)
        parts.append(f'<path d="M70 {level}H490" stroke="#ddd"/>')
        parts.append(f'<text x="64" y="{level + 4}" text-anchor="end">{10**power:,} ms</text>')
    parts += [f'<text x="{x(n):.0f}" y="320" text-anchor="middle">{n:,} ops</text>' for n in SIZES]
    for row, (shape, times) in enumerate(curves.items()):
        points = " ".join(f"{x(n):.0f},{y(t):.1f}" for n, t in zip(SIZES, times, strict=True))
        colour = COLOURS[row]
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(f'<text x="520" y="{40 + 20 * row}" fill="{colour}">{shape}</text>')
    frame = 'xmlns="http://www.w3.org/2000/svg" width="620" height="340"'
    return (
        f'<svg {frame} font-family="sans-serif" font-size="12">\n' + "\n".join(parts) + "\n</svg>\n"
    )


def table(heading: Row, rows: list[Row]) -> str:
    rule = ("---", *["---:"] * (len(heading) - 1))
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *rows))


def replace_table(name: str, text: str) -> None:
    page = HERE.parent / "docs/results.md"
    before, _, after = re.split(rf"(?s)(<!-- {name} -->.*<!-- /{name} -->)", page.read_text())
    page.write_text(f"{before}<!-- {name} -->\n{text}<!-- /{name} -->{after}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="has pirkit and pirkit-bench")
    parser.add_argument("--paddle", required=True, metavar="PYTHON", help="has Paddle 3.3")
    parser.add_argument("--models", type=Path, required=True, help="a folder of model folders")
    parser.add_argument("--process", default="resnet50", help="the model to run as a process")
    parser.add_argument("--repetitions", type=int, default=3)
    parser.add_argument("--only", choices=("paddle", "scaling"), help="measure one table")
    parser.add_argument("--write", action="store_true", help="update docs/results.md")
    args = parser.parse_args()

    docs = HERE.parent / "docs"
    tables = {}
    if args.only != "scaling":
        tables["paddle"] = table(("Work", "Paddle", "pirkit", "Ratio"), side_by_side(args))
    if args.only != "paddle":
        rows, curves = scaling(args)
        sizes = [f"{size:,} ops, ms" for size in SIZES]
        tables["scaling"] = table(
            ("Shape", *sizes, "Time step", "Memory step", "Bytes per op"), rows
        )
        if args.write:
            (docs / "scaling.svg").write_text(plot(curves))
    for name, text in tables.items():
        print(text)
        if args.write:
            replace_table(name, text)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compare: {error}")
