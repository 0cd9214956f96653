"""Grades and checks runtimes with known faults, as a user would. Usage: grading_test.py BIN"""

from __future__ import annotations

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.argv.pop(1)).resolve()
TENSOR = "tensor<2x3xf32>"


def faulty(*words: str) -> str:
    script = Path(__file__).with_name("faulty_adapter.py")
    return shlex.join([sys.executable, str(script), str(BIN / "pirkit"), *words])


def chain(*ops: str) -> str:
    """A program that adds a weight to its input, and then applies each op in turn."""
    port = 'dtype:float32,name:"x",place:Place(cpu),shape:[2,3]'
    lines = [
        f'(%x) = "pd_op.data" () {{{port}}} : () -> {TENSOR}',
        f'(%w) = "builtin.parameter" () {{parameter_name:"w",persistable:[true]}} : () -> {TENSOR}',
        f'(%0) = "pd_op.add" (%x, %w) {{}} : ({TENSOR}, {TENSOR}) -> {TENSOR}',
    ]
    for i, op in enumerate([*ops, "fetch"]):
        attributes = 'col:0,name:"y"' if op == "fetch" else ""
        lines.append(f'(%{i + 1}) = "pd_op.{op}" (%{i}) {{{attributes}}} : ({TENSOR}) -> {TENSOR}')
    return "{\n" + "\n".join(lines) + "\n}\n"


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def run_program(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.folder, input="", capture_output=True, text=True, timeout=300
        )


class Grading(InFolder):
    def grade(self, impl: str, *globs: str) -> dict[str, Any]:
        filters = [word for glob in globs for word in ("--filter", glob)]
        arguments = [ROOT / "golden", "-j1", "--impl", impl, "--json", "-", *filters]
        report = json.loads(self.run_program(BIN / "pirkit-conformance", *arguments).stdout)
        return {case["name"]: case for case in report["cases"]}

    def test_a_right_runtime_passes_in_either_format(self) -> None:
        for form in ("json", "pdmodel"):
            cases = self.grade(faulty("none", form), "run/patterns/chain_conv*").values()
            self.assertEqual({case["outcome"] for case in cases}, {"passed"}, form)

    def test_floats_that_are_two_percent_off_fail_most_cases(self) -> None:
        outcomes = [case["outcome"] for case in self.grade(faulty("scaled"), "run").values()]
        self.assertGreaterEqual(outcomes.count("wrong output"), 0.7 * len(outcomes))

    def test_a_reader_is_graded_on_other_kinds_of_case(self) -> None:
        names = ["run/math/sin_basic", "run/math/cos_basic", "ops/math/sin", "ops/math/cos"]
        cases = self.grade(faulty("reader", "pdmodel", "json"), *names)
        self.assertEqual([cases[name]["outcome"] for name in names], ["wrong output", "passed"] * 2)
        self.assertEqual({case["kind"] for case in cases.values()}, {"graph"})
        self.assertIn("(as json)", cases["ops/math/sin"]["detail"])

    def test_mutations_name_the_attributes_that_no_case_notices(self) -> None:
        def report(glob: str) -> str:
            arguments = [ROOT / "golden", "--mutations", "--filter", glob]
            return self.run_program(BIN / "pirkit-conformance", *arguments).stdout

        self.assertRegex(report("run/math/topk_basic"), r"unnoticed in topk: axis largest")
        self.assertNotRegex(report("run/math/topk*"), r"unnoticed in topk:.*(axis|largest)")

    def test_the_cases_notice_nearly_all_mutations(self) -> None:
        text = self.run_program(BIN / "pirkit-conformance", ROOT / "golden", "--mutations").stdout
        self.assertGreaterEqual(float(re.findall(r"can matter: .*\((.*)%\)", text)[0]), 95, text)
        self.assertNotIn("listed as inert", text)


class CheckImplementation(InFolder):
    def check(self, fault: str, *more: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "net.pir").write_text(chain("tanh", "exp", "sqrt", "sin", "abs", "atan"))
        return self.run_program(BIN / "pirkit", "check", "net.pir", "--impl", faulty(fault), *more)

    def computing_ops(self) -> list[str]:
        text = self.run_program(BIN / "pirkit", "print", "bug").stdout
        return re.findall(r'"pd_op\.(?!data|fetch)(\w+)"', text)

    def test_a_right_runtime_agrees_and_nothing_is_written(self) -> None:
        self.assertEqual(self.check("none", "-o", "bug").returncode, 0)
        self.assertFalse((self.folder / "bug").exists())

    def test_a_wrong_op_is_named_and_saved_alone(self) -> None:
        done = self.check("sine", "-o", "bug/", "--json")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(json.loads(done.stdout)["parting"]["ops"][0]["op"], "pd_op.sin")
        self.assertEqual(self.computing_ops(), ["sin"])
        again = ["check", "bug", "--feeds", "bug/feeds.npz", "-o", "again", "--impl"]
        self.assertEqual(self.run_program(BIN / "pirkit", *again, faulty("none")).returncode, 0)
        self.assertIn("sin", self.run_program(BIN / "pirkit", *again, faulty("sine")).stdout)

    def test_a_fault_that_needs_two_ops_keeps_both(self) -> None:
        self.assertIn("= pd_op.sin", self.check("fusion", "-o", "bug").stdout)
        self.assertEqual(self.computing_ops(), ["exp", "sin"])

    def test_a_refusal_is_traced_to_its_op(self) -> None:
        done = self.check("refusal", "-o", "bug")
        self.assertRegex(done.stdout, r"(?s)= pd_op.sin.*it refuses the model: no sines here")

    def test_misuse_is_refused_and_harms_nothing(self) -> None:
        self.assertIn("no empty folder", self.check("sine", "-o", ".").stderr)
        self.assertIn("lacks the kind run", self.check("reader").stderr)
        self.assertEqual(self.check("none", "net.pir").returncode, 2)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["net.pir"])


class AdapterCommand(InFolder):
    def start(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # -S hides any installed runtime.
        return self.run_program(sys.executable, "-BS", ROOT / "python/pirkit_adapters", *arguments)

    def test_a_missing_package_gives_the_command_that_installs_it(self) -> None:
        for name, package in [("openvino", "openvino"), ("paddle", "paddlepaddle")]:
            done = self.start(name)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(f"-m pip install {package}", done.stderr)
        self.assertIn("python3.7 -m pip install paddlelite", self.start("lite").stderr)

    def test_a_missing_python_is_named(self) -> None:
        self.assertIn("cannot run ./nowhere", self.start("lite", "--python", "./nowhere").stderr)

    def test_the_manuals_adapter_is_short(self) -> None:
        self.assertLess(len((ROOT / "examples/adapter.py").read_text().splitlines()), 40)


if __name__ == "__main__":
    unittest.main()
