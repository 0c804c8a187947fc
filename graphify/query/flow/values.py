"""Which of the project's classes an expression may hold, by following it back to its sources.

Each step into another function uses up one of `MAX_STEPS`. That bounds the work for one question,
and makes a result independent of what was asked before.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from graphify.languages.checks import Site
from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    INSTANCE,
    OWN_CLASS,
    STATIC,
    Symbol,
    Value,
    Values,
)
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.expressions import Expr
from graphify.model.graph import UNKNOWN_RECEIVER, WRITES
from graphify.model.roles import is_test
from graphify.query.dispatch import counterparts
from graphify.query.flow.shapes import Shapes
from graphify.query.flow.sites import ADDING, FileSites
from graphify.query.program import StoredProgram

MAX_STEPS = 5
#: Of a function's callers, the first are enough to tell what it takes.
_MAX_CALLERS = 12
_MAX_TYPES = 24
_PASSING = (ex.AWAITED, ex.REFINED, ex.EITHER, ex.OTHERWISE)
# The methods of collections, in any of the languages.
_TAKING = frozenset({"pop", "shift", "first", "last", "get", "find", "fetch", "at", "popleft"})
_KEEPING = frozenset(
    {"values", "slice", "filter", "select", "reject", "reverse", "sort", "copy", "dup", "compact"}
    | {"concat", "flatten", "uniq", "to_a", "freeze"}
)
_VISITING = frozenset({"forEach", "map", "filter", "some", "every", "find", "flatMap"})
_WRAPPING = frozenset({"list", "tuple", "sorted", "reversed", "iter", "set", "frozenset"})


class Type(NamedTuple):
    symbol: Symbol
    #: `INSTANCE`, or `STATIC` for the class or function itself.
    mode: int
    #: It is what a collection holds.
    is_element: bool = False


#: Each with the evidence for it; "" if the linker knows it too.
Types = dict[Type, str]


class Flow:
    def __init__(self, program: StoredProgram) -> None:
        self._program = program
        self.sites = cache(lambda path: FileSites(program, path))
        self._shapes = Shapes(program)
        self.types = cache(self._types)
        self._passed = cache(self._find_passed)
        self._held = cache(self._find_held)
        self._callers = cache(self._find_callers)
        self.by_shape = cache(self._find_by_shape)

    def members(self, path: str, type: Type, name: str, want: int) -> list[Symbol]:
        self._program.begin_reference()
        found = self._program.member(path, (Value(type.symbol, type.mode),), name, want)
        return [] if type.is_element else [v.symbol for v in found if not v.symbol.outside]

    def _types(self, scope: str, e: Expr, steps: int = MAX_STEPS) -> Types:
        """Return what an expression in the code of the node `scope` holds."""
        if e is None:
            return {}
        if e[0] in _PASSING:
            options = e[1:] if e[0] in (ex.EITHER, ex.OTHERWISE) else e[1:2]
            return _joined(self.types(scope, each, steps) for each in options)
        path = ids.split_id(scope)[0]
        self._program.begin_reference()
        named = self._program.evaluate(path, e, AS_VALUE)
        known = self._program.contents(named)
        found = _joined((_own(known), self._followed(scope, e, named, steps)))
        return found or ({} if known else self.by_shape(scope, e))

    def _followed(self, scope: str, e: tuple[Any, ...], named: Values, steps: int) -> Types:
        tag, path = e[0], ids.split_id(scope)[0]
        if tag == ex.LOCAL:
            return self._passed(scope, e[1], steps - 1) if steps else {}
        if tag in (ex.ELEMENT, ex.INDEXED):
            return _elements(self.types(scope, e[1], steps))
        if tag == ex.LITERAL and isinstance(e[1], tuple):
            items = (each[2] if each and each[0] == ex.KEYWORD else each for each in e[1][:4])
            return _collected(_joined(self.types(scope, item, steps) for item in items))
        if tag == ex.PARAMETER and e[1][0] == ex.ARGUMENT and e[2] == 0:
            callee = e[1][1][1]
            visits = callee and callee[0] == ex.MEMBER and callee[2] in _VISITING
            return _elements(self.types(scope, callee[1], steps)) if visits else {}
        if tag == ex.CALL:
            return self._result(scope, e, steps)
        holders = {value.symbol: "" for value in named if not value.symbol.outside}
        if not named and tag == ex.MEMBER:
            for type, why in self.types(scope, e[1], steps).items():
                holders.update(dict.fromkeys(self.members(path, type, e[2], AS_VALUE), why))
        variables = ((s, why) for s, why in holders.items() if s.kind in kinds.VARIABLES and steps)
        return _joined(_because(self._held(s, steps - 1), why) for s, why in variables)

    def _result(self, scope: str, call: tuple[Any, ...], steps: int) -> Types:
        callee, arguments, path = call[1], call[2], ids.split_id(scope)[0]
        values = self._program.contents(self._program.evaluate(path, callee, AS_CALLEE))
        called = {value.symbol: "" for value in values if not value.symbol.outside}
        found: list[Types] = []
        name = ex.last_name(callee)
        if not called and callee and callee[0] == ex.MEMBER:
            receivers = self.types(scope, callee[1], steps)
            for type, why in receivers.items():
                called.update(dict.fromkeys(self.members(path, type, name, AS_CALLEE), why))
            collections = {type: why for type, why in receivers.items() if type.is_element}
            found.append(_elements(collections) if name in _TAKING else {})
            found.append(collections if name in _KEEPING else {})
        elif not called and name in _WRAPPING and values and arguments:
            return self.types(scope, arguments[0], steps)
        elif not called and not values:
            inner = callee[1] if callee and callee[0] == ex.INSTANCE else callee
            classes = self.types(scope, inner, steps).items()
            called = {t.symbol: why for t, why in classes if t.mode == STATIC and not t.is_element}
        for symbol, why in islice(called.items(), _MAX_TYPES):
            if symbol.kind in kinds.CLASSES:
                found.append({Type(symbol, INSTANCE): why})
            elif steps:
                found.append(_because(self._held(symbol, steps - 1), why))
        return _joined(found)

    def _find_held(self, symbol: Symbol, steps: int) -> Types:
        """Return what a function returns, or what a variable or a field is given."""
        self._program.begin_reference()
        found = [_own(self._program.held(symbol))]
        scopes = self._writers(symbol) if symbol.kind == "field" else []
        for scope in scopes or [symbol.id or symbol.path]:
            values = [d.value for d in symbol.declarations[:_MAX_CALLERS] if not d.type]
            found += [self.types(scope, value, steps) for value in values]
        if symbol.kind in ("field", "variable"):
            found += [_collected(each) for each in self._added_to(symbol, steps)]
        return _joined(found)

    def _writers(self, field: Symbol) -> list[str]:
        edges = self._program.graph.incoming([field.id] if field.id else [])
        own = [
            edge.source for path, edge in edges if edge.relation == WRITES and path == field.path
        ]
        return own[:_MAX_CALLERS]

    def _added_to(self, collection: Symbol, steps: int) -> Iterator[Types]:
        calls = self.sites(collection.path).calls
        for site in (site for name in sorted(ADDING) for site in calls.get(name, ())):
            callee = site.named
            receiver = ex.last_name(callee[1]) if callee and callee[0] == ex.MEMBER else ""
            if site.arguments and receiver.lstrip("@$") == collection.name.lstrip("@$"):
                yield self._evident(site, site.arguments[-1], steps, "given")

    def _find_passed(self, scope: str, name: str, steps: int) -> Types:
        """Return what the callers of a function, or of one around it, pass for a parameter."""
        site = Site(ids.split_id(scope)[0], scope, "", None, "", ())
        for function in self._program.enclosing(site):
            names = [p.name for d in function.declarations[:1] for p in d.parameters]
            if name in names:
                places = (name, names.index(name))
                return _joined(
                    self._evident(call, value, steps, "passed")
                    for call in self._callers(function)
                    for place, value in ex.placed(call.arguments or ())
                    if place in places
                )
        return {}

    def _evident(self, site: Site, value: Expr, steps: int, verb: str) -> Types:
        found = self.types(site.source, value, steps)
        place = f"{site.path}:{site.lines[0]}"
        return {
            t: why or f"{verb} {_article(t.symbol.name)} at {place}" for t, why in found.items()
        }

    def _find_callers(self, function: Symbol) -> list[Site]:
        """Return the calls of a function, of what it overrides, and of its unresolved name."""
        graph = self._program.graph
        node = graph.node(function.id) if function.id else None
        if node is None:
            return []
        bases = [each.node.id for each in counterparts(graph, node) if each.role == "base"]
        edges = graph.incoming([node.id, *bases])
        places = [
            (p, e.source, e.lines) for p, e in edges if e.relation in ("calls", "instantiates")
        ]
        if node.kind == "method":
            uses = graph.unresolved(node.name)
            places += [(p, u.source, u.lines) for p, u in uses if u.reason == UNKNOWN_RECEIVER]
        places.sort(key=lambda place: is_test(place[0]))
        found = []
        for path, _, lines in places[:_MAX_CALLERS]:
            for site in (site for line in lines[:2] for site in self.sites(path).on_line[line]):
                if site.arguments and self._may_call(site, function):
                    found.append(site)
        return [*dict.fromkeys(found)]

    def _may_call(self, site: Site, function: Symbol) -> bool:
        if ex.last_name(site.named) == function.name:
            return True
        self._program.begin_reference()
        meant = self._program.meant(site)
        made = [v for value in meant for v in self._program.constructor(value)]
        return any(value.symbol is function for value in (*meant, *made))

    def _find_by_shape(self, scope: str, e: tuple[Any, ...]) -> Types:
        """A name in one file usually means one kind of thing, and else it does in one function."""
        path, is_getter = ids.split_id(scope)[0], e[0] == ex.CALL and not e[2]
        variable = ex.last_name(e[1] if is_getter else e)
        users = self.sites(path).members.get(e, {})
        pooled = {name for names in users.values() for name in names}
        for members in (users.get(scope, set()), pooled):
            if type := self._shapes.single_out(path, members, variable):
                listed = ", ".join(sorted(members)[:4])
                return {
                    Type(
                        type, INSTANCE
                    ): f"`{variable or 'it'}` is used for {listed}, as {_article(type.name)} is"
                }
        return {}


def _own(values: Values) -> Types:
    found: Types = {}
    for value in values:
        symbol = value.symbol
        if symbol.outside:
            found.update(_collected(_own(value.arguments[-1])) if value.arguments else {})
        elif symbol.declarations and symbol.kind not in kinds.TYPES:
            found[Type(symbol, STATIC if value.mode in (STATIC, OWN_CLASS) else INSTANCE)] = ""
    return found


def _joined(options: Iterable[Types]) -> Types:
    found: Types = {}
    for types in options:
        for type, why in types.items():
            if len(found) < _MAX_TYPES:
                found.setdefault(type, why)
    return found


def _because(types: Types, evidence: str) -> Types:
    return {type: why or evidence for type, why in types.items()}


def _collected(types: Types) -> Types:
    return {type._replace(is_element=True): why for type, why in types.items()}


def _elements(types: Types) -> Types:
    return {t._replace(is_element=False): why for t, why in types.items() if t.is_element}


def _article(name: str) -> str:
    return f"{'an' if name[:1].upper() in 'AEIOU' else 'a'} {name}"
