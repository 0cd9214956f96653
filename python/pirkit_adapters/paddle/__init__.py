"""Paddle, of any release from 2.6 on.

Each module of kinds/ answers the kind of its name with `answer(request)`. It may define
SUPPORTED = False, for a release without the feature.
"""

import importlib
import pkgutil

from .. import loaders
from ..protocol import Adapter
from ..running import RARE_DTYPES, run_with
from . import kinds
from .support import RELEASE, VERSION

# An exception may leave Paddle half changed.
SPOILT_BY = ("rejected", "crashed")
# It hands out only the commoner dtypes, and that of 3.0 takes no model without weights.
PREDICTOR_LACKS = (
    r"Unsupported data type|retrieve \(float32\) does not match .* \((complex|int16)"
    r"|Load operator fail to open file ,"
)


def start(name: str) -> Adapter:
    if name == "paddle-predictor":
        answers = {"run": run_with(loaders.LOADERS["predictor"], lacked_dtypes=RARE_DTYPES)}
        return Adapter(name, VERSION, RELEASE, answers, lacks=PREDICTOR_LACKS, spoilt_by=SPOILT_BY)
    answers = {"run": run_with(loaders.executor)}
    for found in pkgutil.iter_modules(kinds.__path__):
        kind = importlib.import_module(f"{kinds.__name__}.{found.name}")
        if getattr(kind, "SUPPORTED", True):
            answers[found.name] = kind.answer
    return Adapter(name, VERSION, RELEASE, answers, spoilt_by=SPOILT_BY)
