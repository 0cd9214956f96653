"""Lets any Python run this folder: `python path/to/pirkit_adapters NAME`."""

import importlib
import importlib.util
import sys
from pathlib import Path

folder = Path(__file__).resolve().parent
# On the path, this folder would hide the runtimes' modules, and its parent their NumPy.
sys.path = [entry for entry in sys.path if Path(entry).resolve() != folder]
spec = importlib.util.spec_from_file_location(folder.name, folder / "__init__.py")
assert spec is not None
sys.modules[folder.name] = importlib.util.module_from_spec(spec)
importlib.import_module(f"{folder.name}.command").main()
