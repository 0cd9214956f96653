"""The `answer` command: records how the installed Paddle translates each program."""

from functools import partial
from pathlib import Path

import paddle

from sweep.corpus import Failures, find_programs, normalise
from sweep.isolate import JobError, isolated


def translate(data: bytes) -> tuple[str, str]:
    program, names = paddle.pir.translate_to_pir_with_param_map(paddle.base.core.ProgramDesc(data))
    return str(program), repr(names)


def answer(folder: Path, out: Path, pattern: str) -> int:
    programs = find_programs(folder, pattern)
    out = out / paddle.__version__
    out.mkdir(parents=True, exist_ok=True)
    empty = paddle.base.core.ProgramDesc()
    if paddle.__version__.startswith("2."):
        # Only this call registers the dialect in 2.6. In 3.x it would switch on the oneDNN ops.
        paddle.pir.translate_to_pir(empty)
    translate(empty.serialize_to_string())  # Paddle fills its tables once, not in every child.

    refusals = Failures()
    for name, path in programs.items():
        try:
            text, names = isolated(partial(translate, path.read_bytes()))
            files = {"txt": text, "map": names + "\n"}
        except JobError as error:
            files = {"err": str(error).strip() + "\n"}
            refusals.add(normalise(str(error)), name)
        for suffix in ("txt", "map", "err"):
            file = out / f"{name}.{suffix}"
            if suffix in files:
                file.write_bytes(files[suffix].encode())
            else:
                file.unlink(missing_ok=True)

    accepted = len(programs) - len(refusals)
    print(f"Paddle {paddle.__version__} translates {accepted} of {len(programs)} programs")
    refusals.show("Refused")
    return 0
