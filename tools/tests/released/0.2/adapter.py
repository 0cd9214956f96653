"""An adapter that reads one format, and gives the recorded outputs for the feeds that it knows.

Usage: adapter.py KIND FORMAT [BEHAVIOUR]. Any behaviour but `right` is a fault to be graded.
"""

import base64
import json
import sys

from support import HERE, read_npy


def meaning(inputs):
    """The feeds, and whether there are weights. A fresh conversion may have other ops."""
    feeds = {name: inputs[name]["base64"] for name in inputs if name.startswith("feed:")}
    arrays = {name: read_npy(base64.b64decode(text)) for name, text in feeds.items()}
    return arrays, "params" in inputs


def main(kind, format_name, behaviour="right"):
    text = (HERE / "stored/exchanges.jsonl").read_text(encoding="utf-8")
    exchanges = [json.loads(line) for line in text.splitlines()]
    release = {"json": "3.3", "pdmodel": "2.6"}[format_name]
    hello = {"name": "replay", "version": "2.0", "releases": [release], "kinds": [kind]}
    print(json.dumps({"protocol": 1, **hello, "formats": [format_name]}), flush=True)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        inputs = request["inputs"]
        assert request["kind"] == kind and inputs[format_name]
        answer = {"status": behaviour, "message": "not today"}
        if behaviour in ("right", "wrong"):
            known = [e for e in exchanges if meaning(e["request"]["inputs"]) == meaning(inputs)]
            answer = known[0]["answer"]
        if behaviour == "wrong":
            feed = next(inputs[name] for name in inputs if name.startswith("feed:"))
            answer = {"status": "ok", "outputs": {"fetch:0": feed}}
        print(json.dumps({**answer, "id": request["id"], "unknown": float("nan")}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
