"""Times the interpreter beside Paddle's predictor, for the table of docs/results.md."""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from compare import HERE, Row, replace_table, table


@dataclass
class Times:
    """Milliseconds for a whole command, and for one more run in its process."""

    command: float
    run: float


def paddle_times(args: argparse.Namespace, model: Path) -> Times | None:
    """Nothing if the predictor fails. The command ends, in Paddle's favour, with its first run."""
    command = [args.paddle, HERE / "predictor_side.py", model, str(args.threads)]
    environment = os.environ | {"OMP_NUM_THREADS": str(args.threads)}
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
    ) as process:
        lines = process.stdout or sys.exit("run: Paddle has no output")
        has_run = "ran\n" in lines
        whole = (time.perf_counter() - start) * 1e3
        fastest = lines.readline()
        process.kill()
    return Times(whole, float(fastest)) if has_run and fastest else None


def pirkit_times(args: argparse.Namespace, model: Path) -> Times:
    command = [args.bin / "pirkit", "run", model, "--feeds", model.with_name("feeds.npz")]
    start = time.perf_counter()
    subprocess.run([*command, f"--threads={args.threads}"], stdout=subprocess.DEVNULL, check=True)
    whole = (time.perf_counter() - start) * 1e3
    options = ["--benchmark_filter=^Run/", "--benchmark_format=json"]
    options += ["--benchmark_min_time=0.02", "--benchmark_repetitions=2"]
    settings = {"PIRKIT_BENCH_RUNS": str(model), "PIRKIT_BENCH_THREADS": str(args.threads)}
    output = subprocess.check_output(
        [args.bin / "pirkit-bench", *options], env=os.environ | settings
    )
    runs = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
    return Times(whole, min(run["real_time"] for run in runs))


def row(name: str, paddle: Times, ours: Times) -> Row:
    run = f"{paddle.run:,.2f}", f"{ours.run:,.2f}", f"{ours.run / paddle.run:.2f}"
    command = f"{paddle.command:,.0f}", f"{ours.command:,.0f}"
    return name, *run, *command, f"{paddle.command / ours.command:.1f}"


def mean(times: list[Times]) -> Times:
    return Times(geometric_mean(t.command for t in times), geometric_mean(t.run for t in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="has pirkit and pirkit-bench")
    parser.add_argument("--paddle", required=True, metavar="PYTHON", help="has Paddle 3.3")
    parser.add_argument("--threads", type=int, default=1, help="for both sides")
    parser.add_argument("--write", action="store_true", help="update docs/results.md")
    parser.add_argument("folders", type=Path, nargs="+", help="each with a model and feeds.npz")
    args = parser.parse_args()

    paddle, ours = {}, {}
    for folder in args.folders:
        models = [*folder.glob("model.json"), *folder.glob("model.pdmodel")]
        if not models:
            sys.exit(f"run: {folder} has no model.json or model.pdmodel")
        if times := paddle_times(args, models[0]):
            paddle[folder.name], ours[folder.name] = times, pirkit_times(args, models[0])
            print(*row(folder.name, times, ours[folder.name]), file=sys.stderr)
        else:
            print(f"{folder.name} is left out: the predictor fails on it", file=sys.stderr)
    if not paddle:
        sys.exit("run: the predictor ran no model")

    rows = [row(f"`{name}`", paddle[name], ours[name]) for name in paddle]
    title = f"Geometric mean of {len(rows)}"
    rows.append(row(title, mean(list(paddle.values())), mean(list(ours.values()))))
    in_process = "Paddle's run, ms", "pirkit's run, ms", "Times as long"
    whole = "Paddle's command, ms", "pirkit's command, ms", "Times as fast"
    text = table(("Model", *in_process, *whole), rows)
    print(text)
    if args.write:
        replace_table("run", text)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"run: {error}")
