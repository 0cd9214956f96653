import struct

import pirkit
import pytest

TEXT = """{
    (%0) = "builtin.parameter" () {parameter_name:"a",persistable:[true]} : () -> tensor<2xf32>
    (%1) = "builtin.parameter" () {parameter_name:"b",persistable:[true]} : () -> tensor<2xf32>
    (%2) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<-1x2xf32>
    (%3) = "pd_op.multiply" (%2, %0) {} : (tensor<-1x2xf32>, tensor<2xf32>) -> tensor<-1x2xf32>
    (%4) = "pd_op.add" (%3, %1) {} : (tensor<-1x2xf32>, tensor<2xf32>) -> tensor<-1x2xf32>
    (%5) = "pd_op.fetch" (%4) {col:0,name:"y"} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
}
"""


def record(*values):
    """One float32 vector, as a weight file holds it."""
    return struct.pack(f"<IQIi4B{len(values)}f", 0, 0, 0, 4, 8, 5, 16, len(values), *values)


def message(*fields):
    """A protobuf message from (number, small integer or bytes) pairs."""

    def varint(number):
        return (
            bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
        )

    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def legacy_program(op_type=b"relu", result=b"y"):
    """`result = op_type(w)` for a persistable w, as the bytes of a .pdmodel."""
    tensor = message((1, 7), (3, message((1, message((1, 5), (2, 2))))))
    op = message(
        (1, message((1, b"X"), (2, b"w"))), (2, message((1, b"Out"), (2, result))), (3, op_type)
    )
    variables = [message((1, b"w"), (2, tensor), (3, 1)), message((1, result), (2, tensor))]
    return message((1, message((1, 0), (2, 2**64 - 1), *((3, v) for v in variables), (4, op))))


@pytest.fixture
def program():
    return pirkit.parse(TEXT)


@pytest.fixture
def model(tmp_path, program):
    """The path of a JSON model whose weights are a = [1, 2] and b = [3, 4]."""
    path = tmp_path / "模型 1" / "model.json"
    path.parent.mkdir()
    program.save(path)
    path.with_suffix(".pdiparams").write_bytes(record(1, 2) + record(3, 4))
    return path
