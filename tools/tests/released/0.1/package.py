"""Uses every public name and keyword of the package pirkit 0.1. Paddle is used if it is there."""

import contextlib
import importlib.resources
import importlib.util
import io
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace

import pirkit
from pirkit import Block, Diagnostic, Error, NamedValue, Operation, Program, Type, Value, check
from pirkit import name_analysis as names

MODELS = Path(__file__).resolve().parent / "stored/models"
OPS = MODELS.parent / "ops.yaml"
LINEAR = MODELS / "linear.pdmodel"
WEIGHTS = MODELS / "linear.pdiparams"
CUSTOM = MODELS / "custom.pdmodel"
CORRECTED = MODELS / "corrected.pdmodel"
TEXT = """{
    (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2xf32>
    (%1) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<-1x2xf32>
    (%2) = "pd_op.add" (%1, %0) {} : (tensor<-1x2xf32>, tensor<2xf32>) -> tensor<-1x2xf32>
    (%3) = "pd_op.fetch" (%2) {col:0,name:"y"} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
}
"""


def op_names(program):
    return [op.name() for op in program.global_block().walk()]


def rules(notes):
    return [note.rule for note in notes]


class Package(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.out = Path(folder.name)

    def test_the_package(self):
        self.assertRegex(pirkit.__version__, r"\d+\.\d+")
        self.assertTrue((importlib.resources.files(pirkit) / "py.typed").is_file())
        starred = {}
        exec("from pirkit import *", starred)
        public = """Block Diagnostic Error NamedValue Operation Program Type Value __version__
            convert diff load name_analysis parse translate_to_new_ir_with_param_map
            translate_to_pir translate_to_pir_with_param_map verify"""
        self.assertLessEqual(set(public.split()), set(starred))

    def test_sources(self):
        data = LINEAR.read_bytes()
        desc = SimpleNamespace(serialize_to_string=lambda: data)
        sources = [str(LINEAR), data, bytearray(data), memoryview(data), desc]
        for source in [*sources, SimpleNamespace(desc=desc)]:
            self.assertIsNone(pirkit.diff(pirkit.translate_to_pir(source), pirkit.load(LINEAR)))

    def test_keywords_of_each_reader(self):
        for read in [
            pirkit.load,
            pirkit.translate_to_pir,
            lambda **options: pirkit.translate_to_pir_with_param_map(**options)[0],
            lambda **options: pirkit.translate_to_new_ir_with_param_map(**options)[0],
        ]:
            self.assertRaises(Error, read, source=CUSTOM)
            self.assertIn("legacy.gap", op_names(read(source=CUSTOM, keep_unknown=True)))
            self.assertIn("custom_op.gap", op_names(read(source=CUSTOM, ops=OPS)))
            self.assertIn("custom_op.gap", op_names(read(source=CUSTOM, ops=[str(OPS)])))
            self.assertIn("reduce-all", rules(read(source=CORRECTED).notes))
            self.assertNotIn("reduce-all", rules(read(source=CORRECTED, like_paddle=True).notes))

    def test_releases_and_parameter_maps(self):
        self.assertEqual(pirkit.load(LINEAR, target="3.0").release, "3.0")
        self.assertEqual(pirkit.translate_to_pir(LINEAR, target="3.1").release, "3.1")
        self.assertEqual(pirkit.parse(text=TEXT, release="3.2", ops=OPS).release, "3.2")
        self.assertEqual(Program(release="2023.06").release, "2023.06")
        program, values = pirkit.translate_to_pir_with_param_map(LINEAR, target="3.0")
        self.assertEqual((program.release, program.param_map()), ("3.0", values))
        program, values = pirkit.translate_to_new_ir_with_param_map(LINEAR)
        self.assertEqual(program.release, "2.6")
        self.assertEqual(values["x"][0].get_defining_op().name(), "pd_op.feed")

    def test_stored_models(self):
        for release in ("3.0", "3.1", "3.2", "3.3"):
            path = MODELS / f"linear-{release}.json"
            self.assertEqual(pirkit.load(path).exact_text(), path.with_suffix(".pir").read_text())

    def test_convert_and_save(self):
        first = self.out / "a/m.json"
        options = {"keep_unknown": False, "like_paddle": True, "ops": OPS, "force": False}
        shapes = {"x": [3, 4]}
        notes = pirkit.convert(
            source=LINEAR,
            output=first,
            target="3.0",
            params=WEIGHTS,
            input_shapes=shapes,
            **options,
        )
        self.assertIsInstance(notes, list)
        self.assertRaises(Error, pirkit.convert, first, first)
        pirkit.convert(first, first, force=True)
        program = pirkit.load(first.parent)
        self.assertEqual(program.release, "3.0")
        self.assertEqual(program.names("x")[0].value.type().shape, [3, 4])
        self.assertRaises(Error, program.save, first)
        self.assertIsInstance(program.save(path=first, target="3.1", force=True), list)
        self.assertEqual(pirkit.load(first).release, "3.1")
        pirkit.load(LINEAR.read_bytes(), params=WEIGHTS).save(str(self.out / "b/m.pdmodel"))
        program.clone().save(self.out / "c/m.pir", keep_unknown=True)
        for folder in "abc":
            self.assertEqual((self.out / folder / "m.pdiparams").read_bytes(), WEIGHTS.read_bytes())

    def test_walking(self):
        program = pirkit.parse(TEXT)
        top = program.global_block()
        w, x, add, fetch = top.ops
        value = add.result(index=0)
        self.assertEqual([type(part) for part in (top, add, value)], [Block, Operation, Value])
        self.assertEqual((str(program), top.walk(), top.parent_op), (TEXT, top.ops, None))
        self.assertEqual((add.name(), add.location, add.blocks()), ("pd_op.add", "4:5", []))
        self.assertEqual(add.operands_source(), [*x.results(), *w.results()])
        self.assertEqual((fetch.operand_source(index=0), add.get_parent_block()), (value, top))
        self.assertEqual((value.get_defining_op(), value.index(), value.block), (add, 0, top))
        self.assertEqual((value.all_used_ops(), value.use_empty()), ([fetch], False))
        self.assertEqual(x.attrs(), {"col": 0, "name": "x"})
        self.assertEqual(len({top, add, value, value.block, top.ops[2], add.result(0)}), 3)
        self.assertTrue(all(repr(part) for part in (program, add, value)))

    def test_types(self):
        tensor = Type.tensor(dtype="float32", shape=(-1, 2))
        vector = Type.vector(elements=[tensor, None])
        self.assertEqual((tensor.kind, tensor.dtype, tensor.shape), ("tensor", "float32", [-1, 2]))
        self.assertEqual((vector.kind, vector.dtype, vector.shape), ("vector", None, None))
        self.assertEqual((vector.elements, repr(tensor)), ([tensor, None], "tensor<-1x2xf32>"))
        self.assertIn(Type.tensor("float32", [-1, 2]), {tensor})

    def test_editing(self):
        program = Program()
        top, tensor = program.global_block(), Type.tensor("float32", [2])
        arg, kwarg = top.add_arg(type=tensor), top.add_kwarg(keyword="k", type=tensor)
        self.assertEqual((top.args(), top.kwargs()), ([arg], {"k": kwarg}))
        last = top.create_op("my.last", [None], [None], {"n": 1})
        holder = top.create_op(
            name="my.holder",
            operands=[kwarg],
            result_types=[tensor],
            attrs=None,
            num_blocks=1,
            before=last,
        )
        self.assertEqual(top.ops, [holder, last])
        last.set_operand(index=0, value=kwarg)
        kwarg.replace_all_uses_with(value=arg)
        top.erase_arg(value=kwarg)
        last.result(0).set_type(type=tensor)
        last.move_before(op=holder)
        self.assertEqual((top.ops, last.operands_source()), ([last, holder], [arg]))
        self.assertEqual(last.result(0).type(), tensor)
        (body,) = holder.blocks()
        last.move_to_block_end(block=body)
        self.assertEqual((body.ops, body.parent_op), ([last], holder))
        holder.erase()
        self.assertEqual([part.erased for part in (kwarg, last, body, top)], [True] * 3 + [False])
        self.assertRaises(Error, holder.name)

    def test_attributes(self):
        op = Program().global_block().create_op("my.op")
        kinds = {"bool": True, "i32": 1, "i64": 2**40, "index": 3, "f32": 0.5, "f64": 0.1}
        kinds |= {"c64": 1j, "c128": 0.1j, "str": "s", "tensor_name": "w", "type": Type.vector([])}
        kinds |= {"intarray": [1], "dtype": "int8", "place": "gpu:1", "layout": "NHWC"}
        kinds |= {"pointer": 16, "opaque": "<a>", "i32[]": [1, 2]}
        for kind, value in kinds.items():
            op.set_attr(name="a", value=value, kind=kind)
            self.assertEqual(op.attrs(), {"a": value})
        self.assertRaises(TypeError, op.set_attr, "a", 2**40, "i32")
        op.set_attr("a", None)
        self.assertEqual(op.attrs(), {})

    def test_names(self):
        program = pirkit.parse(TEXT)
        self.assertIsInstance(program.rename(names={"x": "in"}), list)
        program.set_input_shapes(shapes={"in": [5, 2]})
        found = [(entry.name, entry.role) for entry in program.names()]
        self.assertEqual(found, [("in", "input"), ("w", "parameter"), ("y", "output")])
        (entry,) = program.names(reference="output:y")
        name, role, value = entry
        self.assertEqual(entry, NamedValue(name=name, role=role, value=value))
        self.assertEqual(entry.value.type().shape, [5, 2])
        self.assertNotIn("pd_op.add", op_names(program.extract(inputs=["%2"], outputs=["y"])))
        self.assertIn("pd_op.add", op_names(program.extract(outputs=["%2"])))
        self.assertIsInstance(pirkit.diff(first=program, second=pirkit.parse(TEXT)), str)

    def test_name_analysis(self):
        program = pirkit.parse(TEXT)
        top = program.global_block()
        w = names.get_parameter_value_by_name(program=program, name="w")
        top.create_op("builtin.shadow_output", [w], [], {"output_name": "o"})
        self.assertEqual(names.get_value_input_name(value=w), "w")
        self.assertEqual(names.get_value_output_names(value=w), ["o"])
        self.assertEqual(names.get_value_all_names(value=w), ["w", "o"])
        self.assertEqual(names.get_value_first_name(value=w), "w")
        self.assertIsNone(names.try_get_value_first_name(value=None))
        self.assertFalse(names.has_only_one_value_name(value=w))
        self.assertEqual(names.get_output_value_by_name(program=program, name="o"), w)
        self.assertEqual(
            names.get_value_by_name_in_phi_kernel_program(program=program, name="o"), w
        )
        self.assertEqual(names.get_all_parameter_values(program=program), {"w": w})
        self.assertEqual(names.get_all_named_values(program=program), {"w": w})
        names.set_value_name(value=w, name="v")
        self.assertEqual(names.rename_value(value=w, new_name="u", block=top), {"v": "u", "o": "u"})

    def test_diagnostics(self):
        doubtful = pirkit.load(MODELS / "doubtful.pir")
        self.assertIn(("warning", "V303"), [(d.severity, d.rule) for d in pirkit.verify(doubtful)])
        strict = pirkit.verify(program=doubtful, strict=True)
        self.assertIn(("error", "V303", 4), [(d.severity, d.rule, d.line) for d in strict])

        fields = {"message": "m", "file": "f", "rule": "r", "notes": ("n",), "line": 1, "column": 2}
        fields |= {"block": 3, "op": 4, "offset": 5}
        made = Diagnostic(text="t", severity="error", **fields)
        self.assertEqual(made, Diagnostic("t", "error", *fields.values()))
        self.assertEqual((str(made), made.text), ("t", "t"))
        error = Error(diagnostics=[made])
        self.assertEqual({name: getattr(error, name) for name in fields}, fields)
        self.assertEqual((error.diagnostics, str(error)), ([made], "t"))
        with self.assertRaises(Error) as caught:
            pirkit.parse("{\n  ?\n}")
        self.assertEqual((caught.exception.line, caught.exception.column), (2, 3))

    def check(self, *options):
        """Runs pirkit.check with every option."""
        command = [sys.executable, "-m", "pirkit.check"]
        command += [MODELS / "linear-3.0.json", MODELS / "linear-3.1.json"]
        command += ["--python-a", sys.executable, "--python-b", sys.executable]
        command += ["--input-shape", "x=3,4", "--inputs", self.out / "x.npz", "--seed", "1"]
        command += ["--rtol", "1e-3", "--atol", "1e-4", "--json", *options]
        return subprocess.run(command, capture_output=True, text=True)

    def test_check_takes_its_options(self):
        self.assertEqual(self.check("--python-a", self.out / "absent").returncode, 1)
        self.assertEqual(self.check("--no-such-option").returncode, 2)
        with contextlib.redirect_stderr(io.StringIO()):
            self.assertEqual(check.main(arguments=[str(self.out / "absent")] * 2), 1)

    @unittest.skipUnless(importlib.util.find_spec("paddle"), "needs Paddle 3.1 or later")
    def test_check_reports(self):
        import numpy as np

        np.savez(self.out / "x.npz", x=np.arange(12).reshape(3, 4))
        done = self.check()
        self.assertEqual(done.returncode, 0, done.stderr)
        report = json.loads(done.stdout)
        self.assertEqual((report["version"], report["agree"], len(report["paddle"])), (1, True, 2))
        self.assertIs(report["outputs"][0]["agrees"], True)
        self.assertIsInstance(report["outputs"][0]["detail"], str)


if __name__ == "__main__":
    unittest.main()
