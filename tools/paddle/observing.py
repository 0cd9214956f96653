"""Jobs for Paddle 3 that run a JSON program, and compare its values with their declared types."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import paddle

DYNAMIC = -1
NEED_SEQUENCES = {"pd_op.gru", "pd_op.lstm", "pd_op.sequence_pool", "pd_op.crf_decoding"}


@dataclass(frozen=True)
class Observation:
    op: str
    index: int
    declared: tuple[str, tuple[int, ...]]
    actual: tuple[str, tuple[int, ...]]

    def conflicts(self) -> bool:
        (dtype, dims), (real_dtype, real_dims) = self.declared, self.actual
        pairs = zip(dims, real_dims, strict=False)
        sizes_differ = any(size not in (DYNAMIC, real) for size, real in pairs)
        return dtype != real_dtype or len(dims) != len(real_dims) or sizes_differ

    def __str__(self) -> str:
        return (
            f"result {self.index} of {self.op} is declared {self.declared}, runs as {self.actual}"
        )


def load(path: str) -> Any:
    paddle.enable_static()
    program = paddle.static.Program()
    paddle.base.core.deserialize_pir_program(path, program)
    return program


def dtype_of(value: Any) -> str:
    return str(value.dtype.name).lower()


def is_tensor(value: Any) -> bool:
    return bool(value.initialized() and value.is_dense_tensor_type())


def tensors_in(program: Any, value: Any) -> list[Any]:
    """The value itself, or the parts of a vector."""
    with paddle.static.program_guard(program):
        return [value] if is_tensor(value) else list(paddle._C_ops.builtin_split(value))


def sample(value: Any) -> Any:
    """Numbers from 1 to 2, which are valid as indices, sizes and variances. A dynamic size is 2."""
    shape = [2 if size == DYNAMIC else size for size in value.shape]
    return np.random.default_rng(0).uniform(1, 2, shape).astype(dtype_of(value))


def inputs_of(program: Any) -> dict[str, Any]:
    ops = program.global_block().ops
    names = ("pd_op.feed", "pd_op.data")
    return {op.attrs()["name"]: op.result(0) for op in ops if op.name() in names}


def observe(program: Any, values: list[Any]) -> list[Observation]:
    """Runs `program` with samples for its inputs and parameters, and looks at `values`."""
    place = paddle.CPUPlace()
    feeds = {name: sample(value) for name, value in inputs_of(program).items()}
    if any(op.name() in NEED_SEQUENCES for op in program.global_block().ops):
        for name, array in feeds.items():
            feeds[name] = paddle.base.create_lod_tensor(array, [[len(array)]], place)
    for op in program.global_block().ops:
        if op.name() == "pd_op.fetch":
            op.erase()  # Its column would clash with those of `values`.
        elif op.name() == "builtin.parameter":
            variable = paddle.static.global_scope().var(op.attrs()["parameter_name"])
            variable.get_tensor().set(sample(op.result(0)), place)
    declared = [(dtype_of(value), tuple(value.shape)) for value in values]
    outputs = paddle.static.Executor(place).run(
        program, feed=feeds, fetch_list=values, return_numpy=False
    )
    observations = []
    for value, own, output in zip(values, declared, outputs, strict=True):
        array = np.array(output)
        actual = (str(array.dtype), array.shape)
        observations.append(Observation(value.get_defining_op().name(), value.index(), own, actual))
    return observations


def _conflicts(program: Any, values: list[Any]) -> list[str]:
    return [str(seen) for seen in observe(program, values) if seen.conflicts()]


def wrong_result(model: str, index: int) -> list[str]:
    """How a result of the last op differs from its declared type."""
    program = load(model)
    return _conflicts(program, tensors_in(program, program.global_block().ops[-1].result(index)))


def _computed(program: Any) -> list[Any]:
    """The tensors that the top block computes and uses."""
    ops = [op for op in program.global_block().ops if op.num_operands() > 0]
    return [
        value for op in ops for value in op.results() if is_tensor(value) and not value.use_empty()
    ]


def wrong_sizes(before: str, after: str) -> list[str]:
    """The declared sizes that changed between two programs, and are not those of a run."""
    first, second = load(before), load(after)
    pairs = zip(_computed(first), _computed(second), strict=True)
    changed = [new for old, new in pairs if old.shape != new.shape]
    return _conflicts(second, changed) if changed else []
