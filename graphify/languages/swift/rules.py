"""How Swift finds names across a module, members in extensions, and overloads by their labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.rules import Linker, Rules, noted, receivers_around
from graphify.languages.shared.globals import MAX_CANDIDATES
from graphify.languages.swift import modules, tags
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    OPAQUE,
    STATIC,
    SUPER,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
    suits,
)
from graphify.model import ids, kinds
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import AMBIGUOUS

#: A top-level name -> the files that declare it.
_NAMES = ":swift"
#: `Type.member` -> (path, key of the extension that declares it). `Type.` has its protocols.
_ADDED = ":swift:extensions"

_FUNCTIONS = """
    abs assert assertionFailure debugPrint dump exit fatalError max min precondition
    preconditionFailure print readLine repeatElement sequence stride swap type zip
"""
_STANDARD = frozenset(_FUNCTIONS.split())


class Swift(Rules):
    separate_names = True
    scattered_overloads = True
    static_namesakes = True
    call_method = "callAsFunction"
    index_method = "subscript"
    universal_members = frozenset({"rawValue", "allCases", "hashValue", "init"})

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield from modules.publish(path, interface)
        private = noted(interface, "private")
        extended = {
            key for key, row in interface.items() if any(d.kind == "extension" for d in row)
        }
        for key in extended:
            if noted(interface, f"adopts {key}"):
                yield (_ADDED, f"{_spelled(key)}."), (path, key)
        for key, row in interface.items():
            for d in () if "#" in key or "<" in key else row:
                if d.owner in extended:
                    yield (_ADDED, _spelled(d.owner) + key[len(d.owner) :]), (path, d.owner)
                elif not (d.owner or "private" in d.flags or key in private):
                    yield from () if d.kind == "extension" else [((_NAMES, key), path)]

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        if modules.exists(linker, specifier):
            return linker.package(f"{_NAMES}:{path}", specifier)
        return linker.external(path, f"swift/{specifier}")

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        path = module.path.split(":", 2)[2]
        homes = [h for h in linker.rows(_NAMES, name) if modules.name_of(linker, h) == module.key]
        return _among(linker, path, homes, name, want) or _among(linker, path, homes, name, AS_TYPE)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        wants = (want,) if want == AS_TYPE else (want, AS_CALLEE + AS_VALUE - want)
        opaque: Values = ()
        for wanted in wants:
            found = _declarations(linker.lexical(path, scope, name, wanted))
            if found and "." in found[0].symbol.key:
                return found
        for receivers in receivers_around(linker, path, scope):
            found = linker.member(path, receivers, name, want) if want != AS_TYPE else ()
            if found and found[0].mode != OPAQUE:
                return found
            opaque = opaque or found
        for wanted in wants:
            if found := _among(linker, path, [path, *linker.rows(_NAMES, name)], name, wanted):
                return found
        if name in linker.notes(path, "import"):
            return self.module(linker, path, name)
        if name[:1].isupper() or name in _STANDARD or name.startswith("with"):
            return linker.external(path, "", name)
        return opaque

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        head, *rest = expression[1].split(".")
        found = self.name(linker, path, "", head, AS_TYPE)
        for name in rest:
            found = linker.member(path, found, name, AS_TYPE)
        return found

    def refine(self, linker: Linker, path: str, found: Values, detail: Any) -> Values:
        if detail == tags.SUPERTYPE:
            return _unaliased(linker, found)
        if detail == tags.ADOPTED:
            protocols = tuple(v for v in _unaliased(linker, found) if v.symbol.kind == "interface")
            unlisted = tuple(v for v in found if v.symbol.kind == "external")
            return protocols or unlisted or linker.external(path, "", "RawRepresentable")
        labels, implied = detail
        if all(v.symbol.kind == "function" and v.symbol.key.isidentifier() for v in found):
            return _free(linker, path, found, labels)
        chosen = [self._callee(linker, path, value, labels) for value in found]
        found = tuple({value.symbol: value for values in chosen for value in values}.values())
        if implied and len(found) > 1 and all(v.symbol.kind == "method" for v in found):
            return tuple(v for v in found if _has_all(linker, path, v.symbol, implied)) or found
        return found

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return tuple(v for v in _added(linker, owner, name, want) if not _is_private(v))[:1]

    def added_bases(self, linker: Linker, owner: Symbol) -> Iterable[tuple[str, Values]]:
        for home, key in _extensions(linker, owner, ""):
            for name in linker.notes(home, f"adopts {key}"):
                found = linker.evaluate(home, (tags.EXTENDED, name), AS_TYPE)
                yield "implements", linker.instantiate(found)

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """What is private to the file or added to an outside type; else a closure in a field."""
        for wanted in (want, AS_VALUE) if want == AS_CALLEE else (want,):
            for value in _members(linker, path, receiver, name, wanted):
                return (value,)
        return ()

    def _callee(self, linker: Linker, path: str, value: Value, labels: tuple[str, ...]) -> Values:
        symbol, receiver = value.symbol, value.receiver
        if symbol.kind in kinds.CLASSES | {"type", "external"} and value.mode == STATIC:
            made = _unaliased(linker, (value,))
            inits = [v for type in made for v in _members(linker, path, type, "init", AS_CALLEE)]
            return made + alternatives([(v,) for v in _suited(linker, inits, labels)], AMBIGUOUS)
        if symbol.kind == "field" and symbol.key in linker.notes(symbol.path, "payload"):
            return linker.external(path, "")  # An enum's case is no function with a node.
        if symbol.outside or symbol.kind not in kinds.FUNCTIONS:
            return (value,)
        members, likely = [value], []
        if receiver:
            members = [
                member
                for name in (symbol.name, ids.twin(symbol.name))
                for member in _members(linker, path, receiver, name, AS_CALLEE)
            ]
            order = [ancestor.symbol for ancestor in linker.ancestors(receiver.symbol)]
            members.sort(key=lambda member: order.index((member.through or member).symbol))
            likely = [member for member in members if suits(receiver, member)]
        if found := _suited(linker, likely, labels) or _suited(linker, members, labels):
            return capped(found, value.score)
        # The compiler writes some initialisers, and an outside ancestor may have any overload.
        above = linker.ancestors(receiver.symbol) if receiver else ()
        outside = symbol.kind == "constructor" or any(a.symbol.outside for a in above)
        return (linker.external(path, "")[0]._replace(mode=OPAQUE),) if outside else ()


def _spelled(key: str) -> str:
    """A type's last name, as the library has it."""
    name = key.rpartition(".")[2]
    return "list" if name == "Array" else name


def _declarations(values: Values) -> Values:
    return tuple(value for value in values if value.symbol.kind != "extension")


def _is_private(value: Value) -> bool:
    return all("private" in declaration.flags for declaration in value.symbol.declarations)


def _among(linker: Linker, path: str, homes: Iterable[str], name: str, want: int) -> Values:
    """A top-level name, from the nearest of the files that declare it."""
    for files, score in modules.visible(linker, path, homes):
        found = [v for home in files for v in _declarations(linker.declared(home, name, want))]
        if found:
            options = [(value,) for value in found] if len(found) <= MAX_CANDIDATES else []
            return capped(alternatives(options, AMBIGUOUS), score)
    return ()


def _free(linker: Linker, path: str, found: Values, labels: tuple[str, ...]) -> Values:
    """Of all the top-level functions that share a name, the nearest that suit a call."""
    name = found[0].symbol.key
    homes = [*(value.symbol.path for value in found), *linker.rows(_NAMES, name)]
    for files, score in modules.visible(linker, path, homes):
        functions = [v for home in files for v in linker.declared(home, name, AS_CALLEE)]
        if suited := _suited(linker, functions, labels):
            return capped(suited, score)
    return linker.external(path, "", name) if name in _STANDARD else ()


def _unaliased(linker: Linker, types: Values) -> Values:
    return tuple(Value(v.symbol, STATIC, (), v.score) for v in linker.instantiate(types))


def _extensions(linker: Linker, owner: Symbol, name: str) -> Iterator[tuple[str, str]]:
    """(path, key) of a type's extensions that have a member of some name."""
    for home, key in linker.rows(_ADDED, f"{_spelled(owner.key)}.{name}"):
        extended = linker.evaluate(home, (tags.EXTENDED, key), AS_TYPE)
        if any(value.symbol is owner for value in extended):
            yield home, key


def _added(linker: Linker, owner: Symbol, name: str, want: int) -> Iterator[Value]:
    for home, key in _extensions(linker, owner, name):
        yield from linker.declared(home, f"{key}.{name}", want)


def _members(linker: Linker, path: str, receiver: Value, name: str, want: int) -> Iterator[Value]:
    """Every member of a name that code in `path` can reach, nearest ancestor first."""
    for ancestor in linker.ancestors(receiver.symbol)[receiver.mode == SUPER :]:
        owner = ancestor.symbol
        own = () if owner.outside else linker.declared(owner.path, f"{owner.key}.{name}", want)
        added = [v for v in _added(linker, owner, name, want) if v not in own]
        if added:
            groups = modules.visible(linker, path, [value.symbol.path for value in added])
            added = [v for files, _ in groups for v in added if v.symbol.path in files]
        for value in (*(own if owner.declarations else ()), *added):
            if value.symbol.path == path or not _is_private(value):
                yield value._replace(receiver=receiver, through=ancestor, score=receiver.score)


def _suited(linker: Linker, functions: Iterable[Value], labels: tuple[str, ...]) -> Values:
    """The nearest functions whose labels suit a call, each with only those declarations."""
    found: list[Value] = []
    for value in functions:
        symbol = value.symbol
        if found and value.through != found[0].through:
            break
        if kept := tuple(d for d in symbol.declarations if _takes(d, labels)):
            (narrowed,) = linker.memo((symbol, "labels", kept), _narrowed, symbol, kept)
            found.append(value._replace(symbol=narrowed))
    return tuple(found)


def _has_all(linker: Linker, path: str, function: Symbol, implied: tuple[Any, ...]) -> bool:
    """Whether each argument written `.name` is a member of its parameter's type."""

    def has(label: str, name: str) -> bool:
        written = (p.type for d in function.declarations for p in d.parameters if p.name == label)
        types = (value for type in written for value in linker.resolve(function.path, type))
        return any(
            any(_members(linker, path, type, name, want))
            for type in types
            for want in (AS_VALUE, AS_CALLEE)
        )

    return all(has(*argument) for argument in implied)


def _narrowed(symbol: Symbol, kept: tuple[Declaration, ...]) -> tuple[Symbol]:
    whole = kept == symbol.declarations
    return (symbol if whole else Symbol(symbol.kind, symbol.path, symbol.key, kept),)


def _takes(declaration: Declaration, labels: tuple[str, ...]) -> bool:
    left = list(labels)
    for position, parameter in enumerate(declaration.parameters):
        label, arity = parameter.name, parameter.arity
        # Trailing closures go to the last parameters, or to one that needs an argument.
        trails = not arity or len(declaration.parameters) - position <= len(left)
        if left and (left[0] == label or (left[0] == tags.TRAILING and trails)):
            del left[0]
            while arity == "*" and left[:1] == [tags.NO_LABEL]:
                del left[0]
        elif not arity:
            return False
    return not left


RULES = Swift()
