"""What a query may ask of a graph, wherever that is kept."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Protocol

from graphify.model import ids
from graphify.model.graph import Edge, FileGraph, Node, Unresolved
from graphify.query.matching import owner_id

if TYPE_CHECKING:
    from graphify.store.graph import Counts, FileInfo


class Graph(Protocol):
    """Edges and unresolved uses come as (path, item), with the file that holds their lines."""

    #: Whether it knows what was left unresolved or unread. A bare graph.json does not.
    complete: bool

    @property
    def state(self) -> str:
        """A digest that changes whenever the graph does, and so may key a cache."""

    def files(self) -> list[FileInfo]:
        """Return everything in scope, by path. A bare graph.json gives no blob ids or languages."""

    def file(self, path: str) -> FileInfo | None: ...

    def counts(self) -> Counts: ...

    def node(self, id: str) -> Node | None:
        """Return a file's, a symbol's or a field's node."""

    def nodes_named(self, name: str) -> Iterable[Node]:
        """Return the nodes with this bare name, in any case."""

    def nodes_of_kind(self, kind: str) -> Iterable[Node]: ...

    def fields_named(self, name: str) -> Iterable[Node]:
        """Like `nodes_named`, for fields and enum members."""

    def graphs(self, paths: Iterable[str] | None = None) -> Iterable[FileGraph]:
        """Return what these files contribute, or all files, which is slow."""

    def incoming(self, ids: Iterable[str]) -> Iterable[tuple[str, Edge]]: ...

    def outgoing(self, ids: Iterable[str]) -> Iterable[tuple[str, Edge]]: ...

    def unresolved(self, name: str) -> Iterable[tuple[str, Unresolved]]:
        """Return the uses of this name that gave no edge, and may lead into the project."""

    def externals(self) -> Iterable[str]:
        """Return the ids of the outside packages."""

    def problems(self) -> Mapping[str, tuple[str, str]]:
        """Return path -> (`skipped` or `partial`, reason)."""

    def unsupported(self) -> Mapping[str, int]:
        """Count the files without a language by extension, which has its dot or is ""."""

    def unsupported_files(self) -> list[str]:
        """Return the sorted paths of the files without a language."""


def nodes_by_id(graph: Graph, wanted: Iterable[str]) -> dict[str, Node]:
    """Return a node for every id, reading each file once."""
    nodes = {id: implied_node(id) for id in wanted}
    for file in graph.graphs({ids.split_id(id)[0] for id in nodes}):
        nodes.update((node.id, node) for node in (*file.nodes, *file.fields) if node.id in nodes)
    return nodes


def fields_of(graph: Graph, owners: Collection[str]) -> list[Node]:
    """Return the fields and enum members of these types. No edge leads from a type to them."""
    files = graph.graphs({ids.split_id(id)[0] for id in owners})
    return [field for file in files for field in file.fields if owner_id(field) in owners]


def implied_node(id: str) -> Node:
    """Return a node for what is known only as the end of an edge, as an outside package is."""
    kind = "package" if ids.is_external(id) else ""
    return Node(id, ids.short_name(id), kind, 0, 0)
