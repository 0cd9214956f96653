"""Name analysis, answered by Paddle's C++ functions."""

import re
import shutil

from ...protocol import Outputs, Request, Unsupported
from ..probe.graph import Handle, build, collect, listed, native
from ..support import RELEASE

SUPPORTED = RELEASE == "3.3" and shutil.which("g++") is not None

WORD = re.compile(r'"[^"]*"|\S+')
BY_NAME = ("GetParameterValueByName", "GetOutputValueByName", "GetValueByNameInPhiKernelProgram")
EDITS = ("erase_arg", "mark", "set_operand", "replace_all_uses", "move_before", "erase")


class Script:
    def __init__(self, program: Handle) -> None:
        self.adopt(program)

    def adopt(self, program: Handle) -> None:
        self.program = program
        self.parts: dict[str, list[Handle]] = {"%": [], "%arg_": [], "op": [], "block": []}
        top = native("top_block", program)
        self.enter(top)
        self.walk(top)

    def enter(self, block: Handle) -> None:
        self.parts["block"].append(block)
        self.parts["%arg_"] += listed("args", block)

    def walk(self, block: Handle) -> None:
        for op in listed("ops", block):
            self.parts["op"].append(op)
            self.parts["%"] += listed("results", op)
            for visit in (self.enter, self.walk):
                for inner in listed("blocks", op):
                    visit(inner)

    def labels(self) -> dict[str, Handle]:
        labels: dict[str, Handle] = {"null": None}
        for prefix, handles in self.parts.items():
            labels |= {f"{prefix}{number}": handle for number, handle in enumerate(handles)}
        for block in reversed(self.parts["block"]):
            labels |= {
                f"%kwarg_{name}": handle for name, handle in collect("list_kwargs", block)[1]
            }
        return labels

    def show(self, name: str | None, handle: Handle = None) -> str:
        if name is not None:
            return f'"{name}"'
        # Paddle may reuse the address of what was erased, so the newest label counts.
        return {handle: label for label, handle in self.labels().items()}[handle]

    def call(self, function: str, words: list[Handle | str]) -> str:
        value, name, block = (*([None] if function in BY_NAME else []), *words, None, None, None)[
            :3
        ]
        succeeded, emitted = collect("call", function, self.program, value, name or "", block)
        items = [self.show(*item) for item in emitted]
        if not succeeded:
            return "error"
        if function == "SetValueName":
            return "ok"
        if function == "HasOnlyOneValueName":
            return items[0].strip('"')
        if function == "RenameValue" or function.startswith("GetAll"):
            entries = sorted(zip(items[::2], items[1::2], strict=True), key=lambda e: e[0][1:-1])
            return "{" + ", ".join(f"{key}: {item}" for key, item in entries) + "}"
        if function.endswith("Names"):
            return f"[{', '.join(items)}]"
        return items[0] if items else "none"

    def run(self, line: str) -> str:
        step, *words = WORD.findall(line)
        labels = self.labels()
        arguments = [word[1:-1] if word.startswith('"') else labels[word] for word in words]
        if step[0].isupper():
            return self.call(step, arguments)
        if step in EDITS:
            native(step, *arguments)
        elif step == "clone":
            self.adopt(native("clone_program", self.program))
        elif step in ("add_arg", "add_kwarg"):
            added = native(step, *arguments)
            self.parts["%arg_"] += [added] if step == "add_arg" else []
            return self.show(None, added)
        elif step == "is_marked":
            return "true" if native(step, *arguments) else "false"
        elif step in ("kwargs", "operands"):
            items = [self.show(*item) for item in collect(f"list_{step}", *arguments)[1]]
            return f"[{', '.join(sorted(items) if step == 'kwargs' else items)}]"
        else:
            raise Unsupported(f"no step is named {step}")
        return "ok"


def answer(request: Request) -> Outputs:
    try:
        script = Script(build(request.binary("program").decode())[0])
    except NotImplementedError as error:
        raise Unsupported(str(error)) from error
    lines = filter(None, map(str.strip, request.binary("script").decode().split("\n")))
    return {"answers": "".join(f"{line} -> {script.run(line)}\n" for line in lines)}
