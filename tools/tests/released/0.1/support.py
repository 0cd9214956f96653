"""What commands.py, files.py and protocol.py share. Each takes the folder of pirkit's programs."""

import base64
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Only the type of these members is fixed: they hold wording, times or a verdict open to correction.
FREE = {"message", "detail", "text", "rerun", "seconds", "family", "runs", "reasons", "warnings"}
# These lists may grow, as may any list of objects.
OPEN = {"releases", "kinds", "diagnostics"}


def holds(old, new, key=None):
    """Whether the JSON value `new` has all that `old` has."""
    if key in FREE:
        return type(old) is type(new) or {type(old), type(new)} == {int, float}
    if type(old) is not type(new):
        return False
    if isinstance(old, dict):
        return all(name in new and holds(value, new[name], name) for name, value in old.items())
    if isinstance(old, list) and (key in OPEN or any(isinstance(item, dict) for item in old)):
        return all(any(holds(item, other) for other in new) for item in old)
    return old == new


def read_json(path):
    return json.loads(Path(path).read_bytes())


def adapter(arguments=""):
    """The option that names adapter.py as the implementation."""
    command = shlex.join([sys.executable, "-B", str(HERE / "adapter.py"), *arguments.split()])
    return f"--impl {shlex.quote(command)}"


class Test(unittest.TestCase):
    """Each test runs in a copy of stored/."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(shutil.copytree(HERE / "stored", Path(folder.name, "stored")))

    def call(self, command, status=0, stdin=b""):
        """Checks the exit status of a command, and returns its standard output."""
        program, *arguments = shlex.split(command)
        done = subprocess.run([self.bin / program, *arguments], input=stdin, capture_output=True)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout!r}\n{done.stderr!r}")
        return done.stdout.decode()

    def report(self, command, status=0):
        return json.loads(self.call(command, status))

    def serve(self, *requests):
        """The handshake, then the answers."""
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        answers = self.call("pirkit serve", stdin=lines.encode())
        return [json.loads(line) for line in answers.splitlines()]

    def legacy_ops(self, path):
        model = {"base64": base64.b64encode(Path(path).read_bytes()).decode()}
        request = {"id": 1, "kind": "graph", "release": "3.3", "options": {}}
        return json.loads(
            self.serve({**request, "inputs": {"pdmodel": model}})[1]["outputs"]["ops"]
        )

    def assert_holds(self, old, new):
        self.assertTrue(holds(old, new), f"\n{json.dumps(new)}\nlacks some of\n{json.dumps(old)}")

    def assert_same_bytes(self, first, second):
        self.assertEqual(Path(first).read_bytes(), Path(second).read_bytes(), f"{first}, {second}")


def main():
    Test.bin = Path(sys.argv.pop(1)).resolve()
    unittest.main()
