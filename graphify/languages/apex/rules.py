"""How Apex finds names: every class is in sight, and case does not count."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, receivers_around
from graphify.languages.shared import globals
from graphify.languages.values import AS_CALLEE, AS_TYPE, Symbol, Value, Values
from graphify.model.facts import Interface, Key

#: A class's name in lower case -> (path, key).
_CLASSES = ":apex"
#: `path::key` of a member, in lower case -> its key as it is written.
_SPELLINGS = ":apex:spellings"
_DESCRIBED = {name.lower(): name for name in ("List", "Set", "Map", "String", "Integer", "Object")}


class Apex(Rules):
    separate_names = True
    overloads = True
    exact_arity = True
    constructors = ("",)
    inherits_constructors = False
    universal_members = frozenset({"class", "clone", "equals", "hashCode", "toString"})

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        types = ("class", "interface", "enum")
        yield from globals.top_level(_CLASSES, path, interface, types, str.lower)
        for key in interface:
            if "." in key and "#" not in key:
                yield (_SPELLINGS, f"{path}::{key.lower()}"), key

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        if found := linker.lexical(path, scope, name, want):
            return found
        if want == AS_CALLEE:
            return linker.member(path, next(receivers_around(linker, path, scope), ()), name, want)
        if linker.rows(_CLASSES, name.lower()):
            return globals.find(linker, path, _CLASSES, name.lower(), AS_TYPE)
        # Anything else is the platform's, an sObject, or a managed package's.
        return linker.external(path, "", _DESCRIBED.get(name.lower(), name))

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        keys = linker.rows(_SPELLINGS, f"{owner.path}::{owner.key.lower()}.{name.lower()}")
        return next(filter(None, (linker.declared(owner.path, key, want) for key in keys)), ())

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        nested = receiver.symbol.outside and want == AS_TYPE  # `Database.SaveResult`
        return linker.external(path, "", name) if nested else ()


RULES = Apex()
