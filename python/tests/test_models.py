"""Translating, loading, saving, checking and cutting whole programs."""

import copy
import json
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pirkit
import pytest
from conftest import TEXT, legacy_program, record


def test_every_kind_of_source_translates_alike(tmp_path):
    data = legacy_program()
    path = tmp_path / "m.pdmodel"
    path.write_bytes(data)
    desc = SimpleNamespace(serialize_to_string=lambda: data)
    sources = [
        data,
        bytearray(data),
        memoryview(data),
        path,
        str(path),
        desc,
        SimpleNamespace(desc=desc),
    ]
    with ThreadPoolExecutor(4) as pool:
        (text,) = {str(program) for program in pool.map(pirkit.translate_to_pir, sources)}
    assert '(%1) = "pd_op.relu" (%0)' in text
    with pytest.raises(TypeError, match="not int"):
        pirkit.translate_to_pir(3)
    with pytest.raises(pirkit.Error, match="PIR already"):
        pirkit.translate_to_pir(TEXT.encode())
    with pytest.raises(ValueError, match="choose from"):
        pirkit.translate_to_pir(data, target="4")


def test_the_map_prints_in_the_syntax_of_its_release():
    program, values = pirkit.translate_to_pir_with_param_map(legacy_program())
    assert values == {
        "w": program.global_block().ops[0].results(),
        "y": program.global_block().ops[1].results(),
    }
    shown = "[Value(define_op_name=pd_op.relu, index=0, dtype="
    assert repr(values["y"]) == shown + "tensor<2xf32>, stop_gradient=False)]"
    program, values = pirkit.translate_to_new_ir_with_param_map(legacy_program())
    assert repr(values["y"]) == shown + "pd_op.tensor<2xf32>)]"
    assert program.release == "2.6"


@pytest.mark.parametrize(
    "use",
    [
        len,
        list,
        dict,
        repr,
        copy.copy,
        lambda values: isinstance(values, dict) and "y" in values,
        lambda values: json.dumps(values, default=str),
        lambda values: {**values},
        lambda values: {} | values,
        lambda values: list(reversed(values)),
        lambda values: list(values.items()),
        lambda values: (values.get("y"), values.setdefault("y")),
        lambda values: (values.pop("w"), values),
        lambda values: (values.clear(), values),
    ],
)
def test_any_first_use_of_the_map_is_that_of_a_plain_dict(use):
    program, values = pirkit.translate_to_pir_with_param_map(legacy_program())
    plain = program.param_map()
    program.rename({"w": "later"})
    assert use(values) == use(plain)


def test_a_name_that_is_not_utf8_survives():
    program, values = pirkit.translate_to_pir_with_param_map(legacy_program(result=b"\xff"))
    assert program.names("\udcff")[0].value == values["\udcff"][0]


def test_an_unknown_op_is_refused_or_kept():
    with pytest.raises(pirkit.Error, match="my_op"):
        pirkit.translate_to_pir(legacy_program(b"my_op"))
    assert "legacy.my_op" in str(
        pirkit.translate_to_pir(legacy_program(b"my_op"), keep_unknown=True)
    )


def test_an_error_has_the_fields_of_its_diagnostic(tmp_path):
    path = tmp_path / "bad.pir"
    path.write_text(TEXT.replace("(%3, %1)", "(%3, %9)"))
    with pytest.raises(pirkit.Error) as caught:
        pirkit.load(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column, error.block) == (str(path), 6, 29, None)
    assert str(error).startswith(f"{path}:6:29: error: {error.message}")
    assert error.diagnostics[0].severity == "error"


def test_verify_and_diff_see_an_edit(program):
    copy = pirkit.parse(program.clone().exact_text())
    assert (pirkit.verify(copy), pirkit.diff(program, copy)) == ([], None)
    copy.global_block().ops[2].set_attr("name", None)
    (fault,) = pirkit.verify(copy)
    assert fault.rule and "name is missing" in fault.message
    assert "pd_op.feed" in pirkit.diff(program, copy)


def test_convert_fixes_shapes_and_guards_its_input(model, tmp_path):
    output = tmp_path / "old.json"
    pirkit.convert(model, output, target="3.0", input_shapes={"x": (5, 2)})
    converted = pirkit.load(output)
    assert (converted.release, converted.names("y")[0].value.type().shape) == ("3.0", [5, 2])
    assert output.with_suffix(".pdiparams").read_bytes() == record(1, 2) + record(3, 4)
    with pytest.raises(pirkit.Error, match="force"):
        pirkit.convert(model, model)


def test_simplify_works_on_files_and_on_programs(model, tmp_path):
    program = pirkit.load(model)
    top = program.global_block()
    fetch = top.ops[-1]
    y = fetch.operand_source(0)
    copy = top.create_op("pd_op.assign", [y], [y.type()], {}, before=fetch)
    fetch.set_operand(0, copy.result(0))
    program.save(tmp_path / "copying.json")
    notes = pirkit.simplify(tmp_path / "copying.json", tmp_path / "small.json", check=True)
    assert [note.rule for note in notes] == ["check", "identity", "simplify"]
    assert [note.rule for note in program.simplify()] == ["identity", "simplify"]
    assert copy.erased
    assert pirkit.diff(program, pirkit.load(tmp_path / "small.json"), weights=True) is None


def test_weights_follow_renaming_and_cutting(model, tmp_path):
    program = pirkit.load(model.parent)
    assert program.rename({"a": "b", "b": "a"}) == []
    program.save(tmp_path / "swapped.json")
    assert (tmp_path / "swapped.pdiparams").read_bytes() == record(3, 4) + record(1, 2)

    scaled = next(op for op in program.global_block().ops if op.name() == "pd_op.multiply")
    scaled.get_parent_block().create_op(
        "builtin.shadow_output", scaled.results(), [], {"output_name": "s"}
    )
    head = program.extract(outputs=["s"])
    head.save(tmp_path / "head.json")
    assert [entry[:2] for entry in head.names()] == [
        ("x", "input"),
        ("b", "parameter"),
        ("s", "output"),
    ]
    assert (tmp_path / "head.pdiparams").read_bytes() == record(1, 2)


def test_diff_compares_weights_on_request(model, tmp_path):
    pirkit.convert(model, f"{tmp_path}/out/", target="3.3.1")
    (tmp_path / "out/model.pdiparams").write_bytes(record(1, 2) + record(3, 5))
    first, second = pirkit.load(model), pirkit.load(tmp_path / "out/model")
    assert pirkit.diff(first, second) is None
    assert "'b' differs in 1 of 2 elements" in pirkit.diff(first, second, weights=True)


def test_the_package_includes_the_command(model):
    listing = subprocess.check_output(["pirkit", "names", model, "y"], text=True)
    assert listing.split()[:2] == ["output", "y"]
    assert pirkit.__version__ in subprocess.check_output(["pirkit", "--version"], text=True)


def test_a_program_draws_itself(tmp_path, program):
    assert "<b>multiply</b>" in program.graph()
    assert "<b>output</b>" not in program.graph(around="x", depth=1)
    program.save_graph(tmp_path / "g.dot", around="y")
    assert (tmp_path / "g.dot").read_text() == program.graph(around="y")
    with pytest.raises(pirkit.Error, match="no value is named"):
        program.graph(around="missing")
    with pytest.raises(ValueError, match="'dot' or 'svg'"):
        program.graph(format="png")


def test_any_frees_a_size(program):
    program.set_input_shapes({"x": [1, 2]})
    assert "tensor<-1x2xf32>" not in str(program)
    program.set_input_shapes({"x": ["any", -1]})
    assert "tensor<1x2xf32>" not in str(program)
    with pytest.raises(ValueError, match="integer or 'any'"):
        program.set_input_shapes({"x": ["some", 2]})
