"""Grades a runtime: pirkit-conformance --impl 'python3 adapter.py' --filter run"""

import base64
import io
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import paddle

replies = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)  # What the runtime prints must not get among the replies.
hello = {"protocol": 1, "name": "mine", "releases": ["3.3"], "kinds": ["run"], "formats": ["json"]}
print(json.dumps(hello), file=replies)
paddle.enable_static()
for request in map(json.loads, sys.stdin):
    inputs = request["inputs"]
    data = {name: base64.b64decode(inputs[name]["base64"]) for name in inputs if name != "json"}
    feeds = {name[5:]: np.load(io.BytesIO(data[name])) for name in data if name.startswith("feed:")}
    reply = {"id": request["id"], "status": "ok", "outputs": {}}
    with tempfile.TemporaryDirectory() as folder, paddle.static.scope_guard(paddle.static.Scope()):
        Path(folder, "model.json").write_text(inputs["json"], encoding="utf-8")
        Path(folder, "model.pdiparams").write_bytes(data.get("params", b""))
        try:  # Your runtime goes here.
            runner = paddle.static.Executor(paddle.CPUPlace())
            program, _, targets = paddle.static.load_inference_model(f"{folder}/model", runner)
            for i, array in enumerate(runner.run(program, feed=feeds, fetch_list=targets)):
                np.save(file := io.BytesIO(), array)
                text = base64.b64encode(file.getvalue()).decode()
                reply["outputs"][f"fetch:{i}"] = {"base64": text}
        except Exception as error:
            reply.update(status="rejected", message=str(error))
    print(json.dumps(reply), file=replies)
