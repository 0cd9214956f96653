"""OpenVINO on the CPU, through its frontend for `.pdmodel`."""

from . import loaders
from .protocol import Adapter
from .running import run_with

LACKS = (
    "No creator found for|Cannot convert PDPD type"
    "|[Oo]nly support|[Nn]ot support|[Dd]oes ?n.t support|[Uu]nsupported"
)


def start(name: str) -> Adapter:
    version = loaders.prepare("openvino").__version__.partition("-")[0]
    kinds = {"run": run_with(loaders.openvino, has_sequences=False)}
    return Adapter(name, version, "2.6", kinds, lacks=LACKS)
