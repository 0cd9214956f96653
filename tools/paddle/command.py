"""The command under test."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Pirkit:
    program: Path

    def run(self, *arguments: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        command = [self.program, *arguments]
        return subprocess.run(command, input=given, capture_output=True, text=True, check=False)

    def values(self, model: Path, role: str) -> list[dict[str, Any]]:
        """The entries of `pirkit names` that have this role."""
        listing = json.loads(self.run("names", model, "--json", "--keep-unknown").stdout)
        return [entry for entry in listing["names"] if entry["role"] == role]

    def names(self, model: Path, role: str) -> list[str]:
        return [entry["name"] for entry in self.values(model, role)]
