"""Times the 13 name-analysis functions beside Paddle's C++ ones, on the same programs.

Run it with Paddle 3.3's Python and PYTHONPATH=python. It prints a table, and
fails if a target is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from ctypes import c_size_t
from pathlib import Path

import paddle
from pirkit_adapters.paddle.probe.graph import build, listed, native

CHAINS = (450, 10_000, 100_000)
BY_NAME = ("GetParameterValueByName", "GetOutputValueByName", "GetValueByNameInPhiKernelProgram")
LOOK_UP_TARGETS = {"resnet50": 100, "100000": 10_000}
REPETITIONS = 3
SECONDS = 0.02
TYPE = "tensor<4xf32>"


def with_output(lines: list[str]) -> str:
    """Ends a program with a shadow output of its last value, which the renamings act on."""
    value, result = lines[-1].split(")")[0].lstrip(" ("), lines[-1].rpartition("-> ")[2]
    output = f'() = "builtin.shadow_output" ({value}) {{output_name:"out"}} : ({result}) -> '
    return "\n".join([*lines, output, "}"])


def chain(ops: int) -> str:
    lines = ["{"]
    for i in range(0, ops, 2):
        name = f'parameter_name:"linear_{i // 2}.w_0"'
        lines.append(f'(%{i}) = "builtin.parameter" () {{{name}}} : () -> {TYPE}')
        operands = f"%{max(i - 1, 0)}, %{i}"
        lines.append(f'(%{i + 1}) = "pd_op.add" ({operands}) {{}} : ({TYPE}, {TYPE}) -> {TYPE}')
    return with_output(lines)


def translated(model: Path) -> str:
    program = paddle.pir.translate_to_pir(paddle.base.core.ProgramDesc(model.read_bytes()))
    return with_output(str(program).strip().split("\n")[:-1])


def time_pirkit(bench: Path, label: str, text: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{label}.pir")
        path.write_text(text)
        options = ["filter=^Names/", "format=json", f"min_time={SECONDS}"]
        options.append(f"repetitions={REPETITIONS}")
        report = subprocess.check_output(
            [bench, *(f"--benchmark_{option}" for option in options)],
            env={**os.environ, "PIRKIT_NAMES_PROGRAMS": str(path)},
        )
    times: dict[str, list[float]] = {}
    for run in json.loads(report)["benchmarks"]:
        if run["run_type"] == "iteration":
            times.setdefault(run["name"].split("/")[1], []).append(run["cpu_time"])
    return {function: min(values) for function, values in times.items()}


def time_paddle(functions: list[str], text: str) -> dict[str, float]:
    """Makes the calls that names_bench.cc makes."""
    program, _ = build(text)
    ops = listed("ops", native("top_block", program))
    first, last = listed("results", ops[0])[0], listed("operands", ops[-1])[0]
    parameters = re.findall(r'"builtin.parameter".*parameter_name:"([^"]*)"', text)
    names = {BY_NAME[0]: (parameters[0], parameters[-1])}
    names |= dict.fromkeys(BY_NAME[1:], ("out", "out"))

    def seconds(function: str, count: int) -> float:
        value = first if function == "GetValueInputName" else last
        pair = names.get(function, ("renamed_0", "renamed_1"))
        return float(native("time_calls", function, program, value, *pair, c_size_t(count)))

    times = {}
    for function in functions:
        count = 2
        while seconds(function, count) < SECONDS:
            count *= 2
        times[function] = min(seconds(function, count) for _ in range(REPETITIONS)) / count * 1e9
    return times


def duration(nanoseconds: float) -> str:
    scale, unit = max(
        (s, u) for s, u in ((1, "ns"), (1e3, "µs"), (1e6, "ms")) if s <= max(nanoseconds, 1)
    )
    return f"{nanoseconds / scale:.3g} {unit}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="the release build of the benchmark program")
    parser.add_argument("--resnet50", type=Path, help="the .pdmodel of ResNet-50")
    arguments = parser.parse_args()
    paddle.enable_static()
    programs = {"resnet50": translated(arguments.resnet50)} if arguments.resnet50 else {}
    programs |= {str(ops): chain(ops) for ops in CHAINS}

    rows: dict[str, list[str]] = {}
    misses = []
    for label, text in programs.items():
        ours = time_pirkit(arguments.bench, label, text)
        for function, theirs in time_paddle(list(ours), text).items():
            ratio = theirs / ours[function]
            shown = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}"
            rows.setdefault(function, []).append(f"{duration(ours[function])}, {shown}x")
            target = LOOK_UP_TARGETS.get(label, 1) if function in BY_NAME else 1
            if ratio < target:
                misses.append(f"{function} on {label} is {ratio:.2f}x Paddle, not {target}x")
    print(f"| Function | {' | '.join(programs)} |\n|---|{'---|' * len(programs)}")
    for function, cells in rows.items():
        print(f"| `{function}` | {' | '.join(cells)} |")
    for miss in misses:
        print(miss, file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
