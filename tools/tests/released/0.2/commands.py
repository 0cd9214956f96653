"""Uses every command and option that pirkit 0.2 added. Those with an adapter are in protocol.py."""

from pathlib import Path

from support import Test, main, read_json

LINEAR = "linear.pdmodel"
READING = "--target 3.0 --ops ops.yaml --keep-unknown --like-paddle"
WEIGHTS = "--params weights.npz"
SEEDED = "--input-shape x=3,4 --seed 7 --random-weights --threads 1 --max-memory 64M --max-steps 9"
# The name of each stored report, its command, and the exit status.
REPORTS = [
    ("run", f"run {LINEAR} --feed x=x.npy", 0),
    ("check", f"check {LINEAR} tanh.pir --feeds feeds.npz", 1),
    ("check-same", f"check {LINEAR} linear-3.3.json --feed x=x.npy", 0),
    ("weights", f"weights {LINEAR} {WEIGHTS} {READING}", 0),
    ("graph", "graph loop.pir", 0),
    ("info", f"info {LINEAR}", 0),
    ("diff", f"diff {LINEAR} {LINEAR} --params weights.npz --params changed.safetensors", 1),
]


class Pirkit(Test):
    def test_reports_keep_their_members(self):
        for name, command, status in REPORTS:
            with self.subTest(name):
                report = self.report(f"pirkit {command} --json", status)
                self.assert_holds(read_json(f"reports/{name}.json"), report)

    def test_run_and_check(self):
        options = f"--outputs x,linear_1.tmp_0 {SEEDED} {READING} {WEIGHTS} --json"
        outputs = self.report(f"pirkit run {LINEAR} {options} --output out.npz")["outputs"]
        self.assertEqual([output["shape"] for output in outputs], [[3, 4], [3, 2]])
        self.assertTrue(Path("out.npz").exists())
        self.assertEqual(
            len(self.report(f"pirkit check {LINEAR} {LINEAR} {options}")["outputs"]), 2
        )
        self.call("pirkit run loop.pir --random-weights --max-steps 1", 1)

    def test_simplify(self):
        self.call("pirkit simplify convnet.pdmodel -o small.json --check")
        self.assertNotIn('"1.batch_norm', Path("small.json").read_text(encoding="utf-8"))
        options = f"--force --no-workarounds --input-shape x=1,4 {READING} {WEIGHTS}"
        self.call(f"pirkit simplify {LINEAR} --output small.json --for paddle2onnx {options}")

    def test_graph(self):
        near = f"--around linear_1.tmp_0 --depth 1 {READING}"
        self.call(f"pirkit graph {LINEAR} {near} --output near.dot")
        picture = Path("near.dot").read_text(encoding="utf-8")
        self.assertRegex(picture, r"(?s)digraph.*matmul")
        self.assertNotIn("relu", picture)

    def test_convert_frees_a_size_and_writes_into_a_folder(self):
        options = "--input-shape x=any --check --no-workarounds --target 3.0.0"
        self.call(f"pirkit convert loop.json {options} -o out/")
        expected = {"release": "3.0", "inputs": [{"name": "x", "shape": [-1]}]}
        self.assert_holds(expected, self.report("pirkit info out/loop --for lite --json"))

    def test_edits_for_a_runtime(self):
        for edit in (f"rename {LINEAR} x=z", f"extract {LINEAR} --outputs relu_0.tmp_0"):
            self.call(f"pirkit {edit} --for npu.yaml --no-workarounds --force -o out.pdmodel")
            self.assertIn(b"elementwise_max", Path("out.pdmodel").read_bytes())

    def test_diff_compares_weights(self):
        self.assertEqual(self.call(f"pirkit diff {LINEAR} {LINEAR} --weights"), "")


class Conformance(Test):
    def test_profile(self):
        self.call("pirkit-conformance suite -j 1 --profile new.yaml")
        self.assertRegex(Path("new.yaml").read_text(encoding="utf-8"), r"(?s)\nversion: .*matmul:")

    def test_mutations(self):
        self.assertIn("3 of 3", self.call("pirkit-conformance suite -j 1 --mutations"))


if __name__ == "__main__":
    main()
