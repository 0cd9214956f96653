"""Jobs that run a model, and record its outputs or hold them to a record."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from python.pirkit_adapters.loaders import LOADERS, Outputs
from tools.paddle.serve import describe


class Tolerance(NamedTuple):
    relative: float
    absolute: float  # Times the largest finite magnitude of the expected tensor.
    half_relative: float


OF_CONVERSION = Tolerance(1e-4, 1e-5, 2e-3)
# The interpreter's kernels are not Paddle's, and so they round otherwise.
OF_INTERPRETER = Tolerance(1e-3, 1e-4, 1e-3)


def _difference(expected: Any, actual: Any, tolerance: Tolerance) -> str:
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"{actual.dtype}{actual.shape} for {expected.dtype}{expected.shape}"
    close = expected == actual
    if expected.dtype.kind in "fc":
        relative = tolerance.half_relative if expected.dtype == np.float16 else tolerance.relative
        largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        close = np.isclose(actual, expected, relative, tolerance.absolute * largest, True)
    if np.all(close):
        return ""
    first = int(np.argmin(close))
    return (
        f"{np.size(close) - np.count_nonzero(close)} of {np.size(close)} differ,"
        f" first {actual.flat[first]} for {expected.flat[first]}"
    )


def difference(expected: Outputs, actual: Outputs, tolerance: Tolerance = OF_CONVERSION) -> str:
    """How the first output that differs does so, or nothing."""
    if len(expected) != len(actual):
        return f"{len(actual)} outputs for {len(expected)}"
    for index, wanted in enumerate(expected):
        found = _difference(wanted, actual[index], tolerance)
        if found:
            return f"output {index}: {found}"
    return ""


def record(model: str, loader: str = "executor", only_finite: bool = False) -> None:
    """Saves the outputs beside the model, unless they differ from run to run."""
    path = Path(model)
    feeds = dict(np.load(path.with_name("feeds.npz")))
    outputs = LOADERS[loader](path, feeds)
    if not outputs:
        raise ValueError("it has no outputs")
    if only_finite and not all(np.isfinite(output).all() for output in outputs):
        raise ValueError("an output is not finite")
    found = difference(outputs, LOADERS[loader](path, feeds))
    if found:
        raise ValueError(f"its outputs are random: {found}")
    np.savez(path.with_name("expected.npz"), *outputs)


def compare(
    model: str, original: str, loaders: list[str], runs: int = 1, log: str = ""
) -> list[str]:
    """For each loader, how the model fails or differs from the record in the folder `original`.
    The file `log` gets all that the runtime prints and raises."""
    if log:
        with open(log, "w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
    feeds = dict(np.load(Path(original, "feeds.npz")))
    expected = list(np.load(Path(original, "expected.npz")).values())
    problems = []
    for loader in loaders:
        try:
            results = (LOADERS[loader](Path(model), feeds) for _ in range(runs))
            found = next(filter(None, (difference(expected, result) for result in results)), "")
            problems.append(found and f"wrong: {found}")
        except Exception as error:
            print(error, file=sys.stderr, flush=True)
            problems.append(f"fails: {describe(error)}")
    return problems


def compare_interpreted(outputs: str, original: str) -> str:
    """How the file that `pirkit run` wrote differs from the record in the folder `original`."""
    expected = list(np.load(Path(original, "expected.npz")).values())
    return difference(expected, list(np.load(outputs).values()), OF_INTERPRETER)
