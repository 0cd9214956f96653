"""Runs one model for `pirkit.check`, under an interpreter that has Paddle and perhaps no pirkit.

Side A makes the inputs and saves them with its outputs. Side B runs on those, and compares.
"""

from __future__ import annotations

import contextlib
import json
import re
import shutil
import sys
import zlib
from pathlib import Path
from typing import Any, NamedTuple

Array = Any  # NumPy is imported late, so that its absence gets a clear message.
Job = dict[str, Any]

JSON_DTYPES = {"i": "int", "ui": "uint", "f": "float", "c": "complex"}
LEGACY_DTYPES = dict(
    enumerate(["bool", "int16", "int32", "int64", "float16", "float32", "float64"])
)
LEGACY_DTYPES.update({20: "uint8", 21: "int8", 23: "complex64", 24: "complex128"})


class Input(NamedTuple):
    name: str
    dtype: str
    dims: list[int]
    is_sequence: bool = False


def is_json(model: Path) -> bool:
    return re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', model.read_bytes()) is not None


def json_inputs(text: bytes) -> list[Input]:
    inputs = []
    for op in json.loads(text)["program"]["regions"][0]["blocks"][0]["ops"]:
        if op["#"] in ("1.data", "1.feed"):
            name = next(entry["AT"]["D"] for entry in op["A"] if entry["N"] == "name")
            element, dims = op["O"][0]["TT"]["D"][:2]
            dtype = re.sub(r"^(u?i|f|c)(?=\d)", lambda kind: JSON_DTYPES[kind[0]], element["#"][4:])
            inputs.append(Input(name, dtype, dims))
    return inputs


def legacy_inputs(paddle: Any, data: bytes) -> list[Input]:
    program = paddle.base.core.ProgramDesc(data)
    block = program.block(0)
    feeds = [op for op in map(block.op, range(block.op_size())) if op.type() == "feed"]
    inputs = []
    for op in sorted(feeds, key=lambda op: op.attr("col")):
        var = block.find_var(op.output("Out")[0].encode())
        dtype = LEGACY_DTYPES[int(var.dtype())]
        inputs.append(Input(var.name(), dtype, var.shape(), var.lod_level() > 0))
    return inputs


def read_inputs(paddle: Any, model: Path) -> list[Input]:
    data = model.read_bytes()
    return json_inputs(data) if is_json(model) else legacy_inputs(paddle, data)


def with_sizes_of(inputs: list[Input], others: list[Input]) -> list[Input]:
    """A size that only the other model fixes must be used for both."""
    theirs = {other.name: other.dims for other in others}
    merged = []
    for entry in inputs:
        dims = theirs.get(entry.name, [])
        if len(dims) == len(entry.dims):
            dims = [size if size >= 0 else dims[axis] for axis, size in enumerate(entry.dims)]
        merged.append(entry._replace(dims=dims) if len(dims) == len(entry.dims) else entry)
    return merged


def make_values(np: Any, inputs: list[Input], job: Job) -> list[Array]:
    given = dict(np.load(job["inputs"])) if job["inputs"] else {}
    names = [entry.name for entry in inputs]
    for name in [*given, *job["shapes"]]:
        if name not in names:
            raise ValueError(f"it has no input {name!r}, only {', '.join(names)}")
    shapes = [
        job["shapes"].get(name, [n if n >= 0 else 64 if i else 2 for i, n in enumerate(dims)])
        for name, _, dims, _ in inputs
    ]
    image = next((shape for shape in shapes if len(shape) == 4), [1, 1, 64, 64])
    values = []
    for index, (name, dtype, _, _) in enumerate(inputs):
        shape = shapes[index]
        random = np.random.default_rng([abs(job["seed"]), zlib.crc32(name.encode())])
        if name in given:
            value = given[name]
        elif name in ("im_shape", "im_info"):  # Detectors take the image's size and scale too.
            value = np.broadcast_to([*image[2:], 1][: shape[-1]], shape)
        elif name == "scale_factor":
            value = np.ones(shape)
        elif dtype.startswith(("float", "complex")):
            value = random.standard_normal(shape)
        else:
            value = random.integers(0, 2 if dtype == "bool" else 10, shape)
        values.append(np.array(value, dtype, order="C"))
    return values


def find_weights(model: Path) -> Path | None:
    names = [model.stem + ".pdiparams", model.stem + ".PDIPARAMS"]
    names += ["__params__", "params"] if model.name in ("__model__", "model") else []
    return next((model.with_name(name) for name in names if model.with_name(name).is_file()), None)


def run_static(paddle: Any, prefix: Path, inputs: list[Input], values: list[Array]) -> Any:
    paddle.enable_static()
    place = paddle.CPUPlace()
    executor = paddle.static.Executor(place)
    old_folder = {"model_filename": "__model__"} if prefix.is_dir() else {}
    program, _, targets = paddle.static.load_inference_model(str(prefix), executor, **old_folder)
    feed = {}
    for index, entry in enumerate(inputs):
        value = values[index]
        if entry.is_sequence:
            value = paddle.base.create_lod_tensor(value, [[len(value)]], place)
        feed[entry.name] = value
    return executor.run(program, feed=feed, fetch_list=targets, return_numpy=False)


def run_predictor(paddle: Any, paths: list[str], inputs: list[Input], values: list[Array]) -> Any:
    config = paddle.inference.Config(*paths)
    config.disable_mkldnn()
    predictor = paddle.inference.create_predictor(config)
    for index, entry in enumerate(inputs):
        handle = predictor.get_input_handle(entry.name)
        handle.copy_from_cpu(values[index])
        if entry.is_sequence:
            handle.set_lod([[0, len(values[index])]])
    predictor.run()
    return [
        predictor.get_output_handle(name).copy_to_cpu() for name in predictor.get_output_names()
    ]


def run(paddle: Any, job: Job, inputs: list[Input], values: list[Array]) -> Any:
    model = Path(job["model"])
    weights = find_weights(model)
    is_paddle_2 = paddle.__version__.startswith("2.")
    if model.name == "__model__" and weights is None:
        if is_paddle_2:
            return run_static(paddle, model.parent, inputs, values)
        return run_predictor(paddle, [str(model.parent)], inputs, values)
    if is_json(model) and is_paddle_2:
        raise ValueError(f"Paddle 2 reads no JSON; name another with --python-{job['side']}")

    # Paddle's loaders go by the names of files.
    prefix = Path(job["folder"], job["side"])
    program = prefix.with_suffix(".json" if is_json(model) else ".pdmodel")
    shutil.copyfile(model, program)
    if weights is not None:
        prefix.with_suffix(".pdiparams").symlink_to(weights)
    try:
        if program.suffix == ".json" or is_paddle_2:
            return run_static(paddle, prefix, inputs, values)
        # Of Paddle 3's loaders, only the predictor reads a legacy program.
        return run_predictor(paddle, [str(program), str(weights or "")], inputs, values)
    except Exception as error:
        if weights is None and ".pdiparams" in str(error):
            raise ValueError(f"its weights, {model.stem}.pdiparams, are missing") from error
        raise


def compare(np: Any, a: Array, b: Array, job: Job) -> tuple[bool, str]:
    kind = f"{a.dtype}{list(a.shape)}"
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False, f"{kind} against {b.dtype}{list(b.shape)}"
    if a.dtype.kind not in "fc":
        count = np.count_nonzero(a != b)
        return not count, f"{kind}, {count} of {a.size} differ" if count else f"{kind}, identical"
    finite = np.isfinite(a) & np.isfinite(b)
    scale = float(np.abs(a[finite]).max(initial=0))
    count = np.count_nonzero(~np.isclose(b, a, job["rtol"], job["atol"] * scale, equal_nan=True))
    gap = f"largest difference {float(np.abs(a[finite] - b[finite]).max(initial=0)):.3g}"
    return not count, f"{kind}, {count} of {a.size} differ, {gap}" if count else f"{kind}, {gap}"


def judge(np: Any, first: list[Array], second: list[Array], job: Job) -> dict[str, Any]:
    if len(first) != len(second) or not first:
        outputs = [{"agrees": False, "detail": f"{len(first)} outputs against {len(second)}"}]
    else:
        verdicts = [compare(np, a, second[i], job) for i, a in enumerate(first)]
        outputs = [
            {"agrees": bool(agrees), "detail": f"output {index}: {detail}"}
            for index, (agrees, detail) in enumerate(verdicts)
        ]
    finite = [np.unique(a[np.isfinite(a)]) for a in first]
    varies = [len(u) > 1 or (first[i].size == 1 and u.any()) for i, u in enumerate(finite)]
    return {"outputs": outputs, "informative": any(varies)}


def work(job: Job) -> dict[str, Any]:
    import numpy as np
    import paddle

    inputs = read_inputs(paddle, Path(job["model"]))
    names = [entry.name for entry in inputs]
    saved = Path(job["folder"], "a.npz")
    if job["side"] == "a":
        with contextlib.suppress(Exception):  # Side B reports its own faults.
            inputs = with_sizes_of(inputs, read_inputs(paddle, Path(job["other"])))
        values = make_values(np, inputs, job)
        outputs = [np.array(output) for output in run(paddle, job, inputs, values)]
        np.savez(saved, names, [entry.is_sequence for entry in inputs], *values, *outputs)
        return {"paddle": paddle.__version__}

    theirs, sequences, *arrays = np.load(saved).values()
    if len(theirs) != len(names):
        raise ValueError(f"it has {len(names)} inputs, but the other model has {len(theirs)}")
    # Inputs are matched by name, or by position if some were renamed.
    by_name = set(names) == set(theirs)
    order = [list(theirs).index(name) if by_name else i for i, name in enumerate(names)]
    inputs = [entry._replace(is_sequence=sequences[order[i]]) for i, entry in enumerate(inputs)]
    outputs = [np.array(output) for output in run(paddle, job, inputs, [arrays[i] for i in order])]
    return {"paddle": paddle.__version__, **judge(np, arrays[len(names) :], outputs, job)}


def main() -> None:
    job = json.loads(sys.argv[2])
    try:
        answer = work(job)
    except ModuleNotFoundError as error:
        option = f"--python-{job['side']}"
        answer = {"error": f"{sys.executable} lacks {error.name}; name another with {option}"}
    except Exception as error:
        # Paddle's message comes after its stack traces.
        text = re.split(r"Error Message Summary:\n-+\n|\n\s*(?=\w+Error: )", str(error))[-1].strip()
        answer = {"error": f"cannot run it: {text or type(error).__name__}"}
    Path(job["folder"], "answer.json").write_text(json.dumps(answer), encoding="utf-8")


if __name__ == "__main__":
    main()
