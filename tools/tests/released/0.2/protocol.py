"""Speaks what 0.2 added to protocol 1, to both ends, and uses the options that take an adapter."""

import base64
import json
from pathlib import Path

from support import Test, adapter, main, read_json, read_npy, read_npz


def exchanges():
    lines = Path("exchanges.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def array(field):
    return read_npy(base64.b64decode(field["base64"]))


class Serve(Test):
    def test_recorded_requests(self):
        recorded = exchanges()
        handshake, *answers = self.serve(*({**e["request"], "x": float("inf")} for e in recorded))
        self.assertIn("run", handshake["kinds"])
        self.assertEqual(len(answers), len(recorded))
        for index, new in enumerate(answers):
            old = recorded[index]["answer"]
            with self.subTest(id=old["id"]):
                self.assertEqual((new["id"], new["status"]), (old["id"], old["status"]))
                for name, output in old.get("outputs", {}).items():
                    self.assertTrue(new["outputs"][name])
                    if name.startswith("fetch:"):
                        self.assert_near(array(output), array(new["outputs"][name]))


class Runner(Test):
    def outcomes(self, arguments, status=0):
        report = self.report(f"pirkit-conformance suite -j 1 --json - {arguments}", status)
        return [case["outcome"] for case in report["cases"]]

    def test_a_runtime_gets_its_format(self):
        self.assertEqual(self.outcomes(adapter("run json")), ["passed"] * 3)
        self.assertEqual(self.outcomes(f"{adapter('run pdmodel')} --filter */matmul*"), ["passed"])

    def test_a_wrong_tensor_fails(self):
        wrong = f"{adapter('run json wrong')} --filter */matmul*"
        self.assertEqual(self.outcomes(wrong, 1), ["wrong output"])

    def test_a_reader_is_sent_the_programs_of_value_cases(self):
        self.assertEqual(self.outcomes(adapter("graph json rejected"), 1), ["wrongly rejected"] * 3)

    def test_value_cases_export_with_the_inputs_of_a_request(self):
        self.call("pirkit-conformance suite --export out")
        old, new = read_json("manifest.json"), read_json("out/manifest.json")
        # The manifest says where each file is, so the paths are free.
        for case in old["cases"]:
            (now,) = (other for other in new["cases"] if other["name"] == case["name"])
            self.assertLessEqual(set(case["inputs"]), set(now["inputs"]))
            fetches = now["expected"]["3.3"]["outputs"]
            self.assertEqual(set(fetches), set(case["expected"]["3.3"]["outputs"]))
            recorded = next(e for e in exchanges() if e.get("case") == case["name"])
            for name, path in fetches.items():
                expected = array(recorded["answer"]["outputs"][name])
                self.assert_near(expected, read_npy(Path("out", path).read_bytes()))


class Check(Test):
    def test_a_runtime_that_refuses_leaves_the_smallest_model(self):
        check = f"pirkit check linear.pdmodel --feeds feeds.npz {adapter('run json rejected')}"
        report = self.report(f"{check} --timeout 120 -o bug --json", 1)
        self.assert_holds({"same": False, "agreement": "different"}, report)
        self.assertTrue(read_npz("bug/feeds.npz") and read_npz("bug/expected.npz"))
        self.call("pirkit run bug --feeds bug/feeds.npz")


if __name__ == "__main__":
    main()
