"""Seeds the fuzzers from the golden cases and runs them. docs/limits.md describes them.

FOLDER keeps each fuzzer's corpus, log and findings. A later run goes on from that corpus.
"""

import argparse
import base64
import io
import json
import os
import pickle
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TARGETS = ["legacy", "structure", "json", "text", "weights", "specs", "case", "protocol", "info"]
TARGETS += ["npz", "run", "simplify", "named", "profile"]
MAX_BYTES = 8192

Seeds = Iterator[tuple[str, bytes]]


def case_seeds(case: dict[str, Any], export: Path) -> Seeds:
    source = (ROOT / "golden" / f"{case['name']}.case").read_bytes()
    inputs = {name: (export / file).read_bytes() for name, file in case["inputs"].items()}
    if case["kind"] == "run":  # Only this fuzzer sets the interpreter small limits.
        yield "run", source
        yield "simplify", source
        yield from array_seeds({name: data for name, data in inputs.items() if "feed:" in name})
        return
    yield "case", source

    request = {"id": 1, "kind": case["kind"], "release": "3.3", "options": case["options"]}
    request["inputs"] = {
        name: data.decode() if data.isascii() else {"base64": base64.b64encode(data).decode()}
        for name, data in inputs.items()
    }
    yield "protocol", json.dumps(request).encode() + b"\n"

    files = [file for answer in case["expected"].values() for file in answer["outputs"].values()]
    for data in [*inputs.values(), *((export / file).read_bytes() for file in files)]:
        if b'"base_code"' in data:
            yield "json", data
        elif data.startswith((b"{\n", b"pir exact")):
            yield "text", data
        elif data.startswith(b"\n"):
            yield "legacy", data
            yield "structure", data

    # These two fuzzers take a legacy program as text, an empty line, and the file to read.
    found = re.search(rb"^--- input model legacy\n(.*?)\n+--- ", source, re.M | re.S)
    if not found:
        return
    program = found[1].replace(b"\n\n", b"\n") + b"\n\n"
    if "params" in inputs:
        yield "weights", program + inputs["params"]
    if "ops" in inputs:
        yield "specs", program + inputs["ops"]
    elif case["name"].startswith("ops/"):
        yield "specs", program + definitions_of(*case["name"].split("/")[-2:])
        yield "profile", program + (ROOT / "examples/npu.yaml").read_bytes()


def array_seeds(arrays: dict[str, bytes]) -> Seeds:
    """Bare arrays too, since an archive's checksums stop most changes to those inside it."""
    for data in arrays.values():
        yield "npz", data
        yield "npz", data.replace(b"'<", b"'>").replace(b"False", b"True ")
    yield from (("npz", archive) for archive in archives_of(arrays))


def archives_of(arrays: dict[str, bytes]) -> Iterator[bytes]:
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, data in arrays.items():
                archive.writestr(zipfile.ZipInfo(f"{name}.npy"), data, method)
        yield stream.getvalue()


def named_seeds() -> Seeds:
    """Weights by name, which no golden case holds."""
    program = b"var a: f32[-1,-1,-1] persistable\nvar b: i64[-1] persistable\n\n"
    tensors = {"a": ("F32", "f4", (2, 3, 2), bytes(range(48))), "b": ("I64", "i8", (1,), bytes(8))}
    header: dict[str, Any] = {"__metadata__": {"format": "np"}}
    elements = b""
    for name, (dtype, _, shape, data) in tensors.items():
        offsets = [len(elements), len(elements) + len(data)]
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": offsets}
        elements += data
    text = json.dumps(header).encode()
    yield "named", program + struct.pack("<Q", len(text)) + text + elements
    for order, is_fortran in (("<", False), (">", True)):
        arrays = {}
        for name, (_, code, shape, data) in tensors.items():
            text = repr(
                {"descr": order + code, "fortran_order": is_fortran, "shape": shape}
            ).encode()
            arrays[name] = b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + data
        yield from (("named", program + archive) for archive in archives_of(arrays))


def definitions_of(family: str, op: str) -> bytes:
    """The built-in spec and rule of that name, as a user's file."""
    text = ""
    for key, folder in (("ops", "ir/ops"), ("rules", "translate/rules")):
        file = ROOT / folder / f"{family}.yaml"
        entries = file.read_text() if file.exists() else ""
        if entry := re.search(rf"^  {re.escape(op)}:.*\n(    .*\n)*", entries, re.M):
            text += f"{key}:\n{entry[0]}"
    return text.encode()


def all_seeds(conformance: Path) -> Seeds:
    with tempfile.TemporaryDirectory() as export:
        command = [str(conformance), str(ROOT / "golden"), "--export", export]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for case in json.loads(Path(export, "manifest.json").read_text())["cases"]:
            yield from case_seeds(case, Path(export))
    # What no case holds: weights with LoD, their info, and the messages of an implementation.
    record = struct.pack("<IQ3QII4s2f", 0, 1, 16, 0, 2, 0, 4, b"\x08\x05\x10\x02", 1, 2)
    yield "weights", b"var a, b: f32[-1] persistable\n\n" + 2 * record
    yield from named_seeds()
    info = {name: {"structured_name": name, "stop_gradient": False} for name in "ab"}
    yield from (("info", pickle.dumps(info, protocol)) for protocol in (2, 4))
    yield "protocol", b'{"protocol":1,"name":"a","releases":["3.3"],"kinds":["translate"]}'
    yield "protocol", b'{"id":1,"status":"ok","outputs":{"text":{"base64":"AA=="}},"message":""}'


def write_seeds(args: argparse.Namespace) -> None:
    seeds = defaultdict(set)
    for target, data in all_seeds(args.conformance or args.bin / "pirkit-conformance"):
        if len(data) <= MAX_BYTES:
            seeds[target].add(data)
    for target in args.targets:
        chosen = sorted(seeds[target])
        if not chosen:
            sys.exit(f"the golden cases give no seed for {target}")
        random.Random(args.seed).shuffle(chosen)
        folder = args.folder / target / "seeds"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for number, data in enumerate(chosen[: args.sample]):
            (folder / str(number)).write_bytes(data)


def fuzz(args: argparse.Namespace, target: str) -> bool:
    folder = args.folder / target
    (folder / "corpus").mkdir(exist_ok=True)
    command = [
        *map(str, (args.bin / "pirkit-fuzz", folder / "corpus", folder / "seeds")),
        f"-seed={args.seed}",
        f"-max_total_time={args.seconds}",
        f"-max_len={MAX_BYTES}",
        f"-artifact_prefix={folder}/",
        "-timeout=10",
        "-malloc_limit_mb=64",
        "-print_final_stats=1",
        "-print_funcs=0",
    ]
    if (words := ROOT / f"fuzz/dictionaries/{target}.dict").exists():
        command.append(f"-dict={words}")
    with (folder / "log").open("w") as file:
        child = subprocess.Popen(command, stderr=file, env={**os.environ, "PIRKIT_FUZZ": target})
    _, status, usage = os.wait4(child.pid, 0)
    log = (folder / "log").read_text(errors="replace")
    runs = "".join(re.findall(r"number_of_executed_units: (\d+)", log))
    verdict = f"FAILED\n{log[-6000:]}" if status else "no finding"
    print(f"{target}: {runs} inputs in {usage.ru_utime + usage.ru_stime:.0f} s of CPU: {verdict}")
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder that holds pirkit-fuzz")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--conformance", type=Path, help="by default the one beside pirkit-fuzz")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS)
    parser.add_argument("--seconds", type=int, default=600, help="for each fuzzer")
    parser.add_argument("--jobs", type=int, default=1, help="how many run side by side")
    parser.add_argument("--sample", type=int, help="the most seeds that a fuzzer gets")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    write_seeds(args)
    with ThreadPoolExecutor(args.jobs) as pool:
        passed = list(pool.map(lambda target: fuzz(args, target), args.targets))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
