"""The `assemble` command: one-op programs for the op types that no API emits.

The programs have an op's real slots and attributes, but their shapes are arbitrary: they are for
translating, which infers nothing, and most cannot run.
"""

import csv
import random
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

import paddle

from sweep.corpus import Failures, SweepError, find_programs, normalise
from sweep.isolate import JobError, isolated
from sweep.legacy import core, enter_static_mode, op_types, serialise

PROTOS = paddle.base.framework.OpProtoHolder.instance().op_proto_map

# The desc's setter for each attribute type. The generic one would guess a type from the value.
SETTERS = {
    "INT": "int32", "LONG": "int64", "FLOAT": "float32", "FLOAT64": "float64", "STRING": "str",
    "BOOLEAN": "bool", "SCALAR": "scalar",
}  # fmt: skip

# Attributes that select a backend or hold an enumeration, where an arbitrary value means nothing.
KEEP_DEFAULT = re.compile(r"^op_|^with_quant_attr$|mkldnn|cudnn|type$|^place$")

REQUIRED_VALUES: dict[str, Any] = {
    "dtype": 6, "in_dtype": 5, "out_dtype": 6, "place": 1, "dst_place_type": 1,
    "weight_dtype": "int8", "data_format": "NHWC", "data_layout": "NHWC",
    "normalization": "ortho", "dropout_implementation": "upscale_in_train", "act_method": "gelu",
    "mode": "upscale_in_train", "unpooling_type": "max", "padding_algorithm": "SAME",
    "equation": "ij,jk->ik", "functor_list": ["elementwise_add", "relu"],
}  # fmt: skip

INTEGER_SLOT = re.compile(r"(?i)^(ids?|index|indices|labels?)$|length$|_lens?$|num$")
# Slots that give an attribute at run time, which the translator checks for type and rank.
SIZE_SLOT = re.compile(
    r"(?i)^(shape|starts|ends|steps|strides|offsets|axis|axes|sections|size|shifts|depth|num)"
    r"(tensor(list)?)?$|^(outsize|repeattimes|outputshape|k)$|(times|shapes)_tensor$"
)


# Slots that do not hold a dense tensor, as `op.slot`. The first match wins.
SLOT_KINDS = {
    "SELECTED_ROWS": r"merge_selected_rows\..*|get_tensor_from_selected_rows\.X",
    "LOD_TENSOR_ARRAY": r"(lod_array_length|read_from_array|tensor_array_to_tensor)\.X"
    r"|write_to_array\.Out|beam_search_decode\.(Ids|Scores)",
    "SPARSE_COO": r"sparse_(\w*batch_norm|coalesce|conv3d|maxpool)\.(x|out)"
    r"|sparse_(indices|values|to_dense)\.x|sparse_\w*sparse_coo\w*\.out",
}


def conventional_gradient(op: Any) -> list[Any]:
    """The sparse ops register a gradient op, but no way to make it."""
    if op.type() + "_grad" not in core.get_all_op_names():
        return []
    grad = core.OpDesc()
    grad.copy_from(op)
    grad.set_type(op.type() + "_grad")
    for slot, names in op.outputs().items():
        grad.remove_output(slot)
        grad.set_input(slot, names)
        grad.set_input(slot + "@GRAD", [name + "@GRAD" for name in names])
    for slot, names in op.inputs().items():
        if slot not in ("mean", "variance", "indices") and not slot.endswith("mask"):
            grad.set_output(slot + "@GRAD", [name + "@GRAD" for name in names])
    return [grad]


@dataclass
class Assembler:
    """Adds ops to a new program. With `full`, optional slots are filled and attributes varied."""

    rng: random.Random
    full: bool

    def __post_init__(self) -> None:
        self.program = paddle.static.Program()
        self.block = self.program.global_block()

    def variable(self, name: str, op_type: str, slot: str) -> str:
        shape, dtype = [4, 6], "float32"
        kinds = (k for k, slots in SLOT_KINDS.items() if re.fullmatch(slots, f"{op_type}.{slot}"))
        kind = getattr(core.VarDesc.VarType, next(kinds, "LOD_TENSOR"))
        if slot in ("Cond", "Condition"):
            shape, dtype = [1], "bool"
        elif SIZE_SLOT.search(slot):
            shape, dtype = [1], "int32"
        elif INTEGER_SLOT.search(slot):
            dtype = "int64"
        self.block.create_var(name=name, shape=shape, dtype=dtype, type=kind)
        return name

    def arguments(self, op_type: str, slot: Any, prefix: str) -> list[str]:
        if slot.dispensable and not self.full:
            return []
        name = prefix + slot.name.lower()
        count = 2 if self.full or op_type.startswith("select_") else 1
        names = [f"{name}_{n}" for n in range(count)] if slot.duplicable else [name]
        return [self.variable(name, op_type, slot.name) for name in names]

    def draw(self, kind: str, default: Any) -> Any:
        if kind.endswith("S"):
            return [self.draw(kind[:-1], old) for old in default or [None, None]]
        if kind == "STRING":
            return "relu" if default is None else default
        if kind == "BOOLEAN":
            return not default
        if kind in ("INT", "LONG"):
            return self.rng.choice([n for n in range(1, 10) if n != default])
        return self.rng.randrange(1, 1000) / 1000

    def set_attribute(self, op: Any, attr: Any, defaults: dict[str, Any]) -> None:
        kind = attr.DESCRIPTOR.fields_by_name["type"].enum_type.values_by_number[attr.type].name
        name, value = attr.name, defaults.get(attr.name)
        if kind.removesuffix("S") not in SETTERS:
            raise SweepError("it holds a block, so only `build` can make it")
        if value is None:
            value = REQUIRED_VALUES.get(name) or self.draw(kind, None)
        elif self.full and not KEEP_DEFAULT.search(name):
            value = self.draw(kind, value)
        if kind.startswith("SCALAR"):
            wrap = paddle.base.framework.wrap_as_scalar
            value = [wrap(v) for v in value] if kind == "SCALARS" else wrap(value)
        setter = SETTERS[kind.removesuffix("S")] + "s" * kind.endswith("S")
        getattr(op, f"_set_{setter}_attr")(name, value)

    def forward(self, op_type: str) -> Any:
        proto, op = PROTOS[op_type], core.OpDesc()
        op.set_type(op_type)
        for slot in proto.inputs:
            op.set_input(slot.name, self.arguments(op_type, slot, "in_"))
        for slot in proto.outputs:
            op.set_output(slot.name, self.arguments(op_type, slot, "out_"))
        defaults = core.get_op_attrs_default_value(op_type.encode())
        for attr in proto.attrs:
            self.set_attribute(op, attr, defaults)
        for name, value in core.get_op_extra_attrs(op_type).items():
            if not op.has_attr(name):
                op._set_attr(name, value)
        op._set_int32_attr("op_role", 0)
        return self.append(op)

    def append(self, op: Any) -> Any:
        added = self.block.desc.append_op()
        added.copy_from(op)
        return added

    def gradients(self, op: Any) -> list[Any]:
        if not core.has_grad_op_maker(op.type()):
            return []
        grads = core.get_grad_op_desc(op, set(), [])[0] or conventional_gradient(op)
        for grad in grads:
            grad._set_int32_attr("op_role", 1)
            # A gradient's gradient may reuse the name of one of its inputs.
            for name in set(grad.output_arg_names()) & set(grad.input_arg_names()):
                grad._rename_output(name, name + "@RENAME@0")
        return [self.append(grad) for grad in grads]

    def find(self, op_type: str) -> Any:
        """Returns an op of this type, differentiating its forward op as often as it takes."""
        if op_type in PROTOS:
            return self.forward(op_type)
        stem = re.sub(r"(_double|_triple|_grad)+$", "", op_type)
        ops = [self.forward(stem)] if stem in PROTOS else []
        for _ in range(3):
            ops = [grad for op in ops for grad in self.gradients(op)]
            for op in ops:
                if op.type() == op_type:
                    return op
        raise SweepError("no forward op has this gradient")

    def one_op_program(self, op_type: str) -> bytes:
        op = self.find(op_type)
        program = paddle.static.Program()
        block = program.global_block()
        inputs, outputs = (
            [name for name in dict.fromkeys(names) if name != "@EMPTY@"]
            for names in (op.input_arg_names(), op.output_arg_names())
        )
        for name in inputs + outputs:
            like = self.block.var(name.partition("@")[0])
            block.create_var(name=name, shape=like.shape, dtype=like.dtype, type=like.type)
        # Only dense tensors can be fed and fetched. Other inputs become parameters.
        dense = {v.name for v in block.vars.values() if v.type == core.VarDesc.VarType.LOD_TENSOR}
        for name in set(inputs) - dense:
            block.var(name).persistable = True
        paddle.static.io.prepend_feed_ops(program, [name for name in inputs if name in dense])
        block.desc.append_op().copy_from(op)
        block._sync_with_cpp()
        # PIR drops some of the other outputs, such as XShape, and then cannot fetch them.
        fetches = [name for name in outputs if re.match(r"out_(out|output|y)(_\d)?$|in_", name)]
        paddle.static.io.append_fetch_ops(program, [name for name in fetches if name in dense])
        return serialise(program.desc)


def assemble_type(op_type: str, seed: int) -> dict[str, bytes]:
    programs, errors = {}, []
    for name, full in ((op_type, False), (f"{op_type}.full", True)):
        try:
            programs[name] = Assembler(random.Random(f"{seed} {name}"), full).one_op_program(
                op_type
            )
        except Exception as error:  # Some gradient makers insist on an optional slot.
            errors.append(error)
    if not programs:
        raise errors[-1]
    if len(set(programs.values())) < len(programs):
        del programs[f"{op_type}.full"]
    return programs


def wanted_types(table: Path | None) -> list[str]:
    if table is None:
        return sorted(core.get_all_op_names())
    with table.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        if not {"legacy_op", "pir_op_exists"} <= set(rows.fieldnames or ()):
            raise SweepError(f"{table} lacks the column legacy_op or pir_op_exists")
        return [row["legacy_op"] for row in rows if row["pir_op_exists"] == "yes"]


def assemble(out: Path, seed: int, pattern: str, table: Path | None, skip: Path | None) -> int:
    enter_static_mode()
    wanted = {name for name in wanted_types(table) if fnmatchcase(name, pattern)}
    covered: set[str] = set()
    for path in find_programs(skip).values() if skip else ():
        covered |= op_types(path.read_bytes()) & wanted

    out.mkdir(parents=True, exist_ok=True)
    failures, written = Failures(), 0
    assemble_type("scale", seed)  # What Paddle sets up on first use is then inherited.
    for op_type in sorted(wanted - covered):
        try:
            programs = isolated(partial(assemble_type, op_type, seed))
        except JobError as error:
            failures.add(f"{op_type}: {normalise(str(error))}", f"op.{op_type}")
            continue
        for name, data in programs.items():
            (out / f"op.{name}.pdmodel").write_bytes(data)
        written += len(programs)

    assembled = len(wanted - covered) - len(failures)
    print(f"{len(covered) + assembled} of {len(wanted)} op types are covered:", end=" ")
    print(f"{len(covered)} already, and {assembled} by {written} assembled programs")
    failures.show("Not covered")
    return 0
