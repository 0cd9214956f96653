from pathlib import Path

import pirkit
import pytest

LINEAR = Path(__file__).parents[2] / "examples/linear.pdmodel"


def test_info():
    info = pirkit.info(LINEAR)
    assert info.inputs == [("x", "float32", (-1, 4))]
    assert [weight.shape for weight in info.parameters] == [(2,), (4, 2)]
    assert info.ops["relu"] == 1
    assert (info.releases["2.6"].runs, info.releases["3.3"].runs) == ("as-is", "after-conversion")
    assert list(pirkit.info(LINEAR, target="3.0").releases) == ["3.0"]


def test_runtimes(tmp_path):
    npu = LINEAR.with_name("npu.yaml")
    assert pirkit.info(LINEAR).runtimes["openvino"].runs == "as-is"
    assert pirkit.info(LINEAR, runtime=npu).runtimes[str(npu)].runs == "after-conversion"
    pirkit.convert(LINEAR, tmp_path / "npu.pdmodel", runtime=npu, check=True)
    assert "relu" not in pirkit.info(tmp_path / "npu.pdmodel").ops
    pirkit.load(LINEAR).save(tmp_path / "onnx.json", runtime="paddle2onnx")
    assert pirkit.info(tmp_path / "onnx.json").written_by == "3.0"
    with pytest.raises(pirkit.Error, match="openvino, lite, paddle2onnx"):
        pirkit.convert(LINEAR, tmp_path / "other.pdmodel", runtime="other")


def test_compare():
    first, second = pirkit.load(LINEAR), pirkit.load(LINEAR)
    assert pirkit.compare(first, second, weights=True).same
    second.rename({"x": "input"})
    difference = pirkit.compare(first, second)
    assert not difference.same
    assert 'name:"input"' in difference.second_op


def test_look_up_ops():
    [op] = pirkit.look_up_ops("relu_", target="3.3").ops
    assert (op.effects, op.type_rule, op.operands[0].name) == (["updates out=x"], "same", "x")
    assert pirkit.look_up_ops("elementwise_add").rules[0].op == "pd_op.add"
    with pytest.raises(pirkit.Error, match="no op or legacy type"):
        pirkit.look_up_ops("rleu")


def test_convert_cuts_and_renames(tmp_path):
    output = tmp_path / "cut.json"
    pirkit.convert(LINEAR, output, outputs=["%4"], rename={"x": "image"})
    info = pirkit.info(output)
    assert ([port.name for port in info.inputs], "pd_op.relu" in info.ops) == (["image"], False)
