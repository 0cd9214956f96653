"""The kind `run`, for any of the loaders."""

import io
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np

from .loaders import LOD, Loader
from .protocol import Outputs, Request, Unsupported

FEED = "feed:"
FILES = {"json": "model.json", "pdmodel": "model.pdmodel", "params": "model.pdiparams"}


def run_with(loader: Loader, has_sequences: bool = True) -> Callable[[Request], Outputs]:
    def answer(request: Request) -> Outputs:
        feeds = {
            name[len(FEED) :]: np.load(io.BytesIO(request.binary(name)))
            for name in request.inputs
            if name.startswith(FEED)
        }
        if not has_sequences and any(name.endswith(LOD) for name in feeds):
            raise Unsupported("it has no way to take sequence offsets")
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
