"""How Scala finds names: nested packages, package objects, relative imports and `apply`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from graphify.languages.rules import Linker, folder_of
from graphify.languages.scala.expressions import CONSTRUCTOR, READ
from graphify.languages.shared.jvm import PACKAGES, JvmRules
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    OPAQUE,
    STATIC,
    Symbol,
    Value,
    Values,
)
from graphify.model import kinds
from graphify.model.facts import Declaration

_PREDEF = """
    Any AnyRef AnyVal Array BigDecimal BigInt Char Either IndexedSeq Int Iterator Left List Map Nil
    None Nothing Null Option Ordering PartialFunction Product Range Right Seq Serializable Set Some
    Function0 Function1 Function2 Manifest StringContext Symbol Tuple2 Tuple3 collection
    Stream LazyList Unit Vector assert assume classOf deprecated identity implicitly inline locally
    main print println require specialized summon sys throws transient unchecked volatile
"""
_ANY = "asInstanceOf copy eq isInstanceOf ne synchronized"


class Scala(JvmRules):
    folder = "scala"
    implicit_names = JvmRules.implicit_names | frozenset(_PREDEF.split())
    universal_members = JvmRules.universal_members | frozenset(_ANY.split())
    separate_names = False
    mention_calls = True
    static_namesakes = True
    constructors = (CONSTRUCTOR,)
    call_method = "apply"

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        holder, _, name = specifier.rpartition(".")
        holders = self.qualified(linker, path, holder)
        if holders and holders[0].symbol.kind == "package":
            specifier = f"{holders[0].symbol.key}.{name}"
        return super().module(linker, path, specifier)

    def qualified(self, linker: Linker, path: str, full_name: str) -> Values:
        """An import's path may start at any name that is in scope."""
        head, *rest = full_name.split(".")
        found = linker.memo((":scala", path, head), self._start, linker, path, head)
        if not found:
            return super().qualified(linker, path, full_name)
        for name in rest:
            found = linker.contents(linker.member(path, found, name, AS_TYPE))
        return found

    def outsider(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if name == "_root_":
            return super().qualified(linker, path, "")
        return super().outsider(linker, path, scope, name, want)

    def top_level(self, linker: Linker, viewer: str, package: str, name: str, want: int) -> Values:
        if found := super().top_level(linker, viewer, package, name, want):
            return found
        if want == AS_CALLEE and (
            found := super().top_level(linker, viewer, package, name, AS_TYPE)
        ):
            return found  # A Java class, which Scala 3 makes without `new`.
        for holder in super().top_level(linker, viewer, package, "package", AS_TYPE):
            # Its parents are not searched for a type, as their own names are looked up here.
            own = linker.declared(holder.symbol.path, f"package.{name}", want)
            if own or want == AS_TYPE:
                return own
            return _declared(linker.member(holder.symbol.path, (holder,), name, want))
        return ()

    def visible(self, linker: Linker, path: str, name: str, want: int) -> Values:
        hidden = linker.notes(path, "hidden")
        for holder in reversed(linker.notes(path, "wildcard")):
            if f"{holder}.{name}" not in hidden and holder.partition(".")[0] != name:
                found = _declared(
                    linker.member(path, self.qualified(linker, path, holder), name, want)
                )
                if found and found[0].symbol.kind != "package":
                    return found
        return self._in_packages(linker, path, name, want)

    def refine(self, linker: Linker, path: str, found: Values, detail: Any) -> Values:
        if detail != READ:
            return tuple(v for value in found for v in _applied(linker, path, value, detail))
        if found[0].symbol.kind in kinds.FUNCTIONS:
            return linker.result(path, found)
        return found

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        """`#0` is what a pattern takes first from a case class."""
        if name.startswith("#") and owner.flagged("case"):
            for component in linker.notes(owner.path, f"components {owner.key}")[int(name[1:]) :]:
                return linker.declared(owner.path, f"{owner.key}.{component}", AS_VALUE)
        return ()

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        above = [ancestor.symbol for ancestor in linker.ancestors(receiver.symbol)]
        if want == AS_TYPE:
            return super().extension(linker, path, receiver, name, want)
        if receiver.mode != STATIC:
            for value in linker.declared(path, name, AS_CALLEE) or self._imported(
                linker, path, name
            ):
                if any(type.symbol in above for type in _extended(linker, value.symbol)):
                    return (value,)
        for owner in above if want == AS_VALUE else ():  # A Java method needs no parentheses.
            key = f"{owner.key}.{name}"
            if owner.declarations and (found := linker.declared(owner.path, key, AS_CALLEE)):
                return found
        return ()

    def definitions(self, linker: Linker, function: Value, meant: Sequence[Declaration]) -> Values:
        if function.symbol.outside or any(declaration.node for declaration in meant):
            return (function,)
        return ()  # A primary constructor.

    def _imported(self, linker: Linker, path: str, name: str) -> Values:
        return linker.memo(
            (":scala", "callee", path, name), self.visible, linker, path, name, AS_CALLEE
        )

    def _start(self, linker: Linker, path: str, name: str) -> Values:
        found = linker.declared(path, name, AS_TYPE) or self._in_packages(
            linker, path, name, AS_TYPE
        )
        return tuple(v for v in found if v.symbol.kind in kinds.CONTAINERS | {"package"})

    def _in_packages(self, linker: Linker, path: str, name: str, want: int) -> Values:
        """Each of several `package` clauses opens its package."""
        clauses = linker.notes(path, "package")
        for count in range(len(clauses), 0, -1) if clauses else [0]:
            package = ".".join(clauses[:count])
            if found := self.top_level(linker, folder_of(path), package, name, want):
                return found
            if want != AS_CALLEE and package and linker.rows(PACKAGES, f"{package}.{name}"):
                return linker.package(f":scala:{folder_of(path)}", f"{package}.{name}")
        return ()


def _declared(values: Values) -> Values:
    return tuple(value for value in values if value.mode != OPAQUE and not value.symbol.outside)


def _extended(linker: Linker, function: Symbol) -> Iterator[Value]:
    for declaration in function.declarations if function.kind in kinds.FUNCTIONS else ():
        for _, type in declaration.bases:
            yield from linker.resolve(function.path, type)


def _applied(linker: Linker, path: str, value: Value, count: int) -> Values:
    """`Foo(x)` calls an `apply` that suits it, or else makes a `Foo`."""
    symbol = value.symbol
    if symbol.kind in kinds.VARIABLES:
        objects = [v for v in linker.contents((value,)) if v.symbol.kind == "object"]
        return _applied(linker, path, objects[0], count) if objects else (value,)
    if symbol.kind not in kinds.CLASSES or symbol.outside or value.mode != STATIC:
        return (value,)
    written = {declaration.kind for declaration in symbol.declarations}
    if "object" not in written:
        return (value,)
    apply = linker.member(path, (value,), "apply", AS_CALLEE)
    if "class" not in written:
        return apply
    suits = any(d.takes(count) for v in _declared(apply) for d in v.symbol.declarations)
    made = linker.declared(symbol.path, f"{symbol.key}.{CONSTRUCTOR}", AS_CALLEE)
    primary = symbol.flagged("case") and any(
        not d.node and d.takes(count) for v in made for d in v.symbol.declarations
    )
    return apply if suits and not primary else (value,)


RULES = Scala()
