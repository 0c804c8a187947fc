"""The calls of a name that had an unknown receiver, and whose receiver flow can tell."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from graphify.languages.checks import Site
from graphify.languages.values import AS_CALLEE, INSTANCE, Symbol
from graphify.link.memo import TooComplex
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.graph import FLOW, GUESS, WEAK, Edge
from graphify.query.flow.shapes import is_common
from graphify.query.flow.values import Flow, Type, Types
from graphify.query.program import StoredProgram
from graphify.store import GraphStore

#: Methods of more unrelated classes than this are no answer.
_MAX_TARGETS = 3


class Calls:
    def __init__(self, graph: GraphStore, limit: int | None) -> None:
        """No further call is taken up once `limit` files have been read."""
        self._limit = limit
        self._program = StoredProgram(graph)
        self._flow = Flow(self._program)

    @property
    def is_spent(self) -> bool:
        return self._limit is not None and self._flow.sites.cache_info().currsize > self._limit

    def of_name(self, name: str, paths: Iterable[str]) -> list[tuple[str, Edge]]:
        """Return the edges for a name's calls in some files, each after the path of its file."""
        found: dict[tuple[str, str, str], Edge] = {}
        for path in paths:
            for site in () if self.is_spent else self._flow.sites(path).calls.get(name, ()):
                with suppress(TooComplex):
                    for edge in self._edges(site):
                        known = found.setdefault((path, edge.source, edge.target), edge)
                        lines = tuple(sorted({*known.lines, *edge.lines}))
                        found[path, edge.source, edge.target] = known._replace(lines=lines)
        return [(key[0], edge) for key, edge in sorted(found.items())]

    def _edges(self, site: Site) -> Iterator[Edge]:
        callee = site.named
        self._program.begin_reference()
        if callee is None or callee[0] != ex.MEMBER or self._program.meant(site):
            return
        _, receiver, name = callee
        targets = (
            self._targets(site, name, self._flow.types(site.source, receiver))
            or self._targets(
                site, name, self._flow.by_shape(site.source, receiver) if receiver else {}
            )
            or self._targets(site, name, self._own_family(site, name, receiver))
        )
        if len(targets) > 1 and (base := self._overridden(site.path, targets, name)):
            targets = {base: next(iter(targets.values()))}
        for method, (_, why) in targets.items() if len(targets) <= _MAX_TARGETS else ():
            score = GUESS if why.startswith("`") else WEAK
            yield Edge(site.source, method.id, "calls", score, FLOW + why, site.lines)

    def _targets(self, site: Site, name: str, types: Types) -> dict[Symbol, tuple[Type, str]]:
        targets: dict[Symbol, tuple[Type, str]] = {}
        for type, why in types.items():
            for method in self._flow.members(site.path, type, name, AS_CALLEE):
                if method.kind in kinds.FUNCTIONS and method.id:
                    targets.setdefault(method, (type, why))
        return targets

    def _own_family(self, site: Site, name: str, receiver: Expr) -> Types:
        """An override that calls its namesake on its object's own parts is walking a tree."""
        program, method = self._program, self._program.find(site.source)
        owner = program.owner(method) if method and method.name == name else None
        if owner is None or not _is_own_part(receiver) or is_common(program, site.path, name):
            return {}
        namesakes = program.namesakes(owner, name, AS_CALLEE)
        base = program.owner(namesakes[-1]) if len(namesakes) > 1 else None
        why = f"`{name}` of {base.name} calls itself on its parts" if base else ""
        return {Type(base, INSTANCE): why} if base else {}

    def _overridden(
        self, path: str, targets: dict[Symbol, tuple[Type, str]], name: str
    ) -> Symbol | None:
        """Return the method of the nearest class that all the receivers derive from."""
        first, *others = (
            [ancestor.symbol for ancestor in self._program.ancestors(type.symbol)]
            for type, _ in targets.values()
        )
        shared = (each for each in first if all(each in ancestry for ancestry in others))
        methods = (
            m for s in shared for m in self._flow.members(path, Type(s, INSTANCE), name, AS_CALLEE)
        )
        return next((method for method in methods if method.id), None)


def _is_own_part(expression: Any) -> bool:
    """Whether an expression is reached from `self`."""
    if not isinstance(expression, tuple) or not expression:
        return False
    return expression[0] == ex.SELF or any(map(_is_own_part, expression[1:3]))
