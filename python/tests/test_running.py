"""Running and checking models, with arrays and files as NumPy makes them."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pirkit
import pytest
from conftest import TEXT, legacy_program, record


@pytest.fixture
def np():
    return pytest.importorskip("numpy")


def test_arrays_go_in_and_come_out(np, model):
    x = np.array([[1, 2], [3, 4]], "float32")
    for feed in (x, np.asfortranarray(x), x.astype(">f4"), np.repeat(x, 2, 1)[:, ::2]):
        outputs = pirkit.run(model, {"x": feed})
        assert list(outputs) == ["y"]
        assert outputs["y"].dtype == np.float32
        assert outputs["y"].tolist() == [[4, 8], [6, 12]]
    outputs["y"][0] = 0  # It is the caller's own.


def test_a_wrong_feed_is_named(np, model):
    for feed, cause in (([[1.0, 2.0]], "float64"), (np.array([None]), "pickled")):
        with pytest.raises(pirkit.Error, match=f"'x'.*{cause}"):
            pirkit.run(model, {"x": feed})


def test_a_runner_outlives_edits_and_serves_threads(np, model):
    program = pirkit.load(model)
    runner = pirkit.Runner(program, input_shapes={"x": [3, 2]}, seed=5)
    program.global_block().ops[-1].erase()
    del program
    x = runner.seeded_feeds()["x"]
    assert x.shape == (3, 2)
    with ThreadPoolExecutor(4) as pool:
        for outputs in pool.map(lambda _: runner.run(), range(8)):
            np.testing.assert_allclose(outputs["y"], x * [1, 2] + [3, 4], rtol=1e-6)


def test_legacy_variables_are_outputs(np, tmp_path):
    (tmp_path / "m.pdmodel").write_bytes(legacy_program())
    (tmp_path / "m.pdiparams").write_bytes(record(-1, 2))
    outputs = pirkit.run(tmp_path / "m.pdmodel", outputs=["y", "y"])
    assert {name: y.tolist() for name, y in outputs.items()} == {"y": [0, 2], "y@1": [0, 2]}


def test_limits_are_keywords(model):
    with pytest.raises(pirkit.Error, match="--max-memory"):
        pirkit.run(model, input_shapes={"x": [1000, 2]}, max_memory=100)
    with pytest.raises(TypeError, match="max_time"):
        pirkit.Runner(model, max_time=1)


def test_checking_needs_no_numpy(model, tmp_path):
    notes = pirkit.convert(model, tmp_path / "old.pdmodel", check=True)
    assert [note.rule for note in notes].count("check") == 1
    assert pirkit.check_models(model, tmp_path / "old.pdmodel")

    changed = pirkit.parse(TEXT.replace("pd_op.add", "pd_op.subtract"))
    report = pirkit.check_models(pirkit.parse(TEXT), changed)
    assert not report
    assert report.agreement == "different"
    assert [place["op"] for place in report.parting["ops"]] == ["pd_op.add", "pd_op.subtract"]
    assert "they first part at" in str(report)


@pytest.mark.parametrize("save", ["savez", "savez_compressed"])
def test_the_command_reads_and_writes_numpy_files(np, model, tmp_path, save):
    feeds, out = tmp_path / "feeds.npz", tmp_path / "out.npz"
    getattr(np, save)(feeds, x=np.asfortranarray(np.array([[1, 2], [3, 4]], ">f4")))
    subprocess.run(["pirkit", "run", model, "--feeds", feeds, "-o", out], check=True)
    assert np.load(out)["y"].tolist() == [[4, 8], [6, 12]]


def test_the_command_bounds_a_zip_bomb(np, model, tmp_path):
    np.savez_compressed(tmp_path / "bomb.npz", x=np.zeros((1 << 20, 2), "float32"))
    command = ["pirkit", "run", model, "--feeds", tmp_path / "bomb.npz", "--max-memory", "1M"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "'x': it unpacks to more than the limit" in done.stderr
