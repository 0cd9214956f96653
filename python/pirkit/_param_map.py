"""A parameter map whose objects are made when it is first used, since few callers read it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from pirkit._core import Program, Value, Variables


class LateMap(dict[str, list[Value]]):
    """A `dict` that fills itself at the first call of any method."""

    _pending: Variables | None = None

    @classmethod
    def of(cls, program: Program) -> LateMap:
        variables = Variables(program)
        # Some C code, such as that of `json`, calls no method of a dict that is empty.
        late = cls(variables.first(1))
        late._pending = variables
        return late

    def _fill(self) -> None:
        if (pending := self._pending) is not None:
            dict.update(self, pending.first(None))
            self._pending = None


def _filling(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        for argument in arguments:
            if isinstance(argument, LateMap):
                argument._fill()
        return method(*arguments, **keywords)

    return call


_METHODS = """__contains__ __delitem__ __eq__ __getitem__ __ior__ __iter__ __len__ __ne__ __or__
    __reduce_ex__ __repr__ __reversed__ __ror__ __setitem__ clear copy get items keys pop popitem
    setdefault update values"""
for _name in _METHODS.split():
    setattr(LateMap, _name, _filling(getattr(dict, _name)))
