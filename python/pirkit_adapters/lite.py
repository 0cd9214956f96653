"""Paddle Lite: `opt` for x86, and then the light predictor."""

import importlib

from . import loaders
from .protocol import Adapter
from .running import run_with

LACKS = "[Nn]ot supported|[Uu]nsupported|[Nn]ot support|[Oo]nly support|[Nn]o kernels? found"


def start(name: str) -> Adapter:
    loaders.prepare("lite")
    version = importlib.import_module("paddlelite").__version__
    # `opt` keeps what it learns of a model in global tables.
    spoilt_by = ("ok", "rejected")
    kinds = {"run": run_with(loaders.lite)}
    return Adapter(name, version, "2.6", kinds, lacks=LACKS, spoilt_by=spoilt_by)
