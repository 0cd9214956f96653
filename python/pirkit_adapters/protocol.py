"""What an adapter is made of. docs/protocol.md defines the messages."""

from __future__ import annotations

import base64
import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import IO, Any, Callable, Dict, Union

Message = Dict[str, Any]
Outputs = Dict[str, Union[str, bytes]]


class Unsupported(Exception):
    """The runtime has no way to do what the request asks."""


@dataclass
class Request:
    options: dict[str, str | bool]
    inputs: dict[str, str | bytes]

    def binary(self, name: str) -> bytes:
        value = self.inputs[name]
        return value.encode() if isinstance(value, str) else value


@dataclass
class Adapter:
    name: str
    version: str
    release: str
    # A kind's function raises Unsupported, or lets the runtime's own exception reject the input.
    kinds: dict[str, Callable[[Request], Outputs]]
    formats: Collection[str] = ()
    # A pattern for the words in which the runtime says that it lacks an op, a dtype or an option,
    # whether it then raises or aborts.
    lacks: str = ""
    # The statuses after which the runtime may be half changed, so that it needs a fresh process.
    spoilt_by: Collection[str] = ()

    def handshake(self) -> Message:
        hello: Message = {"protocol": 1, "name": self.name, "version": self.version}
        hello.update(releases=[self.release], kinds=list(self.kinds))
        return {**hello, "formats": list(self.formats)} if self.formats else hello


def decode(message: Message) -> Request:
    inputs = {
        name: value if isinstance(value, str) else base64.b64decode(value["base64"])
        for name, value in message["inputs"].items()
    }
    return Request(message.get("options", {}), inputs)


def encode(outputs: Outputs) -> Message:
    return {
        name: value if isinstance(value, str) else {"base64": base64.b64encode(value).decode()}
        for name, value in outputs.items()
    }


def take_standard_output() -> IO[str]:
    """Runtimes print as they like, so the protocol moves to a descriptor of its own."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    return replies
