"""How Rust finds paths, and the `impl` blocks of a type."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, noted
from graphify.languages.rust import crates, paths, tags
from graphify.languages.rust.names import DERIVED, TYPED_DERIVED
from graphify.languages.values import (
    AS_TYPE,
    AS_VALUE,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR, STRONG

#: A type's name -> the (file, key) of each `impl` of a trait for a type of that name.
TRAIT_IMPLS = ":rust:impls"
#: `Type.member` -> (whether it is a trait's, file, key) of each `impl` that has the member.
MEMBERS = ":rust:members"


class Rust(Rules):
    standard = "rust/"
    members_in_scope = False
    separate_names = True
    universal_members = DERIVED

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for mod in noted(interface, "mods"):
            for file in crates.candidates(path, *mod):
                yield (crates.PARENTS, file), (path, *mod)
        for name, key in noted(interface, "macros"):
            yield (paths.MACRO_HOMES, name), (path, key)
        impls = {key: (name, trait) for key, name, trait in noted(interface, "impls")}
        for key, (name, trait) in impls.items():
            if trait:
                yield (TRAIT_IMPLS, name), (path, key)
        for key in interface:
            owner, _, member = key.rpartition(".")
            if owner in impls:
                name, trait = impls[owner]
                yield (MEMBERS, f"{name}.{member}"), (trait, path, owner)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        return paths.free(linker, (path, scope), name, want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, subject, *rest = expression
        if tag == tags.PATH:
            prefixes = linker.evaluate(path, subject, AS_TYPE)
            found = [capped(paths.segment(linker, path, p, name, want), p.score) for p in prefixes]
            return alternatives(found, FAIR)
        if tag == tags.MACRO:
            return paths.macro(linker, path, name, subject)
        if tag == tags.PART:
            return _part(linker, path, name, subject, *rest)
        if tag == tags.HELD:
            return linker.evaluate(path, subject, AS_VALUE)
        if tag == tags.ATTACHED:
            types = linker.evaluate(path, subject, AS_TYPE)
            if any(not v.symbol.outside and v.symbol.kind != "typevar" for v in types):
                return linker.evaluate(path, rest[0], want)
            return linker.external(path, "") if types else ()
        return _module(linker, (path, subject), tag, name, *rest)

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        rows = linker.rows(MEMBERS, f"{owner.name}.{name}")
        for of_trait in (False, True):  # An inherent member hides a trait's.
            options = [
                linker.declared(path, f"{key}.{name}", want)
                for trait, path, key in rows
                if bool(trait) == of_trait and _is_for(linker, path, key, owner)
            ]
            if any(options):
                return alternatives(filter(None, options), AMBIGUOUS)
        return ()

    def added_bases(self, linker: Linker, owner: Symbol) -> Iterable[tuple[str, Values]]:
        traits = [
            _trait(linker, path, key)
            for path, key in linker.rows(TRAIT_IMPLS, owner.name)
            if _is_for(linker, path, key, owner)
        ]
        # Two traits with one method would not compile, so an outside one casts no doubt.
        traits.sort(key=lambda trait: not trait or trait[0].symbol.outside)
        return [("implements", trait) for trait in traits]

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        if name in TYPED_DERIVED:
            return linker.member(path, linker.resolve(path, ex.library("Derived")), name, want)
        symbol = receiver.symbol
        impls = linker.rows(TRAIT_IMPLS, symbol.name) if symbol.outside else ()
        options = [
            found
            for home, key in (*impls, *linker.rows(TRAIT_IMPLS, tags.BLANKET))
            if want != AS_VALUE and (found := _provided(linker, home, key, name, want))
            if _covers(linker, home, key, receiver)
            if _is_in_scope(linker, path, _trait(linker, home, key)[0].symbol)
        ]
        return capped(alternatives(options, AMBIGUOUS), STRONG)


def _module(linker: Linker, place: crates.Place, tag: str, name: str, written: str = "") -> Values:
    if tag == tags.CHILD:
        return linker.file(crates.child(linker, *place, name, written))
    if tag == tags.ROOT:
        return paths.root(linker, place, name) or linker.external(place[0], f"cargo/{name}")
    if name == "super":
        return paths.parent(linker, place)
    return crates.module_at(linker, place if name == "self" else crates.lineage(linker, place)[-1])


def _part(linker: Linker, path: str, field: str, variant: str, whole: Expr, type: Expr) -> Values:
    def part(value: Value) -> Values:
        if value.symbol.outside and value.symbol.key == "tuple" and field.isdecimal():
            items = value.arguments
            return capped(items[int(field)], value.score) if int(field) < len(items) else ()
        payload = variant and linker.member(path, (value,), f"@{variant}_{field}", AS_VALUE)
        return linker.contents(payload or linker.member(path, (value,), field, AS_VALUE))

    found = alternatives(map(part, linker.resolve(path, whole)), FAIR)
    return found or alternatives(map(part, linker.resolve(path, type)), FAIR)


def _impl(linker: Linker, path: str, key: str) -> Declaration:
    return linker.declared(path, key, AS_TYPE)[0].symbol.declarations[0]


def _subject(linker: Linker, path: str, key: str) -> Values:
    """The type that an `impl` is for."""
    return linker.resolve(path, _impl(linker, path, key).type)


def _trait(linker: Linker, path: str, key: str) -> Values:
    bases = _impl(linker, path, key).bases
    return linker.resolve(path, bases[0][1]) if bases else ()


def _is_for(linker: Linker, path: str, key: str, owner: Symbol) -> bool:
    return any(value.symbol is owner for value in _subject(linker, path, key))


def _provided(linker: Linker, path: str, key: str, name: str, want: int) -> Values:
    """The member that an `impl` of one of the project's traits gives: its own, or the default."""
    for trait in _trait(linker, path, key):
        home = trait.symbol
        if not home.outside and (default := linker.declared(home.path, f"{home.key}.{name}", want)):
            return linker.declared(path, f"{key}.{name}", want) or default
    return ()


def _is_in_scope(linker: Linker, path: str, trait: Symbol) -> bool:
    """Whether a file declares a trait or imports it, anywhere and under any name."""
    if trait.path == path or linker.declares(path, tags.key_of(tags.USED, trait.name)):
        return True
    return any(v.symbol is trait for v in linker.evaluate(path, ex.name(trait.name), AS_TYPE))


def _covers(linker: Linker, path: str, key: str, receiver: Value) -> bool:
    """Whether an `impl` for an outside type, or for a type parameter, applies to a value."""
    for subject in _subject(linker, path, key):
        if subject.symbol.kind == "typevar":
            has = {ancestor.symbol for ancestor in linker.ancestors(receiver.symbol)}
            bounds = linker.resolve(path, subject.symbol.declarations[0].type)
            return all(bound.symbol in has or bound.symbol.kind == "external" for bound in bounds)
        if subject.symbol.key == "tuple" and len(subject.arguments) != len(receiver.arguments):
            return False
        return subject.symbol is receiver.symbol and not any(
            wanted and given and wanted[0].symbol.kind != "typevar"
            for wanted, given in zip(subject.arguments, receiver.arguments, strict=False)
            if [v.symbol for v in wanted] != [v.symbol for v in given]
        )
    return False


RULES = Rust()
