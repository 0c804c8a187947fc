"""A call in a loop over a list that is written out stands for one call for each item."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.frameworks.arguments import Argument
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex
from graphify.model.expressions import Expr


def unrolled(use: Use) -> list[Use]:
    """Return the calls that `for (const each of table) app.use(each.path, each.router)` makes."""
    if use.call is None or not (found := _loop_variable(use, use.call[2] or ())):
        return [use]
    variable, collection = found[0], Argument(use.linker, use.scope, found[1])
    items = collection.items()
    if items == [collection] or any(item.path != collection.path for item in items):
        return [use]
    passed = (_replaced(use.call[2], variable, item.expression) for item in items)
    return [use._replace(call=ex.call(use.call[1], each)) for each in passed]


def _loop_variable(use: Use, arguments: Iterable[Expr]) -> tuple[Expr, Expr] | None:
    """Return the first that an argument is, or is a member of, and what it runs through."""
    for e in arguments:
        while e and e[0] in (ex.MEMBER, ex.KEYWORD, ex.CALL):
            e = e[2] if e[0] == ex.KEYWORD else e[1]
        # In a Python module's own code, it is a variable of the module.
        is_name = e is not None and e[0] == ex.NAME
        held = Argument(use.linker, use.scope, e).followed(1).expression if is_name else e
        if held and held[0] == ex.ELEMENT:
            return e, held[1]
        if e and e[0] == ex.PARAMETER and e[1][0] == ex.ARGUMENT and e[2] == 0:
            callee = e[1][1][1]
            if callee and callee[0] == ex.MEMBER and callee[2] in ("forEach", "map", "each"):
                return e, callee[1]
    return None


def _replaced(whole: Any, old: Expr, new: Expr) -> Any:
    if whole == old:
        return new
    return tuple(_replaced(part, old, new) for part in whole) if type(whole) is tuple else whole
