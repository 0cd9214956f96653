"""Paddle Lite: `opt` for x86, and then the light predictor."""

from pathlib import Path

from . import loaders
from .protocol import Adapter
from .running import RARE_DTYPES, run_with

LACKS = (
    "Unknown var type|Can.t find a .calib. kernel|[Nn]o kernels? found"
    "|[Uu]nsupport|[Nn]ot support|[Oo]nly support|has not been implemented"
)


def start(name: str) -> Adapter:
    # The package does not tell its version, and Python 3.7 has no importlib.metadata.
    installed = Path(loaders.prepare("lite").__file__).parents[1].glob("paddlelite-*.dist-info")
    version = next((folder.stem.partition("-")[2] for folder in installed), "")
    # `opt` keeps what it learns of a model in global tables.
    spoilt_by = ("ok", "rejected")
    kinds = {"run": run_with(loaders.lite, lacked_dtypes=(*RARE_DTYPES, "float16"))}
    return Adapter(name, version, "2.6", kinds, lacks=LACKS, spoilt_by=spoilt_by)
