"""A component that is loaded late, as by `React.lazy`, is the one that it loads."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument
from graphify.model import expressions as ex
from graphify.model.expressions import Expr


def _loaded(arguments: list[Argument]) -> Expr:
    loaded = ex.awaited(arguments[0].returned().expression)
    return ex.otherwise(ex.member(loaded, "default"), loaded)


RESULTS = dict.fromkeys(("lazy", "dynamic", "defineAsyncComponent", "loadable"), _loaded)
