"""Checks the layers: none reaches upward, public headers need only each other, and general passes
name no op and no release."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ["ir", "semantics", "analysis", "transform", "translate", "model"]
MAY_USE = {
    **{library: LIBRARIES[:index] for index, library in enumerate(LIBRARIES)},
    "conformance": LIBRARIES,
    "python": LIBRARIES,
    "bench": [*LIBRARIES, "conformance"],
    "fuzz": [*LIBRARIES, "conformance"],
    "tools": [*LIBRARIES, "conformance", "bench"],
    "examples": LIBRARIES,
}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"][^>"]+[>"])', re.MULTILINE)
# A C++ standard header has neither a folder nor an extension.
STANDARD_OR_PUBLIC = re.compile(r"<([a-z_]+|pirkit/.+)>")

# These ask the specs. The ops of structure have their names in one header.
GENERAL_PASSES = ["analysis", "model", "semantics/types", "semantics/run", "transform/shapes"]
GENERAL_PASSES += [f"transform/engine/{name}" for name in ("driver", "log", "ranges")]
STRUCTURE = ROOT / "ir/core/structure.h"
OP_NAME = re.compile(r'"(?:pd_op|builtin|cf|legacy)\.\w+"')
RELEASE = re.compile(r"Release::k\d\w*")


def particulars(source):
    """The op names and release numbers in the code, comments aside."""
    code = re.sub(r"//.*", "", source)
    return OP_NAME.findall(code) + RELEASE.findall(code)


def fault(file, include):
    """Why `file`, a path from the root, may not have this include; or None."""
    layer, folder = file.split("/")[:2]
    parts = include[1:-1].split("/")
    if ".." in parts:
        return "includes start at the root"
    if (folder == "include" or layer == "examples") and not STANDARD_OR_PUBLIC.fullmatch(include):
        return "users have only the standard library and <pirkit/...>"
    used = parts[1] if parts[0] == "pirkit" else parts[0]
    if used in MAY_USE and used != layer and used not in MAY_USE[layer]:
        return f"{layer} may not use {used}"
    return None


class Layers(unittest.TestCase):
    def test_the_tree(self):
        faults = []
        for layer in MAY_USE:
            for path in sorted((ROOT / layer).rglob("*")):
                if path.suffix not in (".h", ".cc"):
                    continue
                file = path.relative_to(ROOT).as_posix()
                for include in INCLUDE.findall(path.read_text(encoding="utf-8")):
                    if why := fault(file, include):
                        faults.append(f"{file}: {include}: {why}")
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_every_built_folder_is_a_layer(self):
        built = {path.parent.name for path in ROOT.glob("*/CMakeLists.txt")}
        self.assertLessEqual(set(LIBRARIES), built)
        self.assertLessEqual(built, set(MAY_USE))

    def test_general_passes_name_no_op_and_no_release(self):
        found = {}
        for prefix in GENERAL_PASSES:
            files = [*ROOT.glob(f"{prefix}.*"), *ROOT.glob(f"{prefix}/**/*.*")]
            self.assertTrue(files, prefix)
            for path in files:
                if path.suffix in (".h", ".cc") and "tests" not in path.relative_to(ROOT).parts:
                    found[str(path)] = particulars(path.read_text(encoding="utf-8"))
        self.assertEqual({path: names for path, names in found.items() if names}, {})
        self.assertLessEqual(len(particulars(STRUCTURE.read_text(encoding="utf-8"))), 20)

    def test_particulars_are_found(self):
        source = 'if (name == "pd_op.relu" && target < Release::k3_1) {}  // "pd_op.abs"'
        self.assertEqual(particulars(source), ['"pd_op.relu"', "Release::k3_1"])

    def test_faults_are_found(self):
        for file, line in [
            ("ir/core/a.cc", "#include <pirkit/analysis/verifier.h>"),
            ("analysis/names/a.cc", '# include "translate/legacy/program.h"'),
            ("translate/tests/a.cc", '#include "../../conformance/cases/case.h"'),
            ("ir/include/pirkit/ir/a.h", "#include <fmt/format.h>"),
            ("ir/include/pirkit/ir/a.h", "#include <unistd.h>"),
            ("ir/include/pirkit/ir/a.h", '#include "ir/base/arena.h"'),
        ]:
            with self.subTest(line):
                self.assertIsNotNone(fault(file, INCLUDE.findall(line)[0]))


if __name__ == "__main__":
    unittest.main()
