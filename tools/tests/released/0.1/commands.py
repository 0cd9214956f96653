"""Uses every command and option of pirkit 0.1, pirkit-conformance and pirkit-regen."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

from support import Test, adapter, main, read_json

LINEAR = "models/linear.pdmodel"
WEIGHTS = "models/linear.pdiparams"
RELEASES = ["2023.06", "2.6", "3.0", "3.1", "3.2", "3.3"]


class Pirkit(Test):
    def names(self, path):
        return [name["name"] for name in self.report(f"pirkit names {path} --json")["names"]]

    def test_usage(self):
        for program in ("pirkit", "pirkit-conformance", "pirkit-regen"):
            self.assertRegex(self.call(f"{program} --version"), r"\d+\.\d+")
            self.assertTrue(self.call(f"{program} --help"))
            self.assertTrue(self.call(f"{program} -h"))
            self.call(f"{program} --no-such-option", 2)
        self.assertTrue(self.call("pirkit convert --help"))
        self.call(f"pirkit convert {LINEAR}", 2)
        self.call(f"pirkit print {LINEAR} --target 1.0", 2)

    def test_options_of_each_command_that_reads_a_program(self):
        for command in [
            "info {model}",
            "convert {model} -o {out}/convert.pir",
            "translate {model}",
            "print {model}",
            "verify {model}",
            "diff {model} {model}",
            "names {model}",
            "rename {model} x=z -o {out}/rename.pir",
            "extract {model} --outputs y -o {out}/extract.pir",
        ]:
            with self.subTest(command):
                line = "pirkit " + command.format(model="models/custom.pdmodel", out="a")
                self.call(f"{line} --ops ops.yaml --ops words.yaml --target 3.0 --like-paddle")
                line = "pirkit " + command.format(model="models/custom.pdmodel", out="b")
                self.call(f"{line} --keep-unknown")
                self.call("pirkit " + command.format(model="absent", out="c"), 1)

    def test_reports_keep_their_members(self):
        for name, command, status in [
            ("info", "info models/linear-written.pdmodel", 0),
            ("info-json", "info models/linear-3.0.json", 0),
            ("verify", "verify models/doubtful.pir models/linear-3.3.pir", 0),
            ("diff", "diff models/linear-3.3.pir models/loop.pir", 1),
            ("diff-same", "diff models/loop.json models/loop.pir", 0),
            ("names", "names models/linear-3.3.json", 0),
            ("ops", "ops gap --ops ops.yaml", 0),
            ("ops-upgrade", "ops one_hot", 0),
        ]:
            with self.subTest(name):
                report = self.report(f"pirkit {command} --json", status)
                self.assert_holds(read_json(f"reports/{name}.json"), report)

    def test_info(self):
        report = self.report(f"pirkit info {LINEAR} --params models/linear-3.0.pdiparams --json")
        self.assertEqual(report["weights"]["file"], "models/linear-3.0.pdiparams")
        report = self.report(f"pirkit info {LINEAR} --params ops.yaml --json", 1)
        self.assertIsInstance(report["weights"]["error"], str)

    def test_translate_and_print(self):
        text = self.call(f"pirkit translate {LINEAR}")
        self.assertIn('"pd_op.relu"', text)
        self.assertEqual(self.call("pirkit translate -", stdin=Path(LINEAR).read_bytes()), text)
        self.assertEqual(self.call("pirkit print -", stdin=text.encode()), text)
        with_map = self.call(f"pirkit translate {LINEAR} --param-map")
        self.assertTrue(with_map.startswith(text + "\n{'"))
        for release in RELEASES:
            exact = self.call(f"pirkit print {LINEAR} --exact --target {release}")
            self.assertRegex(exact, rf"^pir exact \d+ release {release}\n")
        self.call("pirkit translate models/loop.json", 1)
        self.call("pirkit translate models/custom.pdmodel", 1)
        kept = self.call("pirkit translate models/custom.pdmodel --keep-unknown")
        self.assertIn('"legacy.gap"', kept)
        wrong = "pirkit translate models/corrected.pdmodel"
        self.assertNotEqual(self.call(wrong), self.call(f"{wrong} --like-paddle"))

    def test_convert(self):
        self.call(f"pirkit convert {LINEAR} -o a/m.json --target 3.0 --input-shape x=1,4")
        port = {"name": "x", "shape": [1, 4]}
        expected = {"format": "json", "release": "3.0", "inputs": [port]}
        self.assert_holds(expected, self.report("pirkit info a --json"))
        Path("a/inference.yml").write_text("labels: []\n")
        self.call("pirkit convert a --output b/m.pdmodel")
        self.assertEqual(self.report("pirkit info b --json")["format"], "pdmodel")
        self.assert_same_bytes("b/inference.yml", "a/inference.yml")
        self.call(f"pirkit convert - --params {WEIGHTS} -o c/m.pir", 0, Path(LINEAR).read_bytes())
        self.call("pirkit convert a/m.json -o a/m.json --target 3.1", 1)
        self.call("pirkit convert a/m.json -o a/m.json --target 3.1 --force")
        self.assertEqual(read_json("a/m.json")["base_code"]["version"], 2)
        for folder in "abc":
            self.assert_same_bytes(f"{folder}/m.pdiparams", WEIGHTS)
        self.call(f"pirkit convert {LINEAR} -o d/m.json --input-shape x=1,5", 1)
        self.assertFalse(Path("d/m.json").exists())

    def test_verify_and_diff(self):
        self.call(f"pirkit verify {LINEAR} models/doubtful.pir")
        self.call("pirkit verify --strict models/doubtful.pir", 1)
        self.assertEqual(self.call("pirkit diff models/loop.json models/loop.pir"), "")
        self.assertTrue(self.call(f"pirkit diff {LINEAR} models/loop.pir", 1))

    def test_names(self):
        found = self.names(f"{LINEAR} input:x parameter:linear_0.w_0 variable:relu_0.tmp_0 %3")
        self.assertEqual(found[:3], ["x", "linear_0.w_0", "relu_0.tmp_0"])
        self.assertEqual(len(found), 4)
        self.call(f"pirkit names {LINEAR} output:x", 1)

    def test_rename(self):
        pairs = "x=image linear_0.w_0=w linear_0.b_0=b"
        self.call(f"pirkit rename {LINEAR} {pairs} --params {WEIGHTS} -o a/m.json")
        self.call("pirkit rename a/m.json image=z -o a/m.json", 1)
        self.call("pirkit rename a/m.json image=z --output a/m.json --force")
        self.assertLessEqual({"z", "w", "b"}, set(self.names("a")))
        self.assert_same_bytes("a/m.pdiparams", WEIGHTS)

    def test_extract(self):
        cut = "--inputs x --outputs linear_1.tmp_0,linear_1.tmp_1"
        self.call(f"pirkit extract {LINEAR} {cut} --params {WEIGHTS} -o a/m.json")
        self.assert_same_bytes("a/m.pdiparams", WEIGHTS)
        self.call("pirkit extract a/m.json --outputs linear_1.tmp_0 --output a/m.json --force")
        self.assertCountEqual(self.names("a"), ["x", "linear_0.w_0", "linear_1.tmp_0"])

    def test_ops(self):
        self.assertIn("pd_op.relu", self.call("pirkit ops"))
        self.assertIn("pd_op.topk", self.call("pirkit ops top_k_v2 --target 2.6"))
        self.call("pirkit ops custom_op.kinds --ops ops.yaml --target 3.3", 1)


class Conformance(Test):
    def test_selecting(self):
        names = self.call("pirkit-conformance suite --list --filter verify --filter '*/rel?'")
        self.assertEqual(names.split(), ["translate/relu", "verify/strict", "verify/valid"])
        self.call("pirkit-conformance suite/verify/valid.case -j 1")
        self.call("pirkit-conformance --filter json/frozen/conv_3_0 --jobs 2 --timeout 120")
        self.call("pirkit-conformance suite --filter absent", 1)

    def test_reports(self):
        run = f"pirkit-conformance suite --filter verify {adapter('rejected')}"
        self.call(f"{run} --json a.json --junit a.xml --html a.html", 1)
        self.assertFalse(read_json("a.json")["succeeded"])
        junit = ElementTree.parse("a.xml")
        self.assertEqual(
            [len(junit.findall(f".//{tag}")) for tag in ("testcase", "failure")], [2, 1]
        )
        self.assertIn("verify/valid", Path("a.html").read_text(encoding="utf-8"))
        self.assertIn("<testcase", self.call(f"{run} --junit -", 1))
        self.assertIn("verify/valid", self.call(f"{run} --html -", 1))
        self.call("pirkit-conformance --merge a.json --merge reports/results.json --html b.html")
        self.assertIn("model/json", Path("b.html").read_text(encoding="utf-8"))

    def test_known_failures(self):
        run = "pirkit-conformance suite --filter verify --known-failures new.txt"
        self.call(f"{run} {adapter('rejected')} --update")
        self.assertIn("verify/valid", Path("new.txt").read_text().split())
        self.call(f"{run} {adapter('rejected')}")
        self.call(f"{run} {adapter()}", 1)


class Regen(Test):
    def test_rewriting(self):
        case = Path("suite/translate/map.case")
        right = case.read_text()
        case.write_text(right.replace('"pd_op.feed"', '"pd_op.food"'))
        self.call("pirkit-regen suite --filter translate/map --check", 1)
        self.assertIn("pd_op.food", case.read_text())
        self.call("pirkit-regen suite --filter translate/map -j 1 --timeout 120")
        self.assertNotIn("pd_op.food", case.read_text())
        self.call("pirkit-regen suite --filter translate/map --check --jobs 1")
        self.call(f"pirkit-regen suite --filter translate/map {adapter()}")
        self.assertRegex(case.read_text(), r"\norigin: .*replay 1\.0")

    def test_a_frozen_case_is_refused(self):
        case = Path("suite/model/json.case")
        case.write_text(case.read_text().replace('"pd_op.data"', '"pd_op.date"'))
        self.call("pirkit-regen suite --filter model/json", 1)
        self.assertIn("pd_op.date", case.read_text())

    def test_import(self):
        shutil.copy(LINEAR, "twin.pdmodel")
        keys = "--purpose Mine. --level upgrade --options param-map"
        self.call(f"pirkit-regen --import {LINEAR} twin.pdmodel --into new {keys}")
        lines = set(Path("new/twin.case").read_text().splitlines())
        self.assertLessEqual({"purpose: Mine.", "level: upgrade", "options: param-map"}, lines)
        self.assertEqual(self.report("pirkit-conformance new --json -")["counts"]["passed"], 2)


if __name__ == "__main__":
    main()
