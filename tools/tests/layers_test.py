"""Checks the layers: none reaches upward, public headers need only each other, general passes
name no op and no release, and only the system layer knows the platform."""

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

# Only the system layer may ask which platform it is on. The tests that need POSIX say so by name.
SYSTEM_LAYER = "ir/base/system/"
POSIX_TESTS = re.compile(r".*/tests/(\w+_posix|saving_faults)_test\.cc")
CONDITION = re.compile(r"^\s*#\s*(?:if|elif)(?:n?def)?\b(.*)", re.MULTILINE)
# A condition may name the compiler, and what pirkit's own build defines.
PORTABLE_WORD = re.compile(r"defined|__GNUC__|__clang__|PIRKIT_\w+")
LIBRARY_HEADER = re.compile(
    r"<((absl|benchmark|CLI|Eigen|fmt|fuzzer|gmock|google|gtest|nanobind|sanitizer|unsupported"
    r"|yaml-cpp)/.+|simdjson\.h|zlib\.h)>"
)
# Each is built for one platform alone: the page, and a library that is loaded into Paddle.
FOR_ONE_PLATFORM = ("tools/web/", "python/pirkit_adapters/")


def platform_details(source):
    """The system headers that the code includes, and the platforms' macros that it tests."""
    headers = [
        include
        for include in INCLUDE.findall(source)
        if include.startswith("<")
        and not (STANDARD_OR_PUBLIC.fullmatch(include) or LIBRARY_HEADER.fullmatch(include))
    ]
    conditions = " ".join(line.split("//")[0] for line in CONDITION.findall(source))
    words = re.findall(r"\b[A-Za-z_]\w*", conditions)
    return headers + [word for word in words if not PORTABLE_WORD.fullmatch(word)]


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

    def test_only_the_system_layer_knows_the_platform(self):
        found = {}
        for layer in MAY_USE:
            for path in [*(ROOT / layer).rglob("*.h"), *(ROOT / layer).rglob("*.cc")]:
                file = path.relative_to(ROOT).as_posix()
                is_exempt = file.startswith((SYSTEM_LAYER, *FOR_ONE_PLATFORM))
                if not is_exempt and not POSIX_TESTS.fullmatch(file):
                    found[file] = platform_details(path.read_text(encoding="utf-8"))
        self.assertEqual({file: details for file, details in found.items() if details}, {})

    def test_platform_details_are_found(self):
        source = (
            "#include <unistd.h>\n#include <fmt/format.h>\n#ifdef _WIN32  // Why.\n"
            "# elif defined(__GNUC__) && __APPLE__ > 0\n#endif\n"
        )
        self.assertEqual(platform_details(source), ["<unistd.h>", "_WIN32", "__APPLE__"])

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
