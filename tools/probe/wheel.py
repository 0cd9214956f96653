"""Asks the Paddle of this interpreter how it defines its ops and maps legacy names to them.

Python sees neither table, but the wheel exports the C++ functions that return them. They are called
through ctypes, and their results read by the layout of libstdc++ on x86-64.
"""

import ctypes
import re
import struct
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

STRING, VECTOR, HASH_TABLE = 32, 24, 56
UNNAMED = "value"


def word(address: int) -> int:
    return int(struct.unpack("Q", ctypes.string_at(address, 8))[0])


def flag(address: int) -> bool:
    return ctypes.string_at(address, 1) != b"\0"


def string(address: int) -> str:
    return ctypes.string_at(word(address), word(address + 8)).decode()


def vector(address: int, item_size: int) -> range:
    return range(word(address), word(address + 8), item_size)


def string_pairs(address: int) -> dict[str, str]:
    return {string(at): string(at + STRING) for at in vector(address, 2 * STRING)}


def nodes(address: int) -> Iterator[int]:
    node = word(address + 16)
    while node:
        yield node + 8
        node = word(node)


def table(address: int, read_value: Callable[[int], Any]) -> dict[str, Any]:
    return {string(entry): read_value(entry + STRING) for entry in nodes(address)}


class Wheel:
    """The library and headers of the installed package."""

    def __init__(self) -> None:
        import paddle

        self.version: str = paddle.__version__
        self.root = Path(paddle.__file__).parent
        path = self.root / "base" / "libpaddle.so"
        self.library = ctypes.CDLL(str(path))
        listing = subprocess.check_output(["nm", "-D", "--defined-only", str(path)], text=True)
        self.symbols = [line.split()[-1] for line in listing.splitlines()]

    def call(self, symbol: str) -> tuple[Any, int]:
        """Runs a constructor or a function, and gives the object that it made and its size."""
        size = 4096
        memory = ctypes.create_string_buffer(b"\xaa" * size, size)
        function = self.library[symbol]
        function.argtypes = [ctypes.c_void_p]
        function(memory)
        return memory, (len(memory.raw.rstrip(b"\xaa")) + 7) // 8 * 8

    def classes(self) -> dict[str, str]:
        """The declaration of each op class. Paddle 2 ships none."""
        found = {}
        for header in (self.root / "include/paddle/fluid/pir/dialect/operator/ir").glob("*_op.h"):
            for body in re.split(r"\nclass\s+(?:\w+_API\s+)?", header.read_text())[1:]:
                if '"pd_op.' in body:
                    found[re.split(r"\W", body, maxsplit=1)[0]] = body
        return found

    def ops(self) -> dict[str, Any]:
        classes = self.classes()
        ops = {}
        for symbol in self.symbols:
            match = re.fullmatch(r"_ZN6paddle7dialect\d+(\w+Op)9GetOpInfoB5cxx11Ev", symbol)
            if match:
                body = classes.get(match[1], "")
                declared = re.search(r'"pd_op\.(\w+)"', body)
                name = declared[1] if declared else snake_case(match[1][:-2])
                ops[name] = self.op(symbol, body)
        return ops

    def op(self, symbol: str, declaration: str) -> dict[str, Any]:
        # A tuple lies in reverse, so its three leading vectors end the object.
        memory, size = self.call(symbol)
        end = ctypes.addressof(memory) + size
        # The facts for the runtime follow the op's name. Two strings and four lists precede these.
        pairs = ctypes.addressof(memory) + 3 * STRING + 4 * VECTOR
        return {
            "operands": [
                {
                    "name": string(at) or UNNAMED,
                    "type": string(at + STRING),
                    "optional": flag(at + 2 * STRING),
                    "mutable": flag(at + 2 * STRING + 2),
                }
                for at in vector(end - VECTOR, 2 * STRING + 8)
            ],
            "attributes": [
                {"name": string(at), "type": string(at + STRING)}
                for at in vector(end - 2 * VECTOR, 3 * STRING)
            ],
            "results": [
                {"name": string(at) or UNNAMED, "type": string(at + STRING)}
                for at in vector(end - 3 * VECTOR, 2 * STRING + 8)
            ],
            "defaults": default_arguments(declaration),
            "inplace": string_pairs(pairs),
            "view": string_pairs(pairs + VECTOR),
            "side_effect": "SideEffectTrait" in declaration.split("{")[0],
        }

    def names(self) -> dict[str, Any]:
        """The translator's tables, keyed by legacy type."""
        memory, _ = self.call("_ZN6paddle10translator16OpNameNormalizerC1Ev")
        start = ctypes.addressof(memory)

        def slots(address: int) -> list[str]:
            return [string(at) for at in vector(address, STRING)]

        return {
            "ops": table(start, string),
            "arguments": table(start + HASH_TABLE, lambda at: table(at, string)),
            "tensors": table(start + 2 * HASH_TABLE, lambda at: table(at, slots)),
        }


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[^_])([A-Z])", r"_\1", name).lower()


def default_arguments(declaration: str) -> dict[str, str]:
    """The C++ default of each parameter of an op's `Build` functions."""
    defaults = {}
    for parameters in re.findall(r"void Build\((.*)\);", declaration):
        for name, value in re.findall(r'(\w+)=(\{[^}]*\}|"[^"]*"|[^,]+)', parameters):
            defaults[name] = value.strip()
    return defaults


def legacy_ops() -> dict[str, Any]:
    """The slots and attributes of each legacy op. Gradient ops declare none."""
    from paddle.base import core, framework

    ops: dict[str, Any] = {name: None for name in core.get_all_op_names()}
    for proto in framework.get_all_op_protos():
        defaults = core.get_op_attrs_default_value(proto.type.encode())
        ops[proto.type] = {
            "inputs": [slot.name for slot in proto.inputs],
            "outputs": [slot.name for slot in proto.outputs],
            "attributes": {attribute.name: attribute.type for attribute in proto.attrs},
            "defaults": {
                name: value if isinstance(value, bool | int | float | str | list) else None
                for name, value in defaults.items()
            },
        }
    return ops


def facts() -> dict[str, Any]:
    wheel = Wheel()
    return {
        "release": ".".join(wheel.version.split(".")[:2]),
        "ops": wheel.ops(),
        "names": wheel.names(),
        "legacy": legacy_ops(),
    }
