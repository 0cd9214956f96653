"""A program inside Paddle, built op by op from plain 3.x text, since Paddle 3 has no parser.

It keeps what name analysis can see: ops, edges, regions, arguments and string attributes. The text
has one op a line, as Paddle prints it.
"""

import re
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_double, c_size_t, c_void_p
from typing import Any

from . import load

Handle = int | None
Sink = CFUNCTYPE(None, c_char_p, c_void_p)

RESULT_TYPES = {"call": c_bool, "is_marked": c_bool, "time_calls": c_double}
REGIONS = {"pd_op.if": 2, "pd_op.while": 1}
OP = re.compile(r'\(([^)]*)\) = "([^"]*)" ?\(([^)]*)\)(.*)')
VALUE = re.compile(r"%[^\s,{]+|<<NULL VALUE>>")
ATTRIBUTE = re.compile(r'[{,](\w+):(?:"([^"]*)")?')
KERNEL = re.compile(r".*\((\w+_kernel)\)")


def native(function: str, *arguments: Any) -> Any:
    """Calls the probe. A string goes as text, and a number or None as a pointer."""
    target = getattr(load("names"), function)
    target.restype = RESULT_TYPES.get(function, c_void_p)

    def convert(item: Any) -> Any:
        if isinstance(item, str):
            return item.encode()
        return c_void_p(item) if item is None or isinstance(item, int) else item

    return target(*map(convert, arguments))


def collect(function: str, *arguments: Any) -> tuple[Any, list[tuple[str | None, Handle]]]:
    """Calls a function that takes a sink, and returns its result and what it emitted."""
    items: list[tuple[str | None, Handle]] = []
    sink = Sink(
        lambda name, handle: items.append((name if name is None else name.decode(), handle))
    )
    return native(function, *arguments, sink), items


def listed(what: str, owner: Handle) -> list[Handle]:
    return [handle for _, handle in collect(f"list_{what}", owner)[1]]


def append_op(block: Handle, line: str, values: dict[str, Handle]) -> Handle:
    parts = OP.fullmatch(line)
    if parts is None:
        raise NotImplementedError(f"cannot read the line {line!r}")
    results, name, operands = VALUE.findall(parts[1]), parts[2], VALUE.findall(parts[3])
    if kernel := KERNEL.fullmatch(name):
        name = f"pd_kernel.{kernel[1]}"
    handles = (c_void_p * len(operands))(*(values[operand] for operand in operands))
    counts = map(c_size_t, (len(operands), len(results), REGIONS.get(name, 0)))
    op: Handle = native("append_op", block, name, handles, *counts)
    if op is None:
        raise NotImplementedError(f"Paddle has no op {name}")
    for attribute in ATTRIBUTE.finditer(parts[4]):
        if attribute[2] is None:
            native("set_other", op, attribute[1])
        else:
            setter = "set_tensor_name" if name == "builtin.constant" else "set_string"
            native(setter, op, attribute[1], attribute[2])
    values.update(zip(results, listed("results", op), strict=True))
    return op


def build(text: str) -> tuple[Handle, dict[str, Handle]]:
    """The program, and its values by the names that the text gives them."""
    program: Handle = native("new_program")
    values: dict[str, Handle] = {"<<NULL VALUE>>": None}
    blocks = [native("top_block", program)]  # The last is being filled.
    for line in filter(None, map(str.strip, text.strip().split("\n")[1:])):
        if line.startswith("}"):
            blocks.pop()
        elif line.startswith(("^", "%")):
            for name in VALUE.findall(line):
                keyword = name.removeprefix("%kwarg_")
                values[name] = (
                    native("add_arg", blocks[-1])
                    if keyword == name
                    else native("add_kwarg", blocks[-1], keyword)
                )
        else:
            blocks += reversed(listed("blocks", append_op(blocks[-1], line, values)))
    return program, values
