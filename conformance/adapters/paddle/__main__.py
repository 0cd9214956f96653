"""`pirkit-adapter paddle` without the Python package, from a checkout or an installed suite."""

import runpy
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.argv.insert(1, "paddle")
places = (folder / "python/pirkit_adapters" for folder in Path(__file__).resolve().parents)
runpy.run_path(str(next(filter(Path.is_dir, places)) / "__main__.py"), run_name="__main__")
