"""An adapter for protocol 1 that gives the recorded answer to each request that it recognises.

Usage: adapter.py [BEHAVIOUR [RELEASE]]. Any behaviour but `right` is a fault to be graded.
"""

import base64
import json
import sys
import time
from pathlib import Path


def send(**message):
    print(json.dumps({**message, "unknown member": [1]}), flush=True)


def meaning(request):
    """All but the bytes of binary inputs, as a legacy program may be serialised in several ways."""
    inputs = {
        name: value if isinstance(value, str) else bool(base64.b64decode(value["base64"]))
        for name, value in request["inputs"].items()
    }
    return request["kind"], request["release"], request["options"], inputs


def main(behaviour="right", release="3.3"):
    text = (Path(__file__).parent / "stored/exchanges.jsonl").read_text(encoding="utf-8")
    exchanges = [json.loads(line) for line in text.splitlines()]
    kinds = sorted({exchange["request"]["kind"] for exchange in exchanges})
    send(protocol=1, name="replay", version="1.0", releases=[release], kinds=kinds)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        answer = next(e["answer"] for e in exchanges if meaning(e["request"]) == meaning(request))
        if behaviour == "die":
            return
        if behaviour == "hang":
            time.sleep(60)
        elif behaviour == "wrong":
            answer = {"status": "ok", "outputs": {"text": "{\n}\n"}}
        elif behaviour == "respace":
            text = answer["outputs"]["text"].replace(" = ", "  =  ").encode()
            answer = {
                "status": "ok",
                "outputs": {"text": {"base64": base64.b64encode(text).decode()}},
            }
        elif behaviour != "right":
            answer = {"status": behaviour, "message": "not today"}
        send(**{**answer, "id": request["id"]})


if __name__ == "__main__":
    main(*sys.argv[1:])
