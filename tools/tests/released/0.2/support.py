"""The support code of 0.1, turned to this folder and made tolerant of rounding."""

import array
import ast
import importlib.util
import math
import shutil
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
OLD = HERE.parent / "0.1"

spec = importlib.util.spec_from_file_location("old_support", OLD / "support.py")
old_support = importlib.util.module_from_spec(spec)
spec.loader.exec_module(old_support)
holds_exactly = old_support.holds


def holds(old, new, key=None):
    """As in 0.1, but floats need only be near, and the measured version of a runtime is free."""
    if key == "version" and isinstance(old, str):
        return isinstance(new, str)
    if key not in old_support.FREE:
        if {type(old), type(new)} in ({float}, {int, float}):
            return math.isclose(old, new, rel_tol=1e-4, abs_tol=1e-5)
        if key == "elements" and isinstance(old, list):
            return len(old) == len(new) and all(map(holds, old, new))
    return holds_exactly(old, new, key)


old_support.HERE = HERE
old_support.FREE |= {"notes", "causes", "command"}
old_support.holds = holds
adapter, main, read_json = old_support.adapter, old_support.main, old_support.read_json


def read_npy(data):
    """The dtype, the shape and the bytes of the elements."""
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    return header["descr"], header["shape"], data[start:]


def read_npz(path):
    with zipfile.ZipFile(path) as archive:
        return {name: read_npy(archive.read(name)) for name in archive.namelist()}


class Test(old_support.Test):
    """Each test runs in a copy of stored/, with the models of 0.1 beside its files."""

    def setUp(self):
        super().setUp()
        shutil.copytree(OLD / "stored/models", ".", dirs_exist_ok=True)

    def assert_near(self, old, new):
        """For two results of `read_npy`. Only float32 may differ, by rounding."""
        self.assertEqual(old[:2], new[:2])
        if old[0] != "<f4":
            return self.assertEqual(old[2], new[2])
        for a, b in zip(array.array("f", old[2]), array.array("f", new[2])):  # noqa: B905
            self.assertTrue(holds(a, b) or (math.isnan(a) and math.isnan(b)), f"{a} became {b}")
