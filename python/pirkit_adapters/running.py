"""The kind `run`, for any of the loaders."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Callable

import numpy as np

from .loaders import LOD, Loader
from .protocol import Outputs, Request, Unsupported

RARE_DTYPES = ("int16", "uint16", "complex64", "complex128")  # uint16 stands for bfloat16.
FEED = "feed:"
FILES = {"json": "model.json", "pdmodel": "model.pdmodel", "params": "model.pdiparams"}


def run_with(
    loader: Loader, has_sequences: bool = True, lacked_dtypes: Collection[str] = ()
) -> Callable[[Request], Outputs]:
    """`lacked_dtypes` are those of NumPy that the runtime's interface refuses, or quietly casts."""

    def answer(request: Request) -> Outputs:
        feeds = {
            name[len(FEED) :]: np.load(io.BytesIO(request.binary(name)))
            for name in request.inputs
            if name.startswith(FEED)
        }
        if not has_sequences and any(name.endswith(LOD) for name in feeds):
            raise Unsupported("it has no way to take sequence offsets")
        for feed in feeds.values():
            if feed.dtype.name in lacked_dtypes:
                raise Unsupported(f"it has no way to take a feed of {feed.dtype.name}")
        with tempfile.TemporaryDirectory() as folder:
            for name in FILES.keys() & request.inputs.keys():
                Path(folder, FILES[name]).write_bytes(request.binary(name))
            model = Path(folder, FILES["json" if "json" in request.inputs else "pdmodel"])
            arrays = loader(model, feeds)
        outputs: Outputs = {}
        for index, array in enumerate(arrays):
            file = io.BytesIO()
            np.save(file, array)
            outputs[f"fetch:{index}"] = file.getvalue()
        return outputs

    return answer
