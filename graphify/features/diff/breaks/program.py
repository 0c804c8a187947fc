"""One side of a diff as the checks see it: the linker's view of it, and its text."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from graphify.index.linking import ProjectView
from graphify.languages.checks import Checks, Site
from graphify.languages.registry import LANGUAGES
from graphify.languages.rules import folder_of
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, STATIC, Symbol, Values
from graphify.link.evaluator import Evaluator
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.facts import Interface
from graphify.model.snapshot import Snapshot
from graphify.model.text import decode
from graphify.query.dispatch import relatives
from graphify.store import GraphStore
from graphify.store.packing import unpack_interface
from graphify.store.sources import Sources

_SCHEMA = re.compile(
    r"\.(?:proto|thrift|av(?:sc|dl)|fbs|xsd|wsdl|g4|graphqls?|sq|aidl)$|(?:openapi|swagger)[^/]*$"
)


class Version(NamedTuple):
    """A tree and its graph."""

    graph: GraphStore
    tree: Snapshot
    #: From words to the paths of the files that may hold one of them.
    search: Callable[[Collection[str]], Iterable[str]]


@cache
def checks_of(language: str) -> Checks | None:
    module = f"graphify.languages.{LANGUAGES[language].folder}.checks" if language else ""
    found: dict[str, Checks] = import_module(module).CHECKS if module and find_spec(module) else {}
    return found.get(language)


class Program(Evaluator):
    """See `languages.checks.Program`."""

    def __init__(self, version: Version) -> None:
        self.graph, self._tree = version.graph, version.tree
        self._sources = sources = Sources(version.graph)
        super().__init__(ProjectView(sources.language, sources.interface, sources.published))
        self._texts: dict[str, str] = {}
        self._interfaces: dict[str, Interface] = {}
        self._folders: dict[str, list[str]] = {}
        self._keys: dict[str, dict[str, str]] = {}
        self._members: dict[Symbol, list[Symbol]] = {}

    def checks(self, path: str) -> Checks | None:
        return checks_of(self.language(path) or "")

    def is_whole(self, path: str) -> bool:
        """Whether a file was read in full, so that what its facts lack is not in it."""
        file = self.graph.file(path)
        return file is None or file.status == "parsed"

    def files_in(self, folder: str) -> list[str]:
        if folder not in self._folders:
            self._folders[folder] = [path for path in self._tree.files if folder_of(path) == folder]
        return self._folders[folder]

    def is_in_schema(self, name: str) -> bool:
        schemas = (path for path in self._tree.files if _SCHEMA.search(path))
        word = re.compile("_?".join(map(re.escape, name)), re.IGNORECASE)
        return any(word.search(path) or word.search(self.text(path)) for path in schemas)

    def text(self, id: str) -> str:
        path = ids.split_id(id)[0]
        if path not in self._texts:
            contents = self._tree.read([path] if path in self._tree.files else [])
            self._texts[path] = "".join(decode(content or b"") for _, content in contents)
        if id not in self._texts:
            node, rows = self.graph.node(id), self._texts[path].split("\n")
            self._texts[id] = "\n".join(rows[node.line - 1 : node.end_line] if node else rows)
        return self._texts[id]

    def interface(self, path: str) -> Interface:
        if path not in self._interfaces:
            self._interfaces[path] = unpack_interface(self._sources.interface(path))
        return self._interfaces[path]

    def sites(self, path: str) -> Iterator[Site]:
        for source, relation, target, context, lines, _ in (
            self._sources.facts(path).for_linking().references
        ):
            id = ids.node_id(path, source if isinstance(source, str) else "")
            yield Site(path, id, relation, target, context, lines)

    def meant(self, site: Site) -> Values:
        path, named = site.path, site.named
        if named and named[0] == ex.INSTANCE:
            types = self.evaluate(path, named if site.is_call else named[1], AS_TYPE)
            return tuple(value._replace(mode=STATIC) for value in types)
        found = () if site.is_call else self.evaluate(path, named, AS_VALUE)
        may_be_function = site.is_call or self.rules(path).functions_are_values
        return found or (self.evaluate(path, named, AS_CALLEE) if may_be_function else ())

    def find(self, id: str) -> Symbol | None:
        """Return the symbol of a node."""
        path, qualified = ids.split_id(id)
        if path not in self._keys:
            rows = self.interface(path).items()
            self._keys[path] = {d.node: key for key, row in rows for d in row if d.node}
        key = self._keys[path].get(qualified)
        return next((s for s in self._symbols(path, key) if s.id == id), None) if key else None

    def namesakes(self, type: Symbol, name: str, want: int) -> list[Symbol]:
        return [v.symbol for found in self.own_members(type, name, want, False) for v in found]

    def members(self, type: Symbol) -> list[Symbol]:
        if type not in self._members:
            rows = self.interface(type.path).items()
            keys = [key for key, row in rows if row[0].owner == type.key]
            self._members[type] = [each for key in keys for each in self._symbols(type.path, key)]
        return self._members[type]

    def owner(self, member: Symbol) -> Symbol | None:
        key = member.declarations[0].owner if member.declarations else ""
        found = self.symbol(member.path, key, AS_TYPE) if key else None
        return found if found and found.kind in kinds.CONTAINERS else None

    def enclosing(self, site: Site) -> list[Symbol]:
        inner = self.find(site.source)
        parts = inner.key.split(".") if inner else []
        keys = [".".join(parts[:size]) for size in range(len(parts), 0, -1)]
        return [symbol for key in keys for symbol in self._symbols(site.path, key)]

    def subtypes(self, type: Symbol) -> list[Symbol]:
        heirs = relatives(self.graph, {type.id}, upwards=False)
        return [*filter(None, map(self.find, sorted(heirs)))]

    def _symbols(self, path: str, key: str) -> list[Symbol]:
        """A language may declare a type, a function and a field under one key."""
        found = (self.symbol(path, key, want) for want in (AS_TYPE, AS_CALLEE, AS_VALUE))
        return [*dict.fromkeys(filter(None, found))]
