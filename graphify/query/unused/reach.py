"""Whether code outside the project could reach a symbol without spelling its name here."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from graphify.languages.javascript.state import EXPORTS
from graphify.model import ids, kinds
from graphify.model.facts import Declaration, Interface
from graphify.model.graph import IMPORTING, OWNERSHIP, SUBTYPING, FileGraph, Node
from graphify.model.text import decode
from graphify.query.dispatch import relatives
from graphify.query.mentions import Read
from graphify.query.testing import decorator_name
from graphify.query.unused.libraries import Libraries
from graphify.store import GraphStore
from graphify.store.packing import unpack_interface
from graphify.store.sources import Sources

#: Decorators that register nothing anywhere.
_INERT = frozenset(
    {"staticmethod", "classmethod", "property", "cached_property", "dataclass", "cache"}
    | {"lru_cache", "Deprecated", "SuppressWarnings", "Suppress", "Obsolete", "derive", "inline"}
)
#: Functions and methods that a runtime or a tool calls by their names.
_CALLED_BY_NAME = re.compile(
    r"__\w+|(?i:main|init|setup|teardown|upgrade|downgrade|(\w+_)?handler?)|(pytest|process)_\w+"
    r"|to(JSON|String|_\w+)|valueOf|(read|write)(Object\w*|Resolve|Replace)|finalize|_\w+_"
    r"|initialize\w*|(method|const|respond_to)_missing\??|Configure\w*|Invoke(Async)?|Dispose\w*"
    r"|(ng|on)[A-Z]\w+|get(Static|ServerSide|Initial)\w+|generate(Metadata|StaticParams)"
)
#: Classes that frameworks find by the way they are named.
_FOUND_BY_NAME = re.compile(
    r"(Policy|Listener|Subscriber|Observer|Controller|Factory|Seeder|Startup|Program|Command"
    r"|Middleware|Plugin|Helper|Preview|Decorator|Serializer|Component|Extensions?|Hooks?)$"
)
_ACCESSOR = re.compile(r"(get|set|is)[A-Z]")
#: Code that looks a member up by a name that it computes.
_REFLECTION = re.compile(
    r"getattr\((self|cls)\b|\b(globals|locals)\(\)|\bthis\[|(\$this->|(self|static)::)[{$]\w*[(}'\"]"
    r"|\b(public_)?send[( ]|get_class_methods|\[\$this, \$|[gG]et(Declared)?Methods?\(|\bdir\("
)
_DISPATCHED_PRIVATELY = ("python", "ruby", "csharp")
_SCRIPTS = ("javascript", "typescript", "tsx")


class Reach:
    """Answers for symbols that have no use in the graph."""

    def __init__(self, graph: GraphStore, read: Read) -> None:
        self._graph, self._read, self._sources = graph, read, Sources(graph)
        self._libraries = Libraries(graph.blobs(), read)
        self._interface = cache(self._read_interface)
        self._reflects = cache(self._uses_reflection)
        self._is_open = cache(self._is_open_to_frameworks)
        self._is_picked_from = cache(self._only_named_parts_are_used)

    def is_hidden(self, node: Node, owner: Node, was_used: bool) -> bool:
        """Whether only the project's own text could lead to a symbol.

        One that `was_used` by that text is not taken for an entry point because its file is unused.
        """
        path = ids.split_id(node.id)[0]
        language, found = self._sources.language(path) or "", self._declarations(node.id)
        if not found or self._is_decorated([node.id]) or self._reflects(path):
            return False
        if node.kind in kinds.ROUTINES and _CALLED_BY_NAME.fullmatch(node.name):
            return False
        private = self._is_private(node, owner, language, found[0])
        if not private and self._libraries.hold(path, language):
            return False
        if owner.kind != "file":
            return self._is_hidden_member(node, owner, language, private)
        if node.kind in kinds.CONTAINERS and not self._is_plain_class(node, language):
            return False
        has_own_file = node.kind in kinds.CONTAINERS and language not in ("python", *_SCRIPTS)
        return private or was_used or has_own_file or self._is_picked_from(path)

    def _is_private(self, node: Node, owner: Node, language: str, declared: Declaration) -> bool:
        if language == "python":
            return node.name.startswith("_")
        if language in _SCRIPTS and owner.kind == "file":
            interface = self._interface(ids.split_id(node.id)[0])
            # What is exported under another name is spelled there. A default export is not.
            others = (key for key in interface if key.startswith(EXPORTS))
            exported = {key.rpartition(".")[2] for key in others}
            return bool(exported) and not exported & {node.name, "default"}
        return declared.visibility not in ("", "protected", "protected internal")

    def _is_hidden_member(self, node: Node, owner: Node, language: str, private: bool) -> bool:
        if node.kind not in ("method", "property") or owner.kind not in ("class", "struct"):
            return False
        declared = self._declarations(node.id)[0]
        if {"override", "abstract"} & {*declared.flags}:
            return False
        if private and language not in _DISPATCHED_PRIVATELY:
            return True
        # Serialisers read accessors, and in Go any exported method may satisfy an interface.
        is_accessor = node.kind == "property" or _ACCESSOR.match(node.name)
        if language == "go" or (is_accessor and language in ("java", "kotlin", "csharp")):
            return False
        return not self._is_open(owner.id)

    def _is_open_to_frameworks(self, type: str) -> bool:
        """Whether outside code may hold an instance of a class, and call its methods by name."""
        heirs = {type} | relatives(self._graph, {type}, upwards=False)
        family = heirs | relatives(self._graph, heirs, upwards=True)
        files = [*self._graph.graphs({ids.split_id(id)[0] for id in family})]
        if (
            any(ids.is_external(id) or _FOUND_BY_NAME.search(id) for id in family)
            or any(self._reflects(file.path) or _has_unknown_base(file, family) for file in files)
            or self._is_decorated(family)
        ):
            return True
        # A class that the project never calls into is there for someone else to call.
        members = {id for id in self._members(family) if not self._is_constructor(id)}
        edges = (edge for _, edge in self._graph.incoming(members) if edge.relation == "calls")
        return all(edge.source.rpartition(".")[0] in family for edge in edges)

    def _is_plain_class(self, node: Node, language: str) -> bool:
        """Whether nothing finds a class by its name, its base or its members."""
        declared, members = self._declarations(node.id), self._members([node.id])
        inside = {node.id, *members}
        names = [id.rpartition(".")[2] for id in members]
        return not (
            _FOUND_BY_NAME.search(node.name)
            or any("metaclass" in each.flags or "static" in each.flags for each in declared)
            or (language not in _SCRIPTS and any(each.bases for each in declared))
            or any(name.lower() in ("main", "handle", "__invoke") for name in names)
            or self._is_decorated(members)
            or any(edge.source not in inside for _, edge in self._graph.incoming(members))
        )

    def _only_named_parts_are_used(self, path: str) -> bool:
        """Whether other files take symbols from a file, and none takes it as a whole.

        A file that nothing imports may be a script, a page or a plug-in.
        """
        if f"{EXPORTS}.default" in self._interface(path) or path.endswith("__init__.py"):
            return False
        symbols = [node.id for file in self._graph.graphs([path]) for node in file.nodes[1:]]
        users = {user for user, _ in self._graph.incoming(symbols)} - {path}
        return bool(users) and all(
            user in users and edge.relation not in ("re_exports", "dynamic_import")
            for user, edge in self._graph.incoming([path])
            if edge.relation in IMPORTING
        )

    def _members(self, types: Iterable[str]) -> list[str]:
        return [e.target for _, e in self._graph.outgoing(types) if e.relation in OWNERSHIP]

    def _is_constructor(self, id: str) -> bool:
        return any(each.kind == "constructor" for each in self._declarations(id))

    def _is_decorated(self, symbols: Iterable[str]) -> bool:
        found = (each for id in symbols for each in self._declarations(id))
        return any(decorator_name(d) not in _INERT for each in found for d in each.decorators)

    def _declarations(self, id: str) -> list[Declaration]:
        path, qualified = ids.split_id(id)
        return [d for row in self._interface(path).values() for d in row if d.node == qualified]

    def _read_interface(self, path: str) -> Interface:
        return unpack_interface(self._sources.interface(path))

    def _uses_reflection(self, path: str) -> bool:
        return any(_REFLECTION.search(decode(text or b"")) for _, text in self._read([path]))


def _has_unknown_base(file: FileGraph, types: set[str]) -> bool:
    bases = (use for use in file.unresolved if use.relation in SUBTYPING)
    return any(use.source in types and use.name not in ("ABC", "Generic") for use in bases)
