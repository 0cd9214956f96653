"""Walking and editing programs, and the lifetime of their parts."""

import gc

import pirkit
import pytest
from conftest import TEXT
from pirkit import Type
from pirkit import name_analysis as names


def test_a_part_keeps_its_program_alive():
    value = pirkit.parse(TEXT).global_block().ops[3].result(0)
    element = pirkit.parse(TEXT).global_block().ops[0].result(0).type()
    gc.collect()
    for _ in range(20):
        pirkit.parse(TEXT.replace("multiply", "subtract"))
    assert value.get_defining_op().name() == "pd_op.multiply"
    assert value.all_used_ops() == [value.block.ops[4]]
    assert (element.kind, element.dtype, element.shape) == ("tensor", "float32", [2])


def test_an_erased_part_raises(program):
    top = program.global_block()
    holder = top.create_op("pd_op.while", [], [Type.tensor("bool", [])], num_blocks=1)
    (body,) = holder.blocks()
    result, argument, inner = holder.result(0), body.add_arg(Type.vector([])), body.create_op("a.b")
    known = {result: 1, holder: 2}
    assert top.walk()[-2:] == [holder, inner] and body.parent_op == holder
    holder.erase()
    uses = [result.type, argument.use_empty, holder.name, inner.erase, body.args]
    uses += [lambda: top.ops[3].set_operand(0, result), lambda: names.get_value_all_names(result)]
    for use in uses:
        with pytest.raises(pirkit.Error, match="erased"):
            use()
    assert result.erased and known[result] == 1 and repr(result) == "Value(erased)"
    assert str(program) == TEXT


def test_misuse_raises_and_changes_nothing(program):
    top, other = program.global_block(), program.clone().global_block()
    misuses = {
        "still used": top.ops[0].erase,
        "no result 1": lambda: top.ops[0].result(1),
        "operand belongs to another": lambda: top.create_op("a.b", other.ops[0].results()),
        "into another program": lambda: top.ops[0].move_before(other.ops[0]),
        "not in the block": lambda: top.create_op("a.b", before=other.ops[0]),
        "not an argument": lambda: top.erase_arg(top.ops[0].result(0)),
    }
    for text, misuse in misuses.items():
        with pytest.raises(pirkit.Error, match=text):
            misuse()
    assert str(program) == TEXT


def test_nesting_has_a_limit():
    top = block = pirkit.Program().global_block()
    with pytest.raises(pirkit.Error, match="limit of 200"):
        for _ in range(201):
            (block,) = block.create_op("a.b", num_blocks=1).blocks()
    with pytest.raises(pirkit.Error, match="limit of 200"):
        top.ops[0].move_to_block_end(top.create_op("a.b", num_blocks=1).blocks()[0])
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested"):
        top.ops[0].set_attr("a", endless)
    vector = Type.vector([None])
    with pytest.raises(ValueError, match="nested"):
        for _ in range(201):
            vector = Type.vector([vector])


def test_an_inserted_op_takes_the_widths_of_its_spec(program):
    top = program.global_block()
    fetch = top.ops[-1]
    source = fetch.operand_source(0)
    softmax = top.create_op("pd_op.softmax", [None], [source.type()], {"axis": -1}, before=fetch)
    source.replace_all_uses_with(softmax.result(0))
    softmax.set_operand(0, source)
    assert fetch.operands_source() == softmax.results()
    assert source.type() == Type.tensor("float32", (-1, 2)) != Type.tensor("float32", [2])
    assert pirkit.verify(program) == []
    with pytest.raises(TypeError, match=r"'axis' of 'pd_op\.softmax' does not fit i32"):
        softmax.set_attr("axis", 2**40)
    softmax.set_attr("axis", 1, kind="i64")
    assert "axis must be i32" in pirkit.verify(program)[0].message


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        *(
            (value, None)
            for value in (True, -(2**63), 0.1, 1j, "图", [[1], ["a"]], Type.vector([]))
        ),
        (0.5, "f32"),
        (1j, "c64"),
        (3, "index"),
        (2**63, "pointer"),
        ([1, 2], "i32[]"),
        ([-1, 2], "intarray"),
        ("int8", "dtype"),
        ("NHWC", "layout"),
        ("gpu:1", "place"),
        ("npu:2", "place"),
        ("w", "tensor_name"),
        ("<a|b>", "opaque"),
    ],
)
def test_writing_back_an_attribute_changes_nothing(value, kind):
    program = pirkit.Program()
    op = program.global_block().create_op("my.op")
    op.set_attr("a", value, kind)
    before = program.exact_text()
    assert op.attrs() == {"a": value}
    op.set_attr("a", op.attrs()["a"])
    assert program.exact_text() == before


def test_a_program_built_from_nothing_verifies():
    program = pirkit.Program()
    top = program.global_block()
    full = {"shape": [2], "value": 1.5, "dtype": "float32", "place": "cpu"}
    tensor = Type.tensor("float32", [2])
    value = top.create_op("pd_op.full", [], [tensor], full).result(0)
    top.create_op("pd_op.transpose", [value], [tensor], {"perm": (0,)})
    top.create_op("pd_op.elu", [value], [tensor], {"alpha": 1})
    assert [op.attrs() for op in top.ops] == [full, {"perm": [0]}, {"alpha": 1.0}]
    assert pirkit.verify(program) == []


def test_name_analysis(program):
    top = program.global_block()
    a = names.get_parameter_value_by_name(program, "a")
    top.create_op("builtin.shadow_output", [a], [], {"output_name": "out"})
    assert names.get_value_input_name(a) == names.get_value_first_name(a) == "a"
    assert names.get_value_output_names(a) == ["out"] and not names.has_only_one_value_name(a)
    assert names.get_value_by_name_in_phi_kernel_program(program, "out") == a
    assert names.rename_value(a, "c", top) == {"a": "c", "out": "c"}
    assert names.get_output_value_by_name(program, "out") is None
    names.set_value_name(a, "d")
    assert names.get_value_all_names(a) == ["d", "c"]
    assert names.get_all_named_values(program) == names.get_all_parameter_values(program)
    assert list(names.get_all_named_values(program)) == ["b", "d"]
    assert names.try_get_value_first_name(None) is None
    with pytest.raises(pirkit.Error, match="no name"):
        names.get_value_first_name(top.ops[3].result(0))

    keyword = top.add_kwarg("k", a.type())
    names.rename_value(keyword, "n", top)
    assert keyword.erased and list(top.kwargs()) == ["n"]
