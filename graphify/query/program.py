"""The linker over a stored tree, for questions that need more than edges: types and arguments."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.index.linking import ProjectView
from graphify.languages.checks import Site
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, STATIC, Symbol, Values
from graphify.link.evaluator import Evaluator
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.facts import Interface
from graphify.query.dispatch import relatives
from graphify.store import GraphStore
from graphify.store.packing import unpack_interface
from graphify.store.sources import Sources


class StoredProgram(Evaluator):
    """Beyond what a linker may, it lists a file's references and a type's members and subtypes."""

    def __init__(self, graph: GraphStore) -> None:
        self.graph = graph
        self._sources = sources = Sources(graph)
        super().__init__(ProjectView(sources.language, sources.interface, sources.published))
        self._interfaces: dict[str, Interface] = {}
        self._keys: dict[str, dict[str, str]] = {}
        self._members: dict[Symbol, list[Symbol]] = {}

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
