"""JSON, converted for this release. Paddle can only load an older file and save it again."""

import json
import tempfile
from pathlib import Path

import paddle

from ...protocol import Outputs, Request, Unsupported
from ..support import RELEASE
from . import json as json_kind

SUPPORTED = json_kind.SUPPORTED


def save(program: "paddle.static.Program") -> str:
    version = [1] if RELEASE == "3.0" else []  # Later releases know their own.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        paddle.base.core.serialize_pir_program(program, str(path), *version, True, False, True)
        return path.read_text(encoding="utf-8")


def version_of(text: str | bytes) -> int:
    return int(json.loads(text)["base_code"]["version"])


def answer(request: Request) -> Outputs:
    model = request.binary("model")
    if request.options or len(request.inputs) > 1 or b'"base_code"' not in model:
        raise Unsupported("Paddle converts only JSON, without weights or options")
    if version_of(model) > version_of(save(paddle.static.Program())):
        raise Unsupported("Paddle cannot convert a newer release's file")
    return {"program": save(json_kind.load(model))}
