"""Paddle's half of compare.py: `print MODEL`, or `time OUT REPETITIONS MODEL...`."""

import importlib.util
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle
from paddle.base import core


def translate(data: bytes) -> Any:
    return paddle.pir.translate_to_pir_with_param_map(core.ProgramDesc(data))[0]


def fastest(work: Callable[[], object], repetitions: int) -> float:
    """Milliseconds of this thread's processor time."""
    times = []
    for _ in range(repetitions):
        start = time.thread_time()
        work()
        times.append((time.thread_time() - start) * 1e3)
    return min(times)


def measure(model: Path, scratch: str, repetitions: int) -> dict[str, float]:
    data = model.read_bytes()
    program = translate(data)
    jobs: dict[str, Callable[[], object]] = {
        "text": lambda: str(translate(data)),
        "write": lambda: core.serialize_pir_program(program, scratch, True, False, True),
        "read": lambda: core.deserialize_pir_program(scratch, paddle.static.Program()),
    }
    if importlib.util.find_spec("pirkit") is not None:
        ours = importlib.import_module("pirkit")
        jobs["python"] = lambda: str(ours.translate_to_pir_with_param_map(data)[0])
    times = {name: fastest(work, repetitions) for name, work in jobs.items()}
    return times | {"ops": program.num_ops()}


def main(command: str, *arguments: str) -> None:
    paddle.enable_static()
    if command == "print":
        print(translate(Path(arguments[0]).read_bytes()))
        return
    out, results = Path(arguments[0]), {}
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    for model in map(Path, arguments[2:]):
        # In a child, so that a refused model leaves no trace on the next.
        part = out.with_suffix(".part")
        part.unlink(missing_ok=True)
        if os.fork() == 0:
            try:
                part.write_text(json.dumps(measure(model, f"{out}.json", int(arguments[1]))))
            finally:
                os._exit(0)
        os.wait()
        if part.exists():
            results[model.parent.name] = json.loads(part.read_text())
    out.write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
