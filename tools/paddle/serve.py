"""Does jobs inside a runtime's environment. The runtime is imported once, and forked for each job.

A job is a line of JSON on standard input, `["module.function", argument, ...]`, and its answer one
on standard output, `[error or null, result]`. This file, outputs.py and the loaders also run on
Python 3.7.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import re
import resource
import signal
import sys
import tempfile
import warnings
from typing import IO, Any, Callable, NoReturn

TIMEOUT_SECONDS = 120


def describe(error: BaseException) -> str:
    """Drops the stack traces that Paddle puts before an error's code, and OpenVINO's own."""
    text = re.sub(r"(Exception from|Check '.*' failed at) src/\S+:\d+:\s*", "", str(error))
    code = re.search(r"\([A-Z][A-Za-z]+\) ", text) or re.search(r"\b[A-Z][A-Za-z]+Error: ", text)
    text = text[code.start() :] if code else f"{type(error).__name__}: {text}"
    return " ".join(text.split())[:400]


def last_words(log: str) -> str:
    """Paddle2ONNX and Lite give the cause first, and mark it. Otherwise it is the log's end."""
    cause = re.search(r"\[ERROR\]|^\[F +\d|^Error: ", log, re.M)
    text = " ".join(log[cause.start() if cause else 0 :].split())
    return text[:400] if cause else text[-200:]


def _work(job: Callable[..., object], arguments: list[Any], reply: IO[str], log: int) -> NoReturn:
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.alarm(TIMEOUT_SECONDS)
        gc.disable()  # A collection would copy every page shared with the parent.
        os.dup2(log, 1)
        os.dup2(log, 2)
        try:
            answer = [None, job(*arguments)]
        except Exception as error:
            answer = [describe(error), None]
        json.dump(answer, reply)
        reply.flush()
        os._exit(0)
    finally:
        os._exit(1)


def in_fork(job: Callable[..., object], arguments: list[Any]) -> str:
    with tempfile.TemporaryFile("w+") as reply, tempfile.TemporaryFile() as log:
        child = os.fork()
        if child == 0:
            _work(job, arguments, reply, log.fileno())
        status = os.waitpid(child, 0)[1]
        if status == 0:
            reply.seek(0)
            return reply.read()
        how = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "exit"
        log.seek(0)
        return json.dumps([f"crash: {how} {last_words(log.read().decode(errors='replace'))}", None])


def main(environment: str) -> None:
    warnings.simplefilter("ignore")
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Runtimes print as they like.
    importlib.import_module("python.pirkit_adapters.loaders").prepare(environment)
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        module, function = name.rsplit(".", 1)
        job = getattr(importlib.import_module(f"tools.paddle.{module}"), function)
        print(in_fork(job, arguments), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
