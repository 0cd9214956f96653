"""Answers requests in a forked process, because some inputs crash Paddle.

A worker serves request after request, which is several times faster than a fork for each. It is
replaced after anything but a success, since an exception may leave Paddle half changed.
"""

import base64
import gc
import os
import re
import resource
import signal
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any, NoReturn

from support import Request, Unsupported

Message = dict[str, Any]

# A damaged size makes Paddle ask for any amount.
MEMORY_LIMIT = 4 << 30


def describe(error: Exception) -> str:
    """Paddle's message, without the stack traces and source paths around it."""
    text = re.sub(r"^Error occured at: .*\n", "", str(error).strip())
    text = text.rpartition("Error Message Summary:\n----------------------\n")[2]
    text = re.sub(r" ?\(at [^()]*:\d+\)", "", text).strip() or type(error).__name__
    return text.encode(errors="replace").decode()


def respond(kind: ModuleType, message: Message) -> Message:
    inputs = {
        name: value if isinstance(value, str) else base64.b64decode(value["base64"])
        for name, value in message["inputs"].items()
    }
    try:
        outputs = kind.answer(Request(message["options"], inputs))
    except Unsupported as error:
        return {"status": "unsupported", "message": str(error)}
    except MemoryError:
        return {"status": "crashed", "message": "Paddle ran out of memory"}
    except Exception as error:
        return {"status": "rejected", "message": describe(error)}
    encoded = {
        name: value if isinstance(value, str) else {"base64": base64.b64encode(value).decode()}
        for name, value in outputs.items()
    }
    return {"status": "ok", "outputs": encoded}


def work(kinds: dict[str, ModuleType], connection: Connection) -> NoReturn:
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
        while True:
            message = connection.recv()
            connection.send(respond(kinds[message["kind"]], message))
    finally:
        os._exit(1)


class Supervisor:
    def __init__(self, kinds: dict[str, ModuleType]) -> None:
        self.kinds = kinds
        self.connection: Connection | None = None
        self.pid = 0
        gc.freeze()  # A collection in a worker would copy every page that it shares with us.

    def start(self) -> Connection:
        ours, theirs = Pipe()
        self.pid = os.fork()
        if self.pid == 0:
            ours.close()
            work(self.kinds, theirs)
        theirs.close()
        return ours

    def stop(self) -> int:
        """Returns the worker's exit code, which is negative for a signal."""
        if self.connection is None:
            return 0
        self.connection.close()
        self.connection = None
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def ask(self, message: Message) -> Message:
        if self.connection is None:
            self.connection = self.start()
        try:
            self.connection.send(message)
            reply: Message = self.connection.recv()
        except (EOFError, OSError):
            code = self.stop()
            how = signal.Signals(-code).name if code < 0 else f"exit status {code}"
            return {"status": "crashed", "message": f"Paddle died: {how}"}
        isolated = getattr(self.kinds[message["kind"]], "ISOLATED", False)
        if reply["status"] != "unsupported" and (isolated or reply["status"] != "ok"):
            self.stop()
        return reply
