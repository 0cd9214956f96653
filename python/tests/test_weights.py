"""Listing and exporting weights, and reading them by name."""

import pirkit
import pytest


def test_weights_are_listed(model):
    expected = [("a", "float32", (2,), 8), ("b", "float32", (2,), 8)]
    assert pirkit.list_weights(model) == pirkit.list_weights(pirkit.load(model)) == expected
    with pytest.raises(ValueError, match="params"):
        pirkit.list_weights(pirkit.load(model), params="w.npz")


@pytest.mark.parametrize("name", ["w.npz", "w.safetensors"])
def test_weights_go_out_and_come_back(model, tmp_path, name):
    assert pirkit.export_weights(model, tmp_path / name) == []
    pirkit.convert(model, tmp_path / "back.json", params=tmp_path / name)
    original = model.with_suffix(".pdiparams").read_bytes()
    assert (tmp_path / "back.pdiparams").read_bytes() == original


def test_numpy_changes_a_weight(model, tmp_path):
    np = pytest.importorskip("numpy")
    file = tmp_path / "w.npz"
    pirkit.export_weights(model, file)
    weights = dict(np.load(file))
    np.savez(file, a=weights["a"], b=10 * weights["b"])
    outputs = pirkit.run(pirkit.load(model, params=file), {"x": np.ones((1, 2), "float32")})
    assert outputs["y"].tolist() == [[31, 42]]
    np.savez(file, a=weights["a"])
    with pytest.raises(pirkit.Error, match="'b' is missing"):
        pirkit.list_weights(model, params=file)
