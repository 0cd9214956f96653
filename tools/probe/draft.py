"""Drafts YAML entries from the facts of one or more releases, oldest first."""

import difflib
import json
import re
import textwrap
from typing import Any

Facts = dict[str, Any]
Entry = dict[str, str]

ELEMENTS = {
    "Bool": "bool",
    "Int32": "i32",
    "Int64": "i64",
    "Float": "f32",
    "Double": "f64",
    "Str": "str",
    "Scalar": "number",
    "IntArray": "intarray",
    "DataType": "dtype",
    "Place": "place",
}
LEGACY_KINDS = (
    *("int", "float", "string", "ints", "floats", "strings", "bool", "bools", "block", "long"),
    *("blocks", "longs", "doubles", "var", "vars", "double", "scalar", "scalars"),
)
# The kind of legacy attribute that each type is written as, unless a rule says otherwise.
EVIDENT_KINDS = {
    **{"bool": "bool", "i32": "int", "i64": "long", "f32": "float", "f64": "double"},
    **{"str": "string", "number": "float", "dtype": "int", "place": "int", "intarray": "ints"},
    **{"bool[]": "bools", "i32[]": "ints", "i64[]": "longs", "f32[]": "floats"},
    **{"f64[]": "doubles", "str[]": "strings", "number[]": "scalars"},
    **{"ints": "ints", "scalar": "float"},
}
PARTS = ("operands", "attributes", "results")


def kind_of(part: str, field: dict[str, Any]) -> str:
    """The word that a spec uses for the C++ type of an operand, attribute or result."""
    name = field["type"]
    if part == "attributes":
        words = re.findall(r"(\w+)Attribute", name)
        if words == ["Array"]:
            return "any"
        return ELEMENTS[words[-1]] + ("[]" if words[0] == "Array" else "")
    marks = {"IntArray": "ints", "Scalar": "scalar", "Vector": "list", "TensorArray": "array"}
    return next((kind for mark, kind in marks.items() if mark in name), "tensor" if name else "any")


def literal(value: Any, kind: str) -> str | None:
    """A default as the YAML writes it, or None if it has no such form."""
    if isinstance(value, list):
        items = [literal(item, kind.removesuffix("[]")) for item in value]
        is_list = kind.endswith("[]") or kind in ("ints", "intarray")
        return f"[{' '.join(map(str, items))}]" if is_list and None not in items else None
    if kind.endswith("[]") or value is None:
        return None
    if kind in ("str", "dtype", "place"):
        return (value or '""') if isinstance(value, str) and re.fullmatch(r"\w*", value) else None
    if isinstance(value, str):
        return None
    if kind == "bool":
        return json.dumps(bool(value))
    if kind in ("i32", "i64"):
        return str(int(value))
    if kind in ("f32", "f64") or isinstance(value, float):
        text = f"{value:.{17 if kind == 'f64' and len(repr(value)) > 12 else 7}g}"
        return text + ".0" if kind in ("scalar", "number") and text.lstrip("-").isdigit() else text
    return json.dumps(value)


def from_cpp(text: str) -> Any:
    """The value of a default argument, or None for an expression."""
    if text.startswith("{"):
        return [from_cpp(item.strip()) for item in text[1:-1].split(",") if item.strip()]
    if match := re.fullmatch(r"phi::DataType::(\w+)", text):
        return "Undefined" if match[1] == "UNDEFINED" else match[1].lower()
    if re.fullmatch(r"-?[\d.]+(e-?\d+)?[fL]?", text):
        digits = text.rstrip("fL")
        return int(digits) if digits.lstrip("-").isdigit() else float(digits)
    named = {"true": True, "false": False, "phi::CPUPlace()": "cpu"}
    return text[1:-1] if text.startswith('"') else named.get(text)


def release_range(present: list[str], among: list[str]) -> str:
    """Empty if `present`, a run of the releases in `among`, is all of them."""
    first = "" if present[0] == among[0] else present[0]
    last = "" if present[-1] == among[-1] else present[-1]
    return first if first == last else f"{first}..{last}"


def merge(lists: dict[str, list[str]]) -> str:
    """One list from that of each release, in which an item that some lack has its range."""
    merged: list[tuple[str, list[str]]] = []
    previous = None
    for release, items in lists.items():
        live = [i for i, (_, releases) in enumerate(merged) if releases[-1] == previous]
        matcher = difflib.SequenceMatcher(None, [merged[i][0] for i in live], items, autojunk=False)
        for tag, start, end, first, last in reversed(matcher.get_opcodes()):
            if tag == "equal":
                for i in live[start:end]:
                    merged[i][1].append(release)
            else:
                at = live[end] if end < len(live) else len(merged)
                merged[at:at] = [(item, [release]) for item in items[first:last]]
        previous = release
    ranged = [(item, release_range(releases, list(lists))) for item, releases in merged]
    return ", ".join(f"{item} @{span}" if span else item for item, span in ranged)


def forward_name(name: str) -> str:
    return re.sub(r"(_double|_triple)?(_grad)+$", "", name)


def spec_entry(releases: list[Facts], name: str, defaults: dict[str, Any] | None = None) -> Entry:
    """The spec of a PIR op. `defaults` adds to those that its C++ declaration has."""
    forms = {facts["release"]: facts["ops"][name] for facts in releases if name in facts["ops"]}
    declared = {key: from_cpp(text) for key, text in list(forms.values())[-1]["defaults"].items()}
    known = (defaults or {}) | {key: value for key, value in declared.items() if value is not None}

    def item(part: str, field: dict[str, Any]) -> str:
        kind = kind_of(part, field)
        text = field["name"] if kind == "tensor" else f"{kind} {field['name']}"
        takes_default = part == "attributes" or (part == "operands" and kind in ("ints", "scalar"))
        default = literal(known.get(field["name"]), kind) if takes_default else None
        mark = "?" if field.get("optional") else ""
        return f"{text}{mark}={default}" if default else f"{text}{mark}"

    entry = {
        part: merge({r: [item(part, field) for field in form[part]] for r, form in forms.items()})
        for part in PARTS
    }
    entry["releases"] = release_range(list(forms), [facts["release"] for facts in releases])
    inplace = [
        facts["release"]
        for facts in releases
        if name in facts["ops"]
        and all(facts["ops"].get(name + "_", {}).get(p) == facts["ops"][name][p] for p in PARTS)
    ]
    if inplace:
        entry["inplace"] = release_range(inplace, list(forms)) or "true"
    implied = {"results": "out"}
    return {key: text for key, text in entry.items() if text != implied.get(key, "")}


def paddle_slot(names: Facts, legacy_type: str, field: str) -> str:
    """The slot in which Paddle's translator looks for an operand or a result."""
    own = names["arguments"].get(legacy_type, {})
    if field in own or "_grad" not in legacy_type:
        return str(own.get(field, field))
    stem, grad, rest = field.partition("_grad")
    forward = names["arguments"].get(legacy_type.partition("_grad")[0], {})
    return str(forward.get(stem, stem) + (grad + rest).replace("_grad", "@GRAD"))


def regular_slot(slots: dict[str, str], plain: bool, field: str) -> str:
    if field in slots:
        return slots[field]
    if field.endswith("_grad"):
        return regular_slot(slots, plain, field.removesuffix("_grad")) + "@GRAD"
    return field if plain else "".join(word[:1].upper() + word[1:] for word in field.split("_"))


def bindings(releases: list[Facts], legacy_type: str, op: str) -> dict[str, dict[str, str]]:
    """Where each field of a PIR op comes from. A newer release overrides an older one."""
    found: dict[str, dict[str, str]] = {"slots": {}, "attributes": {}, "tensors": {}, "kinds": {}}
    declared = releases[0]["legacy"].get(legacy_type) or {"attributes": {}}
    for facts in (facts for facts in releases if op in facts["ops"]):
        names = facts["names"]
        renamed = names["arguments"].get(legacy_type.partition("_grad")[0], {})
        for part, field in [(p, f) for p in PARTS for f in facts["ops"][op][p]]:
            name, kind = field["name"], kind_of(part, field)
            if part != "attributes" and not field.get("mutable"):
                found["slots"][name] = paddle_slot(names, legacy_type, name)
                continue
            source = found["attributes"][name] = renamed.get(name, name)
            tensors = names["tensors"].get(legacy_type, {}).get(name)
            if tensors and field.get("mutable"):
                found["tensors"][name] = "|".join(tensors)
            if source in declared["attributes"]:
                found["kinds"][name] = LEGACY_KINDS[declared["attributes"][source]]
                if found["kinds"][name] == EVIDENT_KINDS.get(kind):
                    del found["kinds"][name]
            elif field.get("mutable") and source in declared.get("inputs", ()):
                found["tensors"].setdefault(name, found["attributes"].pop(name))
    return found


def rule_entry(
    legacy_type: str, op: str, found: dict[str, dict[str, str]], forward: Entry | None = None
) -> Entry:
    """The shortest rule for `found`. A gradient may be given the entry of its forward op."""

    def inherited(key: str) -> dict[str, str]:
        text = (forward or {}).get(key, "")
        return dict(item.split("=", 1) for item in text.split(", ") if item)

    def irregular_slots(plain: bool) -> dict[str, str]:
        slots: dict[str, str] = {}
        for field, slot in sorted(found["slots"].items(), key=lambda pair: len(pair[0])):
            if regular_slot(inherited("slots") | slots, plain, field) != slot:
                slots[field] = slot
        return {field: slots[field] for field in found["slots"] if field in slots}

    was_plain = "plain_slots" in (forward or {})
    plain = min((was_plain, not was_plain), key=lambda choice: len(irregular_slots(choice)))
    lists = {"slots": irregular_slots(plain)}
    for key in ("attributes", "tensors", "kinds"):
        lists[key] = {
            field: value
            for field, value in found[key].items()
            if value != inherited(key).get(field, field if key == "attributes" else None)
        }
    entry = {"op": op} if op != legacy_type else {}
    if forward and any(key in forward for key in (*lists, "plain_slots")):
        entry["forward"] = forward_name(legacy_type)
    if plain != was_plain:
        entry["plain_slots"] = json.dumps(plain)
    for key, items in lists.items():
        if items:
            entry[key] = ", ".join(f"{field}={value}" for field, value in items.items())
    return entry


def to_yaml(name: str, entries: list[Entry]) -> str:
    """One named entry, or a list of them, indented for its section."""
    lines = [f"  {name}:"]
    for entry in entries:
        for position, (key, text) in enumerate(entry.items()):
            lead = "    " if len(entries) == 1 else "      " if position else "    - "
            # Lines break only after commas.
            whole = re.sub(r"(?<!,) ", "\0", f"{key}: {text or json.dumps(text)}")
            wrapped = textwrap.wrap(
                whole,
                100,
                initial_indent=lead,
                subsequent_indent=" " * (len(lead) + 2),
                break_long_words=False,
                break_on_hyphens=False,
            )
            lines += [line.replace("\0", " ") for line in wrapped]
    return "\n".join(lines) + "\n"
