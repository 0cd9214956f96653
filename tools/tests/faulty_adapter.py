"""pirkit as another runtime, with one fault. Usage: faulty_adapter.py PIRKIT FAULT [FORMAT]

none        It computes what pirkit does.
scaled      Each float output is 2% too large.
sine        It takes each sine for a cosine.
fusion      It does so only in a model that also has an exp.
refusal     It refuses a model with a sine.
reader      It only reads, and calls each sine a cosine.
"""

import base64
import json
import struct
import subprocess
import sys


def scaled(npy: bytes) -> bytes:
    start = 10 + int.from_bytes(npy[8:10], "little")
    for dtype, code in {b"<f2": "e", b"<f4": "f", b"<f8": "d"}.items():
        if dtype in npy[:start]:
            # A half would overflow.
            numbers = (
                x if code == "e" and abs(x) > 6e4 else 1.02 * x
                for (x,) in struct.iter_unpack(code, npy[start:])
            )
            return npy[:start] + b"".join(struct.pack(code, x) for x in numbers)
    return npy


def main(pirkit: str, fault: str, *formats: str) -> None:
    pipe = subprocess.PIPE
    server = subprocess.Popen([pirkit, "serve"], stdin=pipe, stdout=pipe, text=True)
    assert server.stdin and server.stdout
    server.stdout.readline()
    kind = "graph" if fault == "reader" else "run"
    hello = {"protocol": 1, "name": fault, "releases": ["3.3"], "kinds": [kind], "formats": formats}
    print(json.dumps(hello), flush=True)
    for request in map(json.loads, sys.stdin):
        inputs = request["inputs"]
        assert (inputs.keys() & {"json", "pdmodel", "program"}) <= set(formats or ["json"])
        text = inputs.get("json", "")
        if fault in ("sine", "reader") or (fault == "fusion" and '"1.exp"' in text):
            inputs.update({"json": text.replace('"1.sin"', '"1.cos"')} if text else {})
        print(json.dumps(request), file=server.stdin, flush=True)
        reply = json.loads(server.stdout.readline())
        if fault == "refusal" and '"1.sin"' in text:
            reply.update(status="rejected", message="no sines here")
        for output in reply.get("outputs", {}).values() if fault == "scaled" else []:
            output["base64"] = base64.b64encode(scaled(base64.b64decode(output["base64"]))).decode()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
