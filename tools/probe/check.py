"""Compares pirkit's specs with what a release of Paddle defines."""

from typing import Any

from probe.draft import PARTS, Facts, kind_of


def signature(op: dict[str, Any], part: str, from_paddle: bool) -> list[str]:
    """Attributes have no order, and Paddle declares none of those that are optional."""
    items = []
    for field in op[part]:
        kind = kind_of(part, field) if from_paddle else field["kind"]
        optional = field.get("optional", False) and part != "results"
        if not (optional and part == "attributes"):
            items.append(f"{kind} {field['name']}{'?' * optional}")
    return sorted(items) if part == "attributes" else items


def disagreements(facts: Facts, specs: list[dict[str, Any]]) -> list[str]:
    ours = {spec["name"].removeprefix("pd_op."): spec for spec in specs}
    found = [f"{name}: only Paddle has it" for name in sorted(facts["ops"].keys() - ours.keys())]
    for name, spec in ours.items():
        # Paddle has no table for the ops that give a program its structure.
        if spec["family"] == "builtin":
            continue
        if name not in facts["ops"]:
            found.append(f"{name}: only pirkit has it")
            continue
        for part in PARTS:
            mine, theirs = signature(spec, part, False), signature(facts["ops"][name], part, True)
            # Paddle declares these two for tensors, yet passes tensor arrays through them as well.
            if name in ("feed", "fetch"):
                mine = [item.replace("any ", "tensor ") for item in mine]
            if mine != theirs:
                found.append(f"{name}: {part} are {mine} in pirkit, {theirs} in Paddle")
    return found
