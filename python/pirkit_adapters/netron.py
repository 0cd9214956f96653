"""Netron, the viewer. Its readers are JavaScript, so netron.mjs answers the protocol in Node.js."""

import importlib
import os
import shutil
import sys
from pathlib import Path
from typing import IO, NoReturn


def take_over(replies: IO[str]) -> NoReturn:
    netron = importlib.import_module("netron")
    node = shutil.which("node")
    if node is None:
        sys.exit("pirkit-adapter: netron needs Node.js. Install it with:\n  apt-get install nodejs")
    os.dup2(replies.fileno(), 1)
    script = Path(__file__).with_suffix(".mjs")
    os.execv(node, [node, str(script), netron.__path__[0], netron.__version__])
