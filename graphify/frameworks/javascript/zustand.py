"""A store holds what its initialiser returns, and is a hook that takes a selector too."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.model import expressions as ex
from graphify.model.expressions import Expr


def _store(arguments: list[Argument]) -> Expr:
    e = arguments[0].expression
    while e and e[0] == ex.CALL and e[2]:  # Middleware, as in `persist(immer(initialiser))`.
        e = e[2][-1] if ex.last_name(e[1]) == "combine" else e[2][0]
    store = ex.library("SelectableStore", arguments[0].inner(e).returned().expression)
    return ex.either([store, ex.member(store, "select")])


RESULTS = dict.fromkeys(("create", "createStore", "createWithEqualityFn"), _store)
