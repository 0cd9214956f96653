"""Writes the example models beside this file. Run it with paddlepaddle 2.6.2."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle


def linear() -> tuple[Any, Any]:
    x = paddle.static.data("x", [-1, 4])
    return x, paddle.nn.functional.relu(paddle.nn.Linear(4, 2)(x))


def convnet() -> tuple[Any, Any]:
    nn = paddle.nn
    image = paddle.static.data("image", [-1, 3, 16, 16])
    features = nn.Sequential(nn.Conv2D(3, 4, 3), nn.BatchNorm2D(4), nn.ReLU(), nn.MaxPool2D(2))
    head = nn.Sequential(nn.Flatten(), nn.Linear(4 * 7 * 7, 10), nn.Softmax())
    return image, head(features(image))


def loop() -> tuple[Any, Any]:
    x = paddle.static.data("x", [2])
    _, y = paddle.static.nn.while_loop(
        lambda i, y: i < 3, lambda i, y: [i + 1, y * y], [paddle.zeros([1], "int64"), x + 1]
    )
    return x, y


def save(build: Callable[[], tuple[Any, Any]]) -> None:
    paddle.seed(0)
    main, startup = paddle.static.Program(), paddle.static.Program()
    with paddle.static.program_guard(main, startup), paddle.utils.unique_name.guard():
        given, result = build()
    executor = paddle.static.Executor(paddle.CPUPlace())
    executor.run(startup)
    stem = Path(__file__).with_name(build.__name__)
    paddle.static.save_inference_model(str(stem), [given], [result], executor, program=main)

    # Call stacks hold local paths.
    path = stem.with_suffix(".pdmodel")
    program = paddle.base.proto.framework_pb2.ProgramDesc.FromString(path.read_bytes())
    for op in (op for block in program.blocks for op in block.ops):
        for attribute in [a for a in op.attrs if a.name == "op_callstack"]:
            op.attrs.remove(attribute)
    path.write_bytes(program.SerializeToString())


if __name__ == "__main__":
    paddle.enable_static()
    for network in (linear, convnet, loop):
        save(network)
