"""Holds pirkit's JSON reader and writer to those of one release of Paddle 3, tag by tag.

pirkit must read each spelling that Paddle loads, and write a file that Paddle prints alike. What
Paddle refuses, pirkit must refuse too, or write in a form that loads. Run it with Paddle's Python.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import paddle

RELEASE = ".".join(paddle.__version__.split(".")[:2])
VERSION = {"3.0": 1, "3.1": 2, "3.2": 3, "3.3": 4}[RELEASE]
ELEMENTS = "bool i8 ui8 i16 i32 i64 index f8e4m3fn f8e5m2 f16 bf16 f32 f64 c64 c128 undefined"
LAYOUTS = """nhwc NCDHW NDHWC ANYLAYOUT Undefined(AnyLayout) ONEDNN MKLDNNLAYOUT ONEDNNLAYOUT
    STRIDED PSTRING_UNION SPARSE_COO SPARSE_CSR"""
DTYPES = "Undefined(ALL_DTYPE) Undefined uint16 uint64 pstring float8_e4m3fn float8_e5m2 index"


def term(tag: str, data: Any) -> dict[str, Any]:
    return {"#": tag, "D": data}


def tensor(element: str = "f32", layout: str = "NCHW", dims: Any = (2,)) -> dict[str, Any]:
    return term("0.t_dtensor", [{"#": f"0.t_{element}"}, dims, layout, [], 0])


def extra(*values: Any) -> list[dict[str, Any]]:
    return [{"AT": value, "N": "extra"} for value in values]


def program(result: Any = None, attributes: Any = (), **fields: Any) -> str:
    own = {
        "name": term("0.a_str", "x"),
        "shape": term("1.a_intarray", [2]),
        "dtype": term("1.a_dtype", "float32"),
        "place": term("1.a_place", [0, 0, ""]),
    }
    listed = [{"AT": value, "N": name} for name, value in own.items()] + list(attributes)
    op = {"#": "1.data", "A": listed, "I": [], "O": [{"%": 1, "TT": result or tensor()}], "OA": []}
    block = {"#": "block_0", "args": [], "ops": [op | fields]}
    header = {"magic": "pir", "trainable": True, "version": VERSION}
    regions = [{"#": "region_0", "blocks": [block]}]
    return json.dumps({"base_code": header, "program": {"regions": regions}})


def spellings() -> list[str]:
    mesh = term("4.a_process_mesh", [[1], [0], ["x"]])
    placement = term("4.a_tensor_dist", [mesh, [-1], []])
    one, two = term("0.a_i32", 1), term("0.a_i32", 2)
    f32, i64 = {"#": "0.t_f32"}, tensor("i64")
    types = [
        *(tensor(element) for element in ELEMENTS.split()),
        *(tensor(layout=layout) for layout in LAYOUTS.split()),
        *(tensor(dims=dims) for dims in ([1] * 9, [1] * 10, [2.0])),
        term("0.t_dtensor", [*tensor()["D"], "surplus"]),
        term("0.t_vec", None),
        term("1.t_selected_rows", tensor()["D"]),
        term("1.t_dense_tensor_array", [f32, [], "NCHW"]),
        term("1.t_sparse_coo_tensor", [f32, [2], [2], "NCHW", i64, tensor()]),
        term("1.t_sparse_csr_tensor", [f32, [2], "NCHW", i64, i64, tensor()]),
        term("4.t_dist_dtensor", [tensor(), placement, [2]]),
    ]
    values = [
        *(term("1.a_dtype", dtype) for dtype in DTYPES.split()),
        *(term("1.a_layout", layout) for layout in ("NHWC", "ONEDNN", "anylayout")),
        *(term("1.a_scalar", s) for s in (["float32", 1.5], ["int64", 3], ["complex64", 1, 2])),
        *({"#": "0.a_f32", "VD": word} for word in ("INF", "-INF", "NAN", "NaN")),
        {"#": "0.a_f32", "VD": "other", "D": 1.0},
        *(term(tag, 2.0) for tag in ("0.a_i32", "0.a_i64", "0.a_index")),
        term("0.a_f64", 10**25),
        term("0.a_array", None),
        term("0.a_type", tensor("undefined")),
        term("4.a_op_dist", [mesh, [placement], [placement], -1]),
    ]
    parameter = {"#": "p", "A": [False, True, True, "w"], "O": {"%": 1, "TT": tensor()}}
    return [
        *(program(result) for result in types),
        *(program(attributes=extra(value)) for value in values),
        program(attributes=extra(one, two)),
        program(attributes=extra(one), OA=extra(two)),
        program(attributes=[{"N": "extra"}]),
        program(attributes=extra(one | {"AGAIN": 2})).replace("AGAIN", "D"),
        program(OA=extra(one), AGAIN=extra(two)).replace("AGAIN", "OA"),
        program(OA=None, I=None),
        program(**parameter, OA=[True, False, True]),
        program().replace('"%": 1', '"%": 1.0'),
    ]


def printed_by_paddle(path: Path) -> str | None:
    loaded = paddle.static.Program()
    try:
        paddle.base.core.deserialize_pir_program(str(path), loaded)
    except Exception:  # Paddle's errors have no common class.
        return None
    return re.sub(r" \[id:\d+\]", "", str(loaded))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pirkit", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    source, output = args.work / "in.json", args.work / "out.json"
    paddle.enable_static()
    failures = 0
    for text in spellings():
        source.write_text(text)
        command = [args.pirkit, "convert", source, "-o", output]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        expected = printed_by_paddle(source)
        written = printed_by_paddle(output) if result.returncode == 0 else None
        agrees = written == expected if expected else result.returncode == 1 or written is not None
        if agrees:
            continue
        failures += 1
        print(f"FAILED {text}\n  Paddle: {expected}\n  from pirkit: {written or result.stderr}")
    print(f"Paddle {RELEASE}: {len(spellings()) - failures} of {len(spellings())} spellings agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
