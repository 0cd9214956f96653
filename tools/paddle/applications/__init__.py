"""Small networks as users write them, with Paddle's public API alone.

Each direct subclass of `Network` in a file of this folder is one, and is named `FILE.CLASS`.
"""

import re
from pathlib import Path

RESIZED = "resized"  # A folder beside a record, with another at other sizes of the inputs.


def names() -> list[str]:
    """Read from the source, since importing it takes Paddle."""
    return [
        f"{file.stem}.{name}"
        for file in sorted(Path(__file__).parent.glob("*.py"))
        for name in re.findall(r"(?m)^class (\w+)\(Network\):", file.read_text())
    ]
