"""What a template's names hold.

A view publishes each value that it passes as an expression of its own file, which is evaluated only
when a template asks. No row then depends on another, even where a template includes itself.
"""

from __future__ import annotations

from ast import literal_eval
from typing import Any

from graphify.languages.rules import Linker, Rules
from graphify.languages.shared.globals import nearest
from graphify.languages.templates.template import ATTRIBUTE, VARIABLE
from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    OPAQUE,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model import ids, kinds
from graphify.model.facts import DERIVED, TEMPLATE
from graphify.model.graph import FAIR, STRONG

#: A template's path and a name -> a file, and the `repr` of the expression that it passes.
PASSED = "template values"
#: In place of a name: an object whose members the template sees, as that of a component.
OBJECT = "*"
#: A template's path -> each file that renders it, and "shared" if it sees that one's variables.
RENDERERS = "template renderers"
#: A name -> the id of a helper, a filter or a pipe. The name of the engine goes before it.
FUNCTIONS = "functions"

#: A layout has most of a project's templates above it, and their namesakes have little in common.
_MAX_SHARING = 12
#: In these languages, `a.name` may call `getName()`.
_WITH_GETTERS = (".java", ".kt", ".php")


class TemplateRules(Rules):
    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        how, receiver = detail
        if how == VARIABLE:
            return linker.memo((PASSED, path, name), _variable, linker, path, name)
        receivers = linker.resolve(path, receiver)
        if how == ATTRIBUTE:
            return _held(linker, members(linker, receivers, name))
        return alternatives(filter(None, (_items(linker, path, each) for each in receivers)), FAIR)


def engine_of(linker: Linker, path: str) -> str:
    """A page that only may be a template is one if something renders it. Otherwise this is ""."""
    engine: str = next(iter(linker.notes(path, TEMPLATE)), "")
    if engine or not linker.rows(DERIVED + RENDERERS, path):
        return engine
    return "angular" if linker.rows(DERIVED + PASSED, f"{path} {OBJECT}") else "jinja"


def passed(linker: Linker, path: str, name: str) -> Values:
    rows = linker.rows(DERIVED + PASSED, f"{path} {name}")[: 2 * _MAX_SHARING]
    found = (linker.resolve(home, literal_eval(code)) for home, code in rows)
    return capped(alternatives(filter(None, found), FAIR), STRONG)


def members(linker: Linker, receivers: Values, name: str) -> Values:
    return alternatives(filter(None, (_member(linker, each, name) for each in receivers)), FAIR)


def functions(linker: Linker, path: str, engine: str, name: str) -> Values:
    """Return the helpers, filters or pipes of a name."""
    found = [ids.split_id(row[0]) for row in linker.rows(f"{DERIVED}{engine} {FUNCTIONS}", name)]
    homes = nearest(path, {home for home, _ in found})
    options = (
        linker.declared(home, key, AS_CALLEE) or linker.declared(home, f"{key}()", AS_CALLEE)
        for home, key in found
        if home in homes
    )
    return capped(alternatives(filter(None, options), FAIR), STRONG)


def _variable(linker: Linker, path: str, name: str) -> Values:
    if linker.rows(DERIVED + PASSED, f"{path} {name}"):
        return passed(linker, path, name)
    named = members(linker, passed(linker, path, OBJECT), name)
    if named := named or functions(linker, path, engine_of(linker, path), name):
        return _held(linker, named)
    sharing = [home for home, shared in linker.rows(DERIVED + RENDERERS, path) if shared]
    found = (
        RULES.foreign(linker, home, name, (VARIABLE, None))
        for home in (sharing if len(sharing) <= _MAX_SHARING else ())
    )
    return alternatives(filter(None, found), FAIR)


def _member(linker: Linker, receiver: Value, name: str) -> Values:
    """Look as the receiver's own language would, and prefer the project's to a library's."""
    home = receiver.symbol.path
    if receiver.symbol.kind == "external":
        # What a library's unknown member holds may well be the project's own, as `request.user` is.
        return () if receiver.mode == OPAQUE else (receiver._replace(mode=OPAQUE),)
    spellings = [(name, AS_VALUE), (name, AS_CALLEE)]
    if home.endswith(_WITH_GETTERS):
        getters = (verb + name[:1].upper() + name[1:] for verb in ("get", "is", "has"))
        spellings = [*((each, AS_CALLEE) for each in (name, *getters)), spellings[0]]
        spellings.append((f"${name}", AS_VALUE))
    outside: Values = ()
    for spelling, want in spellings:
        found = linker.member(home, (receiver,), spelling, want)
        if found and found[0].symbol.kind != "external":
            return found
        outside = outside or found
    return outside


def _held(linker: Linker, named: Values) -> Values:
    """A template makes no difference between a method and its result."""

    def held(value: Value) -> Values:
        symbol = value.symbol
        if symbol.kind in kinds.FUNCTIONS:
            return linker.result(symbol.path, (value,))
        return tuple(each for v in linker.contents((value,)) for each in _unwrapped(v))

    return alternatives(filter(None, map(held, named)), FAIR)


def _unwrapped(value: Value) -> Values:
    """Angular calls a signal for its value, and pipes an observable."""
    is_wrapper = value.symbol.outside and value.symbol.key.endswith(
        ("Signal", "Observable", "Subject", "Promise")
    )
    return value.arguments[0] if is_wrapper and value.arguments else (value,)


def _items(linker: Linker, path: str, collection: Value) -> Values:
    symbol = collection.symbol
    if symbol.kind == "external":  # Such as `Page<Owner>` or `Collection<int, Tag>`.
        return capped(collection.arguments[-1], FAIR) if collection.arguments else ()
    return linker.element(symbol.path or path, (collection,))


RULES = TemplateRules()
