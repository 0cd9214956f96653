"""Opens the files that pirkit 0.2 wrote, or that its users wrote for it."""

import gzip
import json
from pathlib import Path

from support import Test, main, read_json, read_npz


def read_safetensors(path):
    data = Path(path).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    entries = json.loads(data[8:start])
    entries.pop("__metadata__", None)
    return {
        name: (entry["dtype"], entry["shape"], data[start:][slice(*entry["data_offsets"])])
        for name, entry in entries.items()
    }


class Arrays(Test):
    def test_named_weights_open_whole_and_are_written_alike(self):
        for suffix, read in [("npz", read_npz), ("safetensors", read_safetensors)]:
            with self.subTest(suffix):
                stored = f"weights.{suffix}"
                self.call(f"pirkit convert linear.pdmodel --params {stored} -o {suffix}/m.json")
                self.assert_same_bytes(f"{suffix}/m.pdiparams", "linear.pdiparams")
                self.call(f"pirkit weights linear.pdmodel -o new.{suffix}")
                self.assertEqual(read(f"new.{suffix}"), read(stored))

    def test_feeds_give_the_stored_outputs(self):
        self.call("pirkit run linear.pdmodel --feeds feeds.npz -o new.npz")
        old, new = read_npz("outputs.npz"), read_npz("new.npz")
        self.assertEqual(list(new), list(old))
        for name in old:
            self.assert_near(old[name], new[name])


class Profiles(Test):
    def test_profiles_are_read_and_obeyed(self):
        report = self.report("pirkit info linear.pdmodel --for npu.yaml --for every.yaml --json")
        self.assert_holds(read_json("reports/info-profiles.json"), report)
        self.call("pirkit convert linear.pdmodel --for every.yaml -o out/m.json")
        written = Path("out/m.json").read_text(encoding="utf-8")
        self.assertEqual(json.loads(written)["base_code"]["version"], 1)
        self.assertNotIn('"1.relu"', written)

    def test_a_derived_profile_is_read(self):
        (runtime,) = self.report("pirkit info linear.pdmodel --for derived.yaml --json")["runtimes"]
        self.assert_holds({"title": "pirkit", "format": "json"}, runtime)


class Definitions(Test):
    def test_every_key_and_word_is_read(self):
        report = self.report("pirkit ops track --ops ops.yaml --ops words.yaml --json")
        self.assert_holds(read_json("reports/ops.json"), report)

    def test_dims_infers_a_shape(self):
        wrong = Path("track.pir").read_text(encoding="utf-8").replace("5x8", "5x9")
        Path("wrong.pir").write_text(wrong, encoding="utf-8")
        report = self.report("pirkit verify track.pir wrong.pir --ops ops.yaml --json")
        rules = [[found["rule"] for found in file["diagnostics"]] for file in report["files"]]
        self.assertEqual(rules, [[], ["V303"]])

    def test_a_translation_rule_writes(self):
        self.call("pirkit convert track.pir --ops ops.yaml -o out/m.pdmodel")
        written = Path("out/m.pdmodel").read_bytes()
        self.assertIn(b"Bias", written)
        self.assertIn(b"scales", written)
        self.assertNotIn(b"Mask", written)

    def test_a_renamed_field_follows_the_release(self):
        self.call("pirkit convert track.pir --ops ops.yaml --target 2.6 -o old.pir")
        self.assertIn("keep_dim:true", Path("old.pir").read_text(encoding="utf-8"))


class Suite(Test):
    def test_value_cases_pass(self):
        report = self.report("pirkit-conformance suite -j 1 --json -")
        self.assert_holds(read_json("reports/results.json")["cases"], report["cases"])

    def test_no_case_has_lost_its_name(self):
        names = gzip.decompress(Path("case_names.txt.gz").read_bytes()).decode().split()
        self.assertEqual(set(names) - set(self.call("pirkit-conformance --list").split()), set())


if __name__ == "__main__":
    main()
