"""How C and C++ link: what files publish, and where a declared function is defined."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from graphify.languages.cfamily import includes, lookup, tags
from graphify.languages.rules import Inclusion, Linker, Rules, noted
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    SELF,
    STATIC,
    SUPER,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import FAIR

_OPERATORS = ("operator*", "operator->", "operator[]")


class CFamily(Rules):
    standard = includes.STANDARD
    overloads = True
    scattered_overloads = True
    constructors = ("",)
    inherits_constructors = False
    converting_kinds = frozenset({"enum", "type"})
    call_method = "operator()"

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield (includes.FILE_NAMES, path.rpartition("/")[2]), path
        for key in noted(interface, "forward"):
            yield (lookup.FORWARD, key), path
        internal = set(noted(interface, "internal"))
        namespaces = {"", *(key for key, row in interface.items() if row[0].kind == "namespace")}
        for key, declarations in interface.items():
            if "#" in key or declarations[0].kind == "typevar":
                continue
            if key in namespaces:
                yield (lookup.NAMESPACES, key), ""
                continue
            linked = any(tags.APART in d.flags for d in declarations)
            if declarations[0].owner in namespaces:
                yield (lookup.NAMES, key), path
                defines = any(d.node and d.kind in ("function", "variable") for d in declarations)
                linked = linked or (defines and key not in internal)
            if linked:
                yield (lookup.DEFINITIONS, lookup.tail(key)), (path, key)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        return includes.find(linker, path, specifier)

    def inclusion(self, linker: Linker, path: str) -> Inclusion:
        return includes.inclusion(linker, path)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        return lookup.unqualified(linker, path, scope, name, want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name = expression[:2]
        if tag == tags.SCOPE:
            return lookup.scope(linker, path, name)
        operand = expression[2]
        if tag == tags.QUALIFIED:
            owners = linker.evaluate(path, operand, AS_TYPE)
            if not owners and operand[0] == ex.NAME and lookup.is_foreign(linker, path, operand[1]):
                return linker.external(path, "")
            found = [lookup.qualified(linker, path, owner, name, want) for owner in owners]
            return found[0] if len(found) == 1 else alternatives(found, FAIR)
        if tag == tags.MEMBER_APART:
            owners = lookup.scope(linker, path, operand.rpartition(".")[0])
            if owners and owners[0].symbol.kind in kinds.CLASSES:
                return linker.declared(path, operand, AS_CALLEE)
            return owners
        if tag == tags.ABOVE:
            return tuple(value._replace(mode=SUPER) for value in linker.resolve(path, operand))
        if tag == tags.POINTER:
            return _pointer(linker, path, linker.evaluate(path, operand, want))
        if tag == tags.INITIALISER:
            return _initialiser(linker, path, linker.evaluate(path, operand, AS_TYPE))
        if tag == tags.INITIALISED:
            members = linker.member(path, linker.resolve(path, operand), name, AS_VALUE)
            fields = tuple(value for value in members if value.symbol.kind == "field")
            return fields or linker.external(path, "")
        names = (
            ("@deref", "operator->", "operator*")
            if tag == tags.POINTEE
            else ("@index", "operator[]")
        )
        values = linker.resolve(path, operand)
        return alternatives((_operated(linker, path, value, *names) for value in values), FAIR)

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return lookup.one_of(lookup.defined(linker, (Value(owner),), f"{owner.key}.{name}", want))

    def refine(self, linker: Linker, path: str, found: Values, detail: Any) -> Values:
        symbol = found[0].symbol
        if detail == tags.PROPERTY:
            return linker.result(path, found) if symbol.flagged(tags.SELECTOR) else found
        return linker.instantiate(found) if symbol.kind in ("class", "external") else found

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """What a category adds to one of a framework's classes."""
        above = linker.ancestors(receiver.symbol) if linker.notes(path, "objc") else ()
        outside = [value.symbol.key for value in above if value.symbol.outside]
        for owner in (*outside, "NSObject") if outside else ():
            places = linker.rows(lookup.DEFINITIONS, f"{owner}.{name}")
            if found := tuple(v for at, key in places for v in linker.declared(at, key, want)):
                return lookup.one_of(found)
        return ()

    def accepts(self, parameter: Symbol, argument: Symbol) -> bool | None:
        return False if {parameter.key, argument.key} == {"number", "string"} else None

    def definitions(self, linker: Linker, function: Value, meant: Sequence[Declaration]) -> Values:
        symbol = function.symbol
        if symbol.outside or not any(tags.PROTOTYPE in d.flags for d in meant):
            return (function,)
        wanted = tuple(sorted(set(map(lookup.signature, meant))))
        found = linker.memo((symbol, "definitions", wanted), _definitions, linker, symbol, wanted)
        return capped(found, function.score)


def _definitions(linker: Linker, symbol: Symbol, wanted: tuple[tuple[str, ...], ...]) -> Values:
    """Where some of a function's overloads have their bodies; outside, if nowhere."""
    owners = lookup.scope(linker, symbol.path, symbol.declarations[0].owner)
    own = (Value(symbol),) if symbol.declarations[0].node else ()
    others = lookup.defined(linker, owners, symbol.key, AS_CALLEE)
    candidates = own + tuple(value for value in others if value.symbol is not symbol)
    written = [
        (value, {lookup.signature(d) for d in value.symbol.declarations if d.node})
        for value in candidates
    ]
    if own and _is_stub(symbol):
        return lookup.one_of(candidates) or own
    if own and written[0][1].issuperset(wanted):
        return own
    # A definition may spell a type differently, and in C `()` says nothing of the parameters.
    counts = set(map(len, wanted))
    found = (
        tuple(value for value, signatures in written if signatures.intersection(wanted))
        or tuple(value for value, signatures in written if counts & set(map(len, signatures)))
        or candidates
    )
    return lookup.one_of(found) if found else linker.external(symbol.path, "")


def _is_stub(symbol: Symbol) -> bool:
    """Whether a file has a macro or a static function in one branch, and a prototype in another."""
    local = {d: d.kind == "macro" or "static" in d.flags for d in symbol.declarations}
    return symbol.kind != "method" and all(local[d] == bool(d.node) for d in local)


def _initialiser(linker: Linker, path: str, types: Values) -> Values:
    """The constructor of a base class. Any other entry sets a field, and gets no edge."""
    for value in linker.instantiate(types):
        symbol = value.symbol
        key = f"{symbol.key}.{symbol.name}"
        if not symbol.outside and (found := linker.declared(symbol.path, key, AS_CALLEE)):
            return capped(found, value.score)
    return linker.external(path, "")


def _pointer(linker: Linker, path: str, values: Values) -> Values:
    held = linker.contents(values)
    for value in held:
        if value.mode in (INSTANCE, SELF) and value.symbol.declarations:
            names = ("@deref", "@index") if value.symbol.outside else _OPERATORS
            found = (linker.member(path, (value,), name, AS_VALUE) for name in names)
            if any(members and members[0].mode != OPAQUE for members in found):
                return linker.instantiate(linker.external(path, "", "pointer"), (held,))
    return values


def _operated(linker: Linker, path: str, value: Value, standard: str, *operators: str) -> Values:
    """What `*` or `[]` gives. On a raw pointer, that is the value itself."""
    if value.mode in (STATIC, OPAQUE) or not value.symbol.declarations:
        return (value,)
    for operator in () if value.symbol.outside else operators:
        found = linker.member(path, (value,), operator, AS_CALLEE)
        if found and found[0].mode != OPAQUE:
            return linker.result(path, found)
    inherited = linker.member(path, (value,), standard, AS_VALUE)
    return linker.contents(inherited) if inherited else (value,)


RULES = CFamily()
