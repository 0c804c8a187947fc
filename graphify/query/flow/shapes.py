"""The one family of classes that has all the members which are used on a value."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache

from graphify.languages.values import AS_CALLEE, AS_VALUE, INSTANCE, Symbol, Value
from graphify.link.symbols import library_members
from graphify.model import ids, kinds
from graphify.model.roles import is_test
from graphify.query.matching import owner_id
from graphify.query.program import StoredProgram

#: A name that more files declare than this narrows the search too little to start from.
_MAX_FILES = 16
#: What lists, strings and files have, beyond the members whose types a `library.txt` describes.
_OF_COLLECTIONS = frozenset(
    {"length", "size", "count", "each", "empty?", "include?", "key?", "push", "append", "add"}
    | {"clear", "remove", "delete", "has", "set", "update", "read", "write", "close", "name"}
)


class Shapes:
    def __init__(self, program: StoredProgram) -> None:
        self._program = program
        self._declarers = cache(self._find_declarers)
        self._classes = cache(self._find_classes)
        self._spread = cache(lambda name: len(program.graph.files_defining(name)))
        self.has = cache(self._has)

    def single_out(self, path: str, members: Collection[str], variable: str) -> Symbol | None:
        """Return the root of the family. One member is not enough, unless the variable names it."""
        program = self._program
        wanted = sorted({*members} - program.rules(path).universal_members)
        spelled = _plain(variable)
        named = self._fitting(path, wanted, self._classes(spelled) if spelled and wanted else [])
        if named:
            return self._root(named)
        if len(wanted) < 2 or all(is_common(program, path, name) for name in wanted):
            return None
        spread = sorted((self._spread(name), name) for name in wanted)
        rare = [name for files, name in spread[:2] if files <= _MAX_FILES] if spread[0][0] else []
        declarers = [type for name in rare for type in self._declarers(name)]
        return self._root(self._fitting(path, wanted, declarers))

    def _fitting(self, path: str, members: list[str], types: list[Symbol]) -> set[Symbol]:
        rules = self._program.rules
        return {
            type
            for type in types
            if rules(type.path) is rules(path)
            and (is_test(path) or not is_test(type.path))
            and all(self.has(type, name) for name in members)
        }

    def _root(self, types: set[Symbol]) -> Symbol | None:
        """Return the type that all the others derive from."""
        ancestries = [{each.symbol for each in self._program.ancestors(type)} for type in types]
        roots = types.intersection(*ancestries)
        return roots.pop() if len(roots) == 1 else None

    def _has(self, type: Symbol, name: str) -> bool:
        receiver = (Value(type, INSTANCE),)
        found = (self._program.member(type.path, receiver, name, w) for w in (AS_CALLEE, AS_VALUE))
        return any(values and not values[0].symbol.outside for values in found)

    def _find_declarers(self, name: str) -> list[Symbol]:
        graph = self._program.graph
        nodes = [n for n in (*graph.nodes_named(name), *graph.fields_named(name)) if n.name == name]
        owners = sorted({id for node in nodes if ids.split_id(id := owner_id(node))[1]})
        return [*filter(None, map(self._program.find, owners))]

    def _find_classes(self, name: str) -> list[Symbol]:
        nodes = self._program.graph.nodes_named(name) if self._spread(name) <= _MAX_FILES else []
        classes = (n.id for n in nodes if n.name[0].isupper() and n.kind not in kinds.VARIABLES)
        return [*filter(None, map(self._program.find, classes))]


def is_common(program: StoredProgram, path: str, member: str) -> bool:
    """Whether the language's own values have a member of this name."""
    return member in _OF_COLLECTIONS or member in library_members(program.language(path) or "")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
