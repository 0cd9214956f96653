"""Listing and exporting weights. Neither needs NumPy."""

from __future__ import annotations

import os

from pirkit import _core
from pirkit._core import Program
from pirkit._loading import Path, Source, load
from pirkit._records import Diagnostic, WeightInfo


def _with_weights(model: Program | Source, params: Path | None) -> Program:
    if not isinstance(model, Program):
        return load(model, params=params, keep_unknown=True)
    if params is not None:
        raise ValueError("a Program has its weights already; give `params` to `load`")
    return model


def list_weights(model: Program | Source, *, params: Path | None = None) -> list[WeightInfo]:
    """Do what `pirkit weights` does: list the weights by name, as they are stored."""
    return _core.list_weights(_with_weights(model, params))


def export_weights(
    model: Program | Source, output: Path, *, params: Path | None = None
) -> list[Diagnostic]:
    """Write the weights by name, as `.npz` or `.safetensors` by the extension. Return notes."""
    return _core.export_weights(_with_weights(model, params), os.fsdecode(output))
