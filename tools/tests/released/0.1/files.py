"""Opens the files that pirkit 0.1 wrote, or that its users wrote for it."""

import gzip
from pathlib import Path

from support import Test, adapter, main, read_json


def models(pattern):
    paths = sorted(Path("models").glob(pattern))
    assert paths, pattern
    return paths


class Models(Test):
    def test_exact_text_prints_back(self):
        for path in models("*.pir"):
            self.assertEqual(self.call(f"pirkit print {path} --exact"), path.read_bytes().decode())

    def test_json_reads_as_its_exact_text(self):
        for path in models("*.json"):
            exact = path.with_suffix(".pir").read_bytes().decode()
            self.assertEqual(self.call(f"pirkit print {path} --exact"), exact)

    def test_a_written_pdmodel_keeps_its_ops(self):
        for path in models("*-written.pdmodel"):
            self.assertEqual(self.legacy_ops(path), read_json(path.with_suffix(".ops")))

    def test_models_verify_and_convert_with_their_weights(self):
        for suffix in ("json", "pir", "pdmodel"):
            for path in models(f"l*.{suffix}"):
                with self.subTest(path):
                    self.call(f"pirkit verify {path}")
                    out = Path("out", path.name)
                    self.call(f"pirkit convert {path} -o {out}/m.json --target 3.3")
                    if path.name.startswith("linear"):
                        self.assert_same_bytes(out / "m.pdiparams", path.with_suffix(".pdiparams"))


class Definitions(Test):
    def test_every_key_is_read(self):
        for name in ("gap", "gap_grad", "gap_", "kinds", "plain", "pick", "my_add"):
            report = self.report(f"pirkit ops {name} --ops ops.yaml --json")
            self.assert_holds(read_json("reports/user_ops.json")[name], report)

    def test_every_shape_family_and_handler_is_known(self):
        self.call("pirkit ops my_while --ops words.yaml")

    def test_a_rule_translates(self):
        text = self.call("pirkit print models/custom.pdmodel --ops ops.yaml --exact --target 3.0")
        line = next(line for line in text.splitlines() if '"custom_op.gap"' in line)
        for attribute in (
            "eps:(Float)0.5",
            "k:(Int32)3",
            "keepdim:true",
            "level:(Int32)7",
            '"max"',
        ):
            self.assertIn(attribute, line)

    def test_a_rule_writes(self):
        self.call("pirkit convert models/custom.pir --ops ops.yaml -o out/m.pdmodel")
        gap = next(op for op in self.legacy_ops("out/m.pdmodel") if op["op"] == "gap")
        added = {"on": True, "count": -1, "sizes": [0], "how": "max", "dims": [2, 3], "flags": [1]}
        self.assert_holds({**added, "k": 3, "keep_dim": True}, gap["attributes"])
        self.assertNotIn("eps", gap["attributes"])
        self.assertEqual(gap["inputs"]["Input"], ["x"])
        self.assertLessEqual({"Out", "Mask", "Scratch"}, set(gap["outputs"]))


class Suite(Test):
    def test_cases_export_as_before(self):
        self.call("pirkit-conformance suite --export out")
        self.assert_holds(read_json("exported/manifest.json"), read_json("out/manifest.json"))
        for old in Path("exported").glob("*/*/*"):
            new = Path("out", *old.parts[1:])
            case = Path("suite", *old.parts[1:3]).with_suffix(".case").read_text(encoding="utf-8")
            with self.subTest(old):
                # A legacy program may be serialised in several ways.
                if f"--- {old.name.replace('.', ' ')} legacy\n" in case:
                    self.assertEqual(self.legacy_ops(new), self.legacy_ops(old))
                else:
                    self.assert_same_bytes(new, old)

    def test_cases_pass(self):
        """Those whose results no correction can change."""
        cases = ["text", "verify", "model/[gjl]*", "translate/[mr]*"]
        filters = " ".join(f"--filter {name}" for name in cases)
        counts = self.report(f"pirkit-conformance suite {filters} --json -")["counts"]
        self.assertEqual(counts["passed"], 10)

    def test_known_failures_and_results(self):
        run = f"pirkit-conformance suite {adapter('rejected')} --known-failures known_failures.txt"
        self.assert_holds(read_json("reports/results.json"), self.report(f"{run} --json -"))
        before = Path("known_failures.txt").read_text().split()
        self.call(f"{run} --update")
        self.assertCountEqual(Path("known_failures.txt").read_text().split(), before)

    def test_results_merge(self):
        matrix = self.call("pirkit-conformance --merge reports/results.json --html page.html")
        self.assertRegex(matrix, r"(?s)replay 1\.0.*wrongly rejected\W+12\b")
        page = Path("page.html").read_text(encoding="utf-8")
        for case in read_json("reports/results.json")["cases"]:
            for key in ("name", "purpose", "detail", "known"):
                self.assertIn(case[key].partition("\n")[0], page)

    def test_no_case_has_lost_its_name(self):
        """Users' lists of known failures hold these names, and one that matches nothing fails."""
        names = gzip.decompress(Path("case_names.txt.gz").read_bytes()).decode().split()
        self.assertEqual(set(names) - set(self.call("pirkit-conformance --list").split()), set())


if __name__ == "__main__":
    main()
