"""Uses every public name and keyword that the package pirkit 0.2 added. NumPy is optional."""

import importlib.util
import shutil
import tempfile
import unittest
from pathlib import Path

import pirkit
from pirkit import CheckReport, Error, Runner

STORED = Path(__file__).resolve().parent / "stored"
LINEAR = STORED.parents[1] / "0.1/stored/models/linear.pdmodel"
TANH = STORED / "tanh.pir"
NPU = STORED / "npu.yaml"
OPS = STORED / "ops.yaml"
NPZ = STORED / "weights.npz"
OUTPUT = "save_infer_model/scale_0.tmp_0"
SEEDED = {"input_shapes": {"x": [3, 4]}, "seed": 7, "random_weights": True}
LIMITS = {"threads": 1, "max_memory": 1 << 26, "max_steps": 9}


class Package(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.out = Path(folder.name)

    def test_info(self):
        info = pirkit.info(LINEAR, target="3.0", params=NPZ, like_paddle=True, ops=OPS, runtime=NPU)
        self.assertEqual(
            (info.file, info.format, info.written_by), (str(LINEAR), "pdmodel", "2.6.2")
        )
        (x,) = info.inputs
        self.assertEqual((x.name, x.dtype, x.shape), ("x", "float32", (-1, 4)))
        self.assertEqual((info.outputs[0].name, len(info.parameters)), (OUTPUT, 2))
        self.assertEqual((info.weights_file, info.weight_faults), (str(NPZ), []))
        self.assertGreater(info.weight_bytes, 0)
        self.assertEqual((info.ops["relu"], list(info.releases)), (1, ["3.0"]))
        (npu,) = info.runtimes.values()
        self.assertEqual(
            (npu.runs, bool(npu.reasons), npu.warnings), ("after-conversion", True, [])
        )
        self.assertLessEqual({"openvino", "lite", "paddle2onnx"}, set(pirkit.info(LINEAR).runtimes))

    def test_look_up_ops(self):
        catalog = pirkit.look_up_ops("track", target="3.3", ops=OPS)
        (op,), (rule,) = catalog.ops, catalog.rules
        self.assertEqual((op.name, op.family), ("custom_op.track", "ops"))
        self.assertIn("3.3", op.releases)
        self.assertIn("writes log", op.effects)
        self.assertTrue(op.type_rule.startswith("dims") and op.differences and rule.text)
        n = op.attributes[0]
        self.assertEqual((n.name, n.kind, n.default), ("n", "i32", "1"))
        self.assertTrue(op.results[2].optional and not op.operands[0].variadic)
        self.assertEqual((rule.type, rule.op), ("track", "custom_op.track"))
        self.assertTrue(pirkit.look_up_ops("one_hot").upgrade)
        self.assertIn("pd_op.relu", [op.name for op in pirkit.look_up_ops().ops])

    def test_compare(self):
        linear = pirkit.load(LINEAR)
        found = pirkit.compare(linear, pirkit.load(TANH))
        self.assertTrue(not found.same and found.exact and found.message)
        self.assertTrue("relu" in found.first_op and "tanh" in found.second_op)
        changed = pirkit.load(LINEAR, params=STORED / "changed.safetensors")
        self.assertEqual(
            list(pirkit.compare(linear, changed, weights=True).weights), ["linear_0.w_0"]
        )
        self.assertIn("linear_0.w_0", pirkit.diff(linear, changed, weights=True))

    def test_convert(self):
        path = self.out / "m.pdmodel"
        edits = {"inputs": ["x"], "outputs": ["relu_0.tmp_0"], "rename": {"x": "z"}}
        pirkit.convert(
            LINEAR, path, **edits, workarounds=False, check=True, simplify=True, runtime=NPU
        )
        info = pirkit.info(path)
        self.assertEqual((info.inputs[0].name, info.outputs[0].name), ("z", "relu_0.tmp_0"))
        self.assertNotIn("relu", info.ops)

    def test_simplify(self):
        self.assertTrue(
            pirkit.simplify(STORED / "convnet.pdmodel", self.out / "m.json", target="3.0")
        )
        self.assertNotIn("batch_norm", " ".join(pirkit.info(self.out / "m.json").ops))
        program = pirkit.load(LINEAR)
        self.assertTrue(program.simplify())
        program.save(self.out / "n.pdmodel", workarounds=False, runtime=str(NPU))
        self.assertNotIn("relu", pirkit.info(self.out / "n.pdmodel").ops)

    def test_freeing_a_size(self):
        program = pirkit.load(LINEAR)
        program.set_input_shapes({"x": [1, 4]})
        program.set_input_shapes({"x": ["any", 4]})
        self.assertEqual(program.names()[0].value.type().shape, [-1, 4])

    def test_weights(self):
        bias = pirkit.list_weights(LINEAR, params=NPZ)[0]
        expected = ("linear_0.b_0", "float32", (2,), 8)
        self.assertEqual((bias.name, bias.dtype, bias.shape, bias.bytes), expected)
        path = self.out / "w.safetensors"
        self.assertIsInstance(pirkit.export_weights(LINEAR, path, params=NPZ), list)
        exported = pirkit.load(LINEAR, params=path)
        self.assertIsNone(pirkit.diff(pirkit.load(LINEAR), exported, weights=True))

    def test_graph(self):
        program = pirkit.load(LINEAR)
        self.assertIn("relu", program.graph())
        near = program.graph(format="dot", around="x", depth=1)
        self.assertNotIn("relu", near)
        program.save_graph(self.out / "g.dot", around="x", depth=1)
        self.assertEqual((self.out / "g.dot").read_text(encoding="utf-8"), near)
        if shutil.which("dot"):
            self.assertIn("<svg", program.graph(format="svg"))

    def test_check_models(self):
        report = pirkit.check_models(LINEAR, pirkit.load(TANH), **SEEDED, **LIMITS)
        self.assertIsInstance(report, CheckReport)
        self.assertEqual((bool(report), report.same, report.agreement), (False, False, "different"))
        self.assertEqual(report.outputs[0]["names"], [OUTPUT, OUTPUT])
        self.assertEqual(report.parting["ops"][1]["op"], "pd_op.tanh")
        self.assertIsInstance(report.notes, list)
        self.assertEqual(str(report), report.text)

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "needs NumPy")
    def test_running(self):
        import numpy as np

        feeds = dict(np.load(STORED / "feeds.npz"))
        expected = np.load(STORED / "outputs.npz")[OUTPUT]
        np.testing.assert_allclose(
            pirkit.run(LINEAR, feeds)[OUTPUT], expected, rtol=1e-4, atol=1e-5
        )
        self.assertTrue(pirkit.check_models(LINEAR, LINEAR, feeds))
        runner = Runner(LINEAR, outputs=["linear_1.tmp_0"], **SEEDED, **LIMITS)
        self.assertEqual(runner.run(runner.seeded_feeds())["linear_1.tmp_0"].shape, (3, 2))
        self.assertRaises(Error, runner.run, {"absent": feeds["x"]})


if __name__ == "__main__":
    unittest.main()
