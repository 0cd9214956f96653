"""Small recipes for inputs that are very deep, very wide, or far larger once they are expanded."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

Inputs = dict[str, Callable[[], bytes]]


def varint(value: int) -> bytes:
    value &= 2**64 - 1
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def var(name: str, rank: int = 1) -> bytes:
    tensor = field(1, 5) + field(2, 1) * rank
    return field(3, field(1, name) + field(2, field(1, 7) + field(3, field(1, tensor))))


def attr(name: str, kind: int, value: bytes) -> bytes:
    return field(4, field(1, name) + field(2, kind) + value)


def op(
    kind: str, inputs: dict[str, list[str]], outputs: dict[str, list[str]], *attrs: bytes
) -> bytes:
    slots = b"".join(
        field(side, field(1, slot) + b"".join(field(2, name) for name in names))
        for side, given in ((1, inputs), (2, outputs))
        for slot, names in given.items()
    )
    return field(4, slots + field(3, kind) + b"".join(attrs))


def block(index: int, parent: int, body: bytes = b"", forward: int = -1) -> bytes:
    return field(1, field(1, index) + field(2, parent) + body + field(5, forward))


def legacy_inputs(n: int) -> Inputs:
    names = [f"v{i}" for i in range(n)]
    slots = {name: [name] for name in names}
    relu = op("relu", {"X": ["x"]}, {"Out": ["x"]})

    def top(body: bytes, rank: int = 1) -> bytes:
        return block(0, -1, var("x", rank) + body)

    def declared() -> bytes:
        return b"".join(map(var, names))

    def owner(kind: str, index: int, outputs: list[str]) -> bytes:
        inputs = {"Condition" if kind == "while" else "Cond": ["x"]}
        return op(kind, inputs, {"Out": outputs}, attr("sub_block", 8, field(12, index)))

    def nest(kind: str, depth: int, parent: Callable[[int], int], core: bytes = b"") -> bytes:
        inner = (block(i, parent(i), owner(kind, i + 1, ["x"])) for i in range(1, depth))
        return top(owner(kind, 1, ["x"])) + b"".join(inner) + block(depth, parent(depth), core)

    def forward_chains() -> bytes:
        inner = (block(i, i - 1, owner("while", i + 1, []), 190) for i in range(1, 190))
        return top(owner("while", 1, [])) + b"".join(inner) + block(190, 189, relu * n, 190)

    def ints(name: str) -> bytes:
        return attr(name, 3, field(6, 1) * n)

    axis = attr("axis", 0, field(3, 0))
    return {
        "deep loops": lambda: nest("while", n, lambda i: i - 1),
        "deep branches with one parent": lambda: nest("conditional_block", n, lambda _: 0),
        "deep unknown ops": lambda: nest("unknown", n, lambda _: 0),
        "deep groups": lambda: top(b"") + b"\x7b" * n + b"\x7c" * n,
        "many ops at depth": lambda: nest("while", 190, lambda i: i - 1, relu * n),
        "long forward chains": forward_chains,
        "many blocks": lambda: (
            top(b"".join(owner("conditional_block", i, ["x"]) for i in range(1, n)))
            + b"".join(block(i, 0, relu) for i in range(1, n))
        ),
        "high rank": lambda: top(relu * n, rank=n),
        "long name": lambda: top(
            var("y" * 10 * n) + op("relu", {"X": ["x"]}, {"Out": ["y" * 10 * n]}) + relu * n
        ),
        "many slots": lambda: top(declared() + op("unknown", slots, slots)),
        "many attributes": lambda: top(
            op("unknown", {}, {}, *(attr(name, 0, field(3, 1)) for name in reversed(names)))
        ),
        "long input list": lambda: top(declared() + op("sum", {"X": names}, {"Out": ["x"]})),
        "long output list": lambda: top(
            declared()
            + op("split", {"X": ["x"]}, {"Out": names}, axis, ints("sections"))
            + op("concat", {"X": names}, {"Out": ["x"]}, axis)
        ),
        "long attribute": lambda: top(op("transpose2", {"X": ["x"]}, {"Out": ["x"]}, ints("axis"))),
        "wide loop": lambda: top(declared() + owner("while", 1, names)) + block(1, 0),
        "wide branch": lambda: top(declared() + owner("conditional_block", 1, names)) + block(1, 0),
        "many arguments": lambda: (
            top(owner("unknown", 1, [])) + block(1, 0, declared() + op("unknown", {"X": names}, {}))
        ),
        "many unknown types": lambda: top(b"".join(op(name, {}, {}) for name in names)),
        "false length": lambda: b"\x0a" + varint(2**31 - 10) + top(b""),
    }


def json_inputs(n: int) -> Inputs:
    head = '{"base_code":{"magic":"pir","trainable":true,"version":1},"program":{'
    enter = '"regions":[{"#":"region_0","blocks":[{"#":"block_0","args":[],"ops":['
    leave = "]}]}]"

    def program(ops: str) -> bytes:
        return f"{head}{enter}{ops}{leave}}}}}".encode()

    def one(attributes: Iterable[tuple[str, str]] = (), types: Iterable[str] = ()) -> bytes:
        named = ",".join(f'{{"N":"{name}","AT":{value}}}' for name, value in attributes)
        results = ",".join(f'{{"%":{i + 1},"TT":{type_}}}' for i, type_ in enumerate(types))
        return program(f'{{"#":"3.op","A":[{named}],"I":[],"O":[{results}]}}')

    def term(kind: str, data: Any) -> str:
        return json.dumps({"#": kind, "D": data})

    owner = '{"#":"1.while","A":[],"I":[],"O":[],'
    return {
        "deep arrays": lambda: program("[" * n + "]" * n),
        "deep regions": lambda: program((owner + enter) * n + (leave + "}") * n),
        "deep attribute": lambda: one([("a", '{"#":"0.a_array","D":[' * n + "]}" * n)]),
        "deep type": lambda: one(types=['{"#":"0.t_vec","D":[' * n + "]}" * n]),
        "high rank": lambda: one(
            types=[term("0.t_dtensor", [{"#": "0.t_f32"}, [1] * n, "NCHW", [], 0])]
        ),
        "many attributes": lambda: one((f"a{n - i}", term("0.a_i32", i)) for i in range(n)),
        "many results": lambda: one(types=['{"#":"0.t_f32"}'] * n),
        "large id": lambda: one(types=['{"#":"0.t_f32"}']).replace(b'"%":1', b'"%":2000000000'),
    }


def text_inputs(n: int) -> Inputs:
    def program(*ops: str) -> bytes:
        return ("{\n" + "\n".join(ops) + "\n}\n").encode()

    def one(attributes: str = "", type_: str = "f32") -> bytes:
        return program(f'(%0) = "my.op" () {{{attributes}}} : () -> {type_}')

    def listed(pattern: str) -> str:
        return ", ".join(pattern.format(n - i) for i in range(n))

    owner = '() = "my.op" () {} : () ->  {\n'
    return {
        "deep braces": lambda: program("{\n" * n + "}\n" * n),
        "deep regions": lambda: program(owner * n + "}\n" * n),
        "deep attribute": lambda: one("a:" + "[" * n + "]" * n),
        "deep type": lambda: one(type_="vec[" * n + "f32" + "]" * n),
        "deep opaque type": lambda: one(type_="my.t<" * n + ">" * n),
        "high rank": lambda: one(type_="tensor<" + "1x" * n + "f32>"),
        "many attributes": lambda: one(listed("a{}:1")),
        "many quotes": lambda: one('a:"' + '",b' * n + '"'),
        "many results": lambda: program(
            f'({listed("%{}")}) = "my.op" () {{}} : () -> {listed("f32")}'
        ),
        "many faults": lambda: program(*['(%0) = "pd_op.rleu" (%1) {a:"} : ('] * n),
        "many findings": lambda: program(
            *[f'() = "pd_op.x{i}" () {{}} : () -> ' for i in range(n)]
        ),
        "large number": lambda: one().replace(b"%0", b"%2000000000"),
    }


def encoded(make: Callable[[], str]) -> bytes:
    return make().encode()


def yaml_inputs(n: int) -> Inputs:
    def lines(pattern: str, count: int = n) -> str:
        return "".join(pattern.format(i, i + 1) for i in range(count))

    texts: dict[str, Callable[[], str]] = {
        "deep lists": lambda: "ops: " + "[" * n + "]" * n,
        "deep maps": lambda: "ops: " + "{a: " * n + "}" * n,
        "deep items": lambda: "ops:\n" + "- " * n,
        "alias of itself": lambda: "ops: &a\n  x: *a\n",
        "many aliases": lambda: (
            f"ops:\n  a: &a\n    operands: {lines('x{},', 200)}{' ' * n}y\n" + lines("  b{}: *a\n")
        ),
        "many keys": lambda: "ops:\n  a:\n" + lines("    k{}: 1\n"),
        "many operands": lambda: f"ops:\n  a:\n    operands: {lines('x{},')}y\n",
        "many attributes": lambda: f"ops:\n  a:\n    attributes: {lines('i32 x{},')}i32 y\n",
        "deep specs": lambda: "ops:\n" + lines("  a{}:\n    forward: a{}\n") + f"  a{n}:\n",
        "deep rules": lambda: (
            "rules:\n"
            + lines("  a{}:\n    op: relu\n    forward: a{}\n")
            + f"  a{n}:\n    op: relu\n"
        ),
    }
    return {name: partial(encoded, make) for name, make in texts.items()}


def all_inputs(n: int) -> Inputs:
    """By file name. `n` is the depth or the count."""
    formats = {
        "pdmodel": legacy_inputs,
        "json": json_inputs,
        "pir": text_inputs,
        "yaml": yaml_inputs,
    }
    return {
        f"{name}.{extension}": make
        for extension, inputs in formats.items()
        for name, make in inputs(n).items()
    }
