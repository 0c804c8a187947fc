"""Classes whose annotated methods are routes, as in Spring, JAX-RS and ASP.NET."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_CALLEE, AS_TYPE, INSTANCE, Symbol, Value
from graphify.model import kinds
from graphify.model.facts import Definition

#: Returns the (HTTP method, path) pairs that a method's annotations state.
Reader = Callable[[Symbol], Iterable[tuple[str, str]]]


class Action(NamedTuple):
    handler: Symbol
    method: str
    path: str
    #: The handler, or its class if it is inherited.
    place: Use


def members(file: File) -> Iterator[tuple[Symbol, list[tuple[Definition, Symbol]]]]:
    """Yield each type with its members in this file. Each overload is a symbol of its own."""
    by_owner: dict[str, list[tuple[Definition, Symbol]]] = {}
    for definition, symbol in file.symbols:
        own = tuple(d for d in symbol.declarations if d.node == definition.qualified)
        if definition.kind in kinds.CONTAINERS:
            by_owner.setdefault(symbol.key, [])
        elif owner := symbol.declarations[0].owner:
            for each in own or symbol.declarations:
                narrowed = Symbol(symbol.kind, symbol.path, symbol.key, (each,))
                by_owner.setdefault(owner, []).append((definition, narrowed))
    for key, found in by_owner.items():
        for type in file.linker.declared(file.path, key, AS_TYPE)[:1]:
            file.linker.begin_reference()
            yield type.symbol, found


def actions(file: File, space: str, read: Reader) -> Iterator[tuple[Symbol, list[Action]]]:
    """Yield each type that has actions. A method without annotations inherits them."""
    for type, found in members(file):
        methods = [symbol for _, symbol in found if symbol.kind in kinds.FUNCTIONS]
        places = {symbol.id: file.at(symbol.id, d.line, d.line) for d, symbol in found}
        own = [Action(each, *stated, places[each.id]) for each in methods for stated in read(each)]
        for action in own:
            file.publish(space, type.id, action.handler.name, action.method, action.path)
        line = next((d.line for d, symbol in file.symbols if symbol.id == type.id), 1)
        for parent in lineage(file, type)[1:]:
            hidden = {action.handler.name for action in own}
            for name, method, path in file.rows(space, parent.id):
                handlers = file.linker.member(file.path, (Value(type, INSTANCE),), name, AS_CALLEE)
                for handler, *_ in () if name in hidden else handlers[:1]:
                    place = places.get(handler.id) or file.at(type.id, line, line)
                    own.append(Action(handler, method, path, place))
        if own:
            yield type, own


def lineage(file: File, type: Symbol) -> list[Symbol]:
    """Return a type, and its ancestors in the project."""
    return [each.symbol for each in file.linker.ancestors(type) if not each.symbol.outside]


def is_concrete(type: Symbol) -> bool:
    return type.kind in kinds.CLASSES and not type.flagged("abstract")
