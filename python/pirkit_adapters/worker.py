"""Answers requests in a forked process, because some inputs crash a runtime.

The runtime is imported once. A worker serves request after request, which is several times faster
than a fork for each.
"""

from __future__ import annotations

import gc
import json
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import IO, NoReturn

from .protocol import Adapter, Message, Unsupported, decode, encode

# A damaged size makes a runtime ask for any amount.
MEMORY_LIMIT = 4 << 30
# What a runtime keeps of each model adds up to that limit, and later models would be blamed.
REQUESTS_PER_WORKER = 100
LAST_WORDS = 400


def describe(error: Exception) -> str:
    """The message, without the stack traces and source paths that Paddle puts around it."""
    text = re.sub(r"^Error occured at: .*\n|^In user code:\s*", "", str(error).strip())
    text = text.rpartition("Error Message Summary:\n----------------------\n")[2]
    text = re.sub(r" ?\(at [^()]*:\d+\)", "", text).strip() or type(error).__name__
    return text.encode(errors="replace").decode()


def respond(adapter: Adapter, message: Message) -> Message:
    try:
        if message["kind"] not in adapter.kinds:
            raise Unsupported(f"it lacks the kind {message['kind']}")
        return {"status": "ok", "outputs": encode(adapter.kinds[message["kind"]](decode(message)))}
    except Unsupported as error:
        return {"status": "unsupported", "message": str(error)}
    except MemoryError:
        return {"status": "crashed", "message": f"{adapter.name} ran out of memory"}
    except Exception as error:
        return {"status": "rejected", "message": describe(error)}


def work(adapter: Adapter, connection: Connection, log: int) -> NoReturn:
    try:
        os.dup2(log, 1)
        os.dup2(log, 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
        while True:
            connection.send(respond(adapter, connection.recv()))
    finally:
        os._exit(1)


class Supervisor:
    def __init__(self, adapter: Adapter, log: IO[bytes]) -> None:
        self.adapter = adapter
        self.log = log
        self.connection: Connection | None = None
        self.pid = 0
        self.requests = 0
        self.folder = ""
        gc.freeze()  # A collection in a worker would copy every page that it shares with us.

    def start(self) -> Connection:
        self.requests = 0
        ours, theirs = Pipe()
        self.folder = tempfile.mkdtemp(prefix="pirkit-adapter-")  # A crash leaves files behind.
        self.pid = os.fork()
        if self.pid == 0:
            ours.close()
            tempfile.tempdir = self.folder
            work(self.adapter, theirs, self.log.fileno())
        theirs.close()
        return ours

    def stop(self) -> str:
        """Returns how the worker ended."""
        if self.connection is None:
            return ""
        self.connection.close()
        self.connection = None
        status = os.waitpid(self.pid, 0)[1]
        shutil.rmtree(self.folder, ignore_errors=True)
        if os.WIFSIGNALED(status):
            return signal.Signals(os.WTERMSIG(status)).name
        return f"exit status {os.WEXITSTATUS(status)}"

    def take_log(self) -> str:
        self.log.seek(0)
        text = self.log.read().decode(errors="replace")
        self.log.seek(0)
        self.log.truncate()
        return text.strip()

    def ask(self, message: Message) -> Message:
        is_fresh = self.connection is None
        reply = self.ask_worker(message)
        # An earlier request may have damaged the worker's memory, and this one must not be blamed.
        return self.ask_worker(message) if reply["status"] == "crashed" and not is_fresh else reply

    def ask_worker(self, message: Message) -> Message:
        if self.connection is None:
            self.connection = self.start()
        try:
            self.connection.send(message)
            reply: Message = self.connection.recv()
            log = self.take_log()
        except (EOFError, OSError):
            death = f"{self.adapter.name} died: {self.stop()}"
            log = self.take_log()
            reply = {"status": "crashed", "message": f"{death}\n{log[-LAST_WORDS:]}".strip()}
        self.requests += 1
        if reply["status"] in self.adapter.spoilt_by or self.requests >= REQUESTS_PER_WORKER:
            self.stop()
        if reply["status"] in ("rejected", "crashed") and self.adapter.lacks:
            lack = re.search(f"(?:{self.adapter.lacks}).*", f"{reply['message']}\n{log}")
            return {"status": "unsupported", "message": lack.group()} if lack else reply
        return reply


def serve(adapter: Adapter, replies: IO[str]) -> NoReturn:
    print(json.dumps(adapter.handshake()), file=replies, flush=True)
    with tempfile.TemporaryFile(buffering=0) as log:
        supervisor = Supervisor(adapter, log)
        for line in sys.stdin.buffer:
            request = json.loads(line)
            reply = {"id": request["id"], **supervisor.ask(request)}
            print(json.dumps(reply), file=replies, flush=True)
        supervisor.stop()
    os._exit(0)  # Unloading a runtime takes longer than many runs.
