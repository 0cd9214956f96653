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


def effect_faults(spec: dict[str, Any], op: dict[str, Any]) -> list[str]:
    """Paddle's tables leave some effects out, so a spec may state more than they do."""
    fields = {field["name"] for part in PARTS for field in op[part]}
    pairs = {**op["view"], **op["inplace"]}.items()
    theirs = {f"updates {result}={x}" for result, x in pairs if {result, x} <= fields}
    mine = {effect for effect in spec["effects"] if effect.startswith("updates ")}
    faults = []
    if theirs and mine != theirs:
        faults.append(f"it has {sorted(mine)} in pirkit, {sorted(theirs)} in Paddle")
    if op["side_effect"] and not spec["effects"]:
        faults.append("it has a side effect in Paddle, and none in pirkit")
    return faults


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
        found += [f"{name}: {fault}" for fault in effect_faults(spec, facts["ops"][name])]
        for part in PARTS:
            mine, theirs = signature(spec, part, False), signature(facts["ops"][name], part, True)
            # Paddle declares these two for tensors, yet passes tensor arrays through them as well.
            if name in ("feed", "fetch"):
                mine = [item.replace("any ", "tensor ") for item in mine]
            if mine != theirs:
                found.append(f"{name}: {part} are {mine} in pirkit, {theirs} in Paddle")
    return found
