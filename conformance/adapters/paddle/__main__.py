"""Answers the conformance protocol with the installed Paddle.

    pirkit-conformance --impl 'python3 conformance/adapters/paddle'

Each module of kinds/ answers the kind of its name.
"""

import importlib
import json
import os
import pkgutil
import sys
from pathlib import Path

sys.dont_write_bytecode = True
os.environ.setdefault("OMP_NUM_THREADS", "1")


def main() -> None:
    # Paddle prints to standard output, so the protocol moves to a descriptor of its own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    from support import RELEASE, VERSION
    from worker import Supervisor

    folder = Path(__file__).parent / "kinds"
    modules = {
        found.name: importlib.import_module(f"kinds.{found.name}")
        for found in pkgutil.iter_modules([str(folder)])
    }
    kinds = {name: kind for name, kind in modules.items() if getattr(kind, "SUPPORTED", True)}
    hello = {
        "protocol": 1,
        "name": "paddle",
        "version": VERSION,
        "releases": [RELEASE],
        "kinds": list(kinds),
    }

    def send(message: object) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    send(hello)
    supervisor = Supervisor(kinds)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        send({"id": request["id"], **supervisor.ask(request)})
    supervisor.stop()
    os._exit(0)  # Unloading Paddle takes longer than many runs.


main()
