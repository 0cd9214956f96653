"""Speaks protocol 1 to both ends: as a runner to `pirkit serve`, and as an adapter."""

import json
from pathlib import Path

from support import Test, adapter, main, read_json


class Serve(Test):
    def test_recorded_requests(self):
        lines = Path("exchanges.jsonl").read_text(encoding="utf-8").splitlines()
        exchanges = [json.loads(line) for line in lines]
        handshake, *answers = self.serve(*({**e["request"], "unknown": 1} for e in exchanges))
        self.assert_holds(
            {**read_json("handshake.json"), "version": handshake["version"]}, handshake
        )
        self.assertEqual(len(answers), len(exchanges))
        for index, new in enumerate(answers):
            request, old = exchanges[index]["request"], exchanges[index]["answer"]
            with self.subTest(id=request["id"], kind=request["kind"]):
                self.assertEqual(new["status"], old["status"])
                self.assertEqual(new["id"], old["id"])
                # A program that pirkit converts, exports or corrects is open to correction.
                is_fixed = request["kind"] not in ("convert", "export", "translate") or (
                    request["kind"] == "translate" and "like-paddle" in request["options"]
                )
                for name, output in old.get("outputs", {}).items():
                    self.assertTrue(new["outputs"][name])
                    if name == "ops":
                        self.assert_holds(json.loads(output), json.loads(new["outputs"][name]))
                    elif is_fixed or name == "params":
                        self.assertEqual(new["outputs"][name], output)

    def test_an_unknown_option_is_unsupported(self):
        request = {"id": 7, "kind": "parse", "release": "3.3", "inputs": {"text": "{\n}"}}
        answer = self.serve({**request, "options": {"no-such-option": True}})[1]
        self.assert_holds({"id": 7, "status": "unsupported"}, answer)


class Runner(Test):
    def test_a_right_adapter_passes(self):
        report = self.report(f"pirkit-conformance suite {adapter()} --json -")
        self.assertEqual([case["outcome"] for case in report["cases"]], ["passed"] * 14)

    def test_each_outcome(self):
        for behaviour, options, outcome in [
            ("wrong", "translate/relu", "wrong output"),
            ("wrong", "translate/malformed", "wrongly accepted"),
            ("rejected", "translate/relu", "wrongly rejected"),
            ("rejected", "translate/malformed", "passed"),
            ("unsupported", "translate/relu", "unsupported"),
            ("crashed", "translate/malformed", "crashed"),
            ("die", "translate/relu", "crashed"),
            ("hang", "translate/relu --timeout 5", "timed out"),
            ("respace", "translate/relu", "wrong output"),
            ("respace", "translate/relu --structural", "passed"),
        ]:
            with self.subTest(behaviour=behaviour, options=options):
                run = f"pirkit-conformance suite {adapter(behaviour)} --json - --filter {options}"
                (case,) = self.report(run, int(outcome != "passed"))["cases"]
                self.assertEqual(case["outcome"], outcome)

    def test_other_releases(self):
        for release, derived in [("2.6", False), ("3.0", True)]:
            run = f"pirkit-conformance suite {adapter('right ' + release)} --filter translate/relu"
            (case,) = self.report(f"{run} --json -")["cases"]
            self.assert_holds({"outcome": "passed", "derived": derived}, case)


if __name__ == "__main__":
    main()
