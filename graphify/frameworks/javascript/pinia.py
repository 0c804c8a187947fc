"""`defineStore` gives a function whose result has the store's actions and getters."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.model import expressions as ex
from graphify.model.expressions import Expr


def _store(arguments: list[Argument]) -> Expr:
    definition = arguments[:2][-1]
    parts = [part.expression for key in ("actions", "getters") if (part := definition.get(key))]
    return ex.function(ex.either(parts)) if parts else definition.expression


RESULTS = {"defineStore": _store}
