"""Starts serve.py in the environments of the runtimes, and hands it jobs."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from tools.paddle.environments import python_of

ROOT = Path(__file__).resolve().parents[2]
Item = TypeVar("Item")
Result = TypeVar("Result")


class JobError(Exception):
    """The job raised an exception, or its process died."""


class Worker:
    """It ends when this process does, since its input closes."""

    def __init__(self, environment: str) -> None:
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115 (it lives as long as the worker)
        self.process = subprocess.Popen(
            [python_of(environment), "-Bm", "tools.paddle.serve", environment],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            text=True,
            env=os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": f"{ROOT}:{ROOT}/tools"},
        )

    def call(self, job: str, *arguments: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps([job, *arguments], default=str), file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            self.log.seek(0)
            raise RuntimeError(f"a worker ended in {job}:\n{self.log.read()[-2000:]}")
        error, result = json.loads(line)
        if error is not None:
            raise JobError(error)
        return result


_of_thread = threading.local()


def call(environment: str, job: str, *arguments: object) -> Any:
    """Runs `job`, a function of this package, in a fork of the environment's worker."""
    workers = vars(_of_thread)
    if environment not in workers:
        workers[environment] = Worker(environment)
    return workers[environment].call(job, *arguments)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Each of the `jobs` threads has workers of its own."""
    if jobs == 1:
        yield from map(work, items)  # This thread may have started its workers already.
        return
    with ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(work, items)
