"""The job that exports a network, and records its outputs at one or two sizes."""

import importlib
import inspect
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from python.pirkit_adapters.loaders import Feeds, Outputs, executor
from tools.paddle.applications import RESIZED
from tools.paddle.applications.base import Input, Open
from tools.paddle.outputs import difference

DRAWS = 4


def _vary_weights(layer: Any, numbers: np.random.Generator) -> None:
    """Fresh biases, gains and statistics are all 0 or all 1, which would hide a fault."""
    for weight in layer.parameters():
        values = weight.numpy()
        if np.ptp(values) == 0:
            weight.set_value(values + numbers.uniform(-0.3, 0.3, values.shape).astype(values.dtype))


def _draw(port: Input, run: int, numbers: np.random.Generator) -> Any:
    sizes = [size[run] if isinstance(size, Open) else size for size in port.shape]
    return port.draw(numbers, sizes).astype(port.dtype)


def _flaw(model: Path, feeds: Feeds, outputs: Outputs) -> str:
    """Why these feeds would be no fair test, or nothing."""
    for index, output in enumerate(outputs):
        if not output.size or not np.isfinite(output).all():
            return f"output {index} is empty or not finite"
        if output.size > 1 and (output == output.flat[0]).all():
            return f"output {index} is the same everywhere"
    numbers, nudged = np.random.default_rng(0), dict(feeds)
    for name, feed in feeds.items():
        if feed.dtype.kind == "f":
            nudged[name] = feed * numbers.uniform(1 - 1e-6, 1 + 1e-6, feed.shape).astype(feed.dtype)
    found = difference(outputs, executor(model, nudged))
    return found and f"it hangs on rounding: {found}"


def _record(
    model: Path, ports: dict[str, Input], run: int, numbers: np.random.Generator, folder: Path
) -> None:
    for _ in range(DRAWS):
        feeds = {name: _draw(port, run, numbers) for name, port in ports.items()}
        outputs = executor(model, feeds)
        if not (flaw := _flaw(model, feeds, outputs)):
            folder.mkdir(exist_ok=True)
            np.savez(folder / "feeds.npz", **feeds)
            np.savez(folder / "expected.npz", *outputs)
            return
    raise ValueError(flaw)


def export(model: str, name: str) -> None:
    family, member = name.split(".")
    path, numbers = Path(model), np.random.default_rng(zlib.crc32(name.encode()))
    paddle.seed(1)
    layer = getattr(importlib.import_module(f"{__package__}.{family}"), member)()
    _vary_weights(layer, numbers)
    layer.eval()
    ports = dict(zip(inspect.signature(layer.forward).parameters, layer.inputs, strict=True))
    specs = [
        paddle.static.InputSpec(
            [None if isinstance(size, Open) else size for size in port.shape], port.dtype, key
        )
        for key, port in ports.items()
    ]
    paddle.jit.save(layer, str(path.with_suffix("")), specs)
    # The first record comes last, since it marks the export as complete.
    if any(isinstance(size, Open) for port in ports.values() for size in port.shape):
        _record(path, ports, 1, numbers, path.with_name(RESIZED))
    _record(path, ports, 0, numbers, path.parent)
