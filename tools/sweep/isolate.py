"""Runs a job in a forked process: Paddle is slow to import, and some inputs crash it."""

import gc
import os
import pickle
import re
import resource
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable
from typing import IO, NoReturn, TypeVar

import paddle

T = TypeVar("T")
TIMEOUT_SECONDS = 120

# Paddle's handler spends most of a second on a stack trace for each crash.
paddle.disable_signal_handler()


class JobError(Exception):
    """The job raised an exception or its process died."""


def describe(error: BaseException) -> str:
    """Paddle wraps a message in stack traces; this keeps the part from its error code on."""
    text = re.sub(r"^Error occured at: .*\n", "", str(error).strip())
    code = re.search(r"\([A-Z][A-Za-z]+\) |\b[A-Z][A-Za-z]+Error: ", text)
    return text[code.start() :] if code else f"{type(error).__name__}: {text}"


def _child(job: Callable[[], object], reply: IO[bytes]) -> NoReturn:
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.alarm(TIMEOUT_SECONDS)
        warnings.simplefilter("ignore")
        gc.disable()  # A collection would copy every page shared with the parent.
        silence = os.open(os.devnull, os.O_WRONLY)
        os.dup2(silence, 1)
        os.dup2(silence, 2)
        try:
            result = job()
        except Exception as error:
            result = JobError(describe(error))
        pickle.dump(result, reply)
        reply.flush()
        os._exit(0)
    finally:
        os._exit(1)


def isolated(job: Callable[[], T]) -> T:
    """Returns what `job` returns in a child process, or raises JobError."""
    sys.stdout.flush()
    with tempfile.TemporaryFile() as reply:
        pid = os.fork()
        if pid == 0:
            _child(job, reply)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status != 0:
            how = signal.Signals(-status).name if status < 0 else f"exit status {status}"
            raise JobError("timeout" if status == -signal.SIGALRM else f"crash: {how}")
        reply.seek(0)
        result: T | JobError = pickle.load(reply)
    if isinstance(result, JobError):
        raise result
    return result
