"""What a model computes in the executor."""

import io
import tempfile
from pathlib import Path

import numpy as np
import paddle
from support import Outputs, Request


def answer(request: Request) -> Outputs:
    arrays = {
        name.removeprefix("feed:"): np.load(io.BytesIO(request.binary(name)))
        for name in request.inputs
        if name.startswith("feed:")
    }
    runner = paddle.static.Executor(paddle.CPUPlace())
    with tempfile.TemporaryDirectory() as folder, paddle.static.scope_guard(paddle.static.Scope()):
        for name, suffix in {"json": "json", "pdmodel": "pdmodel", "params": "pdiparams"}.items():
            if name in request.inputs:
                Path(folder, f"model.{suffix}").write_bytes(request.binary(name))
        program, names, targets = paddle.static.load_inference_model(f"{folder}/model", runner)
        feed = {name: arrays[name] for name in names}
        for name in names:
            if name + "@lod" in arrays:
                feed[name] = paddle.base.core.DenseTensor() if hasattr(paddle.base.core, "DenseTensor") else paddle.base.core.LoDTensor()
                feed[name].set(arrays[name], paddle.CPUPlace())
                feed[name].set_lod([arrays[name + "@lod"].tolist()])
        results = runner.run(program, feed=feed, fetch_list=targets, return_numpy=False)
        outputs: Outputs = {}
        for index, result in enumerate(results):
            file = io.BytesIO()
            np.save(file, np.array(result))
            outputs[f"fetch:{index}"] = file.getvalue()
    return outputs
