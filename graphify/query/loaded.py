"""A graph in memory, from the value of a graph.json: ours, Graphify's or any node-link file.

Foreign ids are replaced by ours, so that every query works unchanged, and are kept as names.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from graphify.model import hyperedges, ids
from graphify.model.errors import GraphifyError
from graphify.model.graph import (
    AMBIGUOUS,
    EXTRACTED,
    FAIR,
    OWNERSHIP,
    Edge,
    FileGraph,
    Node,
    Unresolved,
)
from graphify.store.graph import Counts, FileInfo

_Record = dict[str, Any]

#: The file of the nodes that do not say where they come from.
NO_FILE = "(unknown)"
_LINE = re.compile(r"L?(\d{1,9})")
#: Owners further out than this are left out of a name, which also ends a cycle of owners.
_NESTING = 8


class NotAGraph(GraphifyError):
    """The message says what is wrong with the value."""


class LoadedGraph:
    """A file records no fields, unresolved references or unread files, so this knows of none."""

    complete = False

    def __init__(self, value: object, state: str) -> None:
        self.state = state
        records, links = tables(value)
        #: The file's own id -> node.
        self._known = _Renaming(records, links).nodes()
        #: Id -> (number, name), for the nodes to which the file gives a community.
        self.communities = {
            self._known[key].id: (record["community"], _text(record, "community_name"))
            for key, record in records.items()
            if type(record.get("community")) is int
        }
        self._files: dict[str, FileGraph] = {}
        self._nodes: dict[str, Node] = {}
        self._named: dict[str, list[Node]] = defaultdict(list)
        self._incoming: dict[str, list[tuple[str, Edge]]] = defaultdict(list)
        self._outgoing: dict[str, list[tuple[str, Edge]]] = defaultdict(list)
        for node in sorted(self._known.values()):
            if not ids.is_external(node.id) and node.id not in self._nodes:
                self._add(node)
        for path, edge in sorted(self._edges(links)):
            self._file(path).edges.append(edge)
            self._incoming[edge.target].append((path, edge))
            self._outgoing[edge.source].append((path, edge))

    def node(self, id: str) -> Node | None:
        return self._nodes.get(id)

    def formerly(self, id: str) -> Node | None:
        """Return the node that has this id in the file."""
        return self._known.get(id)

    def nodes_named(self, name: str) -> list[Node]:
        return self._named.get(name.casefold(), [])

    def nodes_of_kind(self, kind: str) -> list[Node]:
        return [node for file in self.graphs() for node in file.nodes if node.kind == kind]

    def fields_named(self, name: str) -> list[Node]:
        return []

    def graphs(self, paths: Iterable[str] | None = None) -> Iterator[FileGraph]:
        wanted = self._files.keys() if paths is None else self._files.keys() & paths
        return (self._files[path] for path in sorted(wanted))

    def incoming(self, ids: Iterable[str]) -> list[tuple[str, Edge]]:
        return sorted(use for id in set(ids) for use in self._incoming.get(id, ()))

    def outgoing(self, ids: Iterable[str]) -> list[tuple[str, Edge]]:
        return sorted(use for id in set(ids) for use in self._outgoing.get(id, ()))

    def unresolved(self, name: str) -> list[tuple[str, Unresolved]]:
        return []

    def externals(self) -> list[str]:
        return sorted({node.id for node in self._known.values() if ids.is_external(node.id)})

    def problems(self) -> Mapping[str, tuple[str, str]]:
        return {}

    def unsupported(self) -> Mapping[str, int]:
        return {}

    def unsupported_files(self) -> list[str]:
        return []

    def files(self) -> list[FileInfo]:
        return [_info(file) for file in self.graphs()]

    def file(self, path: str) -> FileInfo | None:
        return _info(self._files[path]) if path in self._files else None

    def counts(self) -> Counts:
        edges = sum(len(file.edges) for file in self._files.values())
        return Counts(len(self._files), len(self._nodes), edges, 0, 0, 0, len(self.externals()))

    def _add(self, node: Node) -> None:
        path = ids.split_id(node.id)[0]
        if node.id == path:
            self._files[path] = FileGraph(path, [], [], [], 0)
        self._file(path).nodes.append(node)
        self._nodes[node.id] = node
        self._named[node.name.casefold()].append(node)

    def _file(self, path: str) -> FileGraph:
        if path not in self._files:
            self._add(Node(path, path.rpartition("/")[2], "file", 0, 0))
        return self._files[path]

    def _edges(self, links: list[_Record]) -> Iterator[tuple[str, Edge]]:
        """Yield one edge for all links of a kind between two nodes. A dangling link is dropped."""
        merged: dict[tuple[str, str, str, str], Edge] = {}
        for link in links:
            source, target = (self._known.get(_key(link, end)) for end in ("source", "target"))
            if source is None or target is None:
                continue
            path = _path(link)
            if path not in self._files:
                path = ids.split_id(source.id)[0] or ids.split_id(target.id)[0] or NO_FILE
            relation = _text(link, "relation") or "related_to"
            key = (path, source.id, target.id, relation)
            edge = merged.get(key) or Edge(*key[1:], _score(link), _text(link, "context"), ())
            merged[key] = edge._replace(lines=tuple(sorted({*edge.lines, _line(link)} - {0})))
        return ((key[0], edge) for key, edge in merged.items())


class _Renaming:
    """Gives each record a node with an id of our form."""

    def __init__(self, records: dict[str, _Record], links: list[_Record]) -> None:
        self._records = records
        self._owners = {
            _key(link, "target"): _key(link, "source")
            for link in links
            if _text(link, "relation") in OWNERSHIP
        }
        self._classes = {_key(link, "source") for link in links if link.get("relation") == "method"}
        self._uses: dict[str, int] = defaultdict(int)

    def nodes(self) -> dict[str, Node]:
        return {key: self._node(key, record) for key, record in self._records.items()}

    def _node(self, key: str, record: _Record) -> Node:
        path, name, line = _path(record), self._name(key), _line(record)
        file_type = _text(record, "file_type") or "code"
        if record.get("external") is True or record.get("source_file") == "":
            id = key if ids.is_external(key) else ids.external_id(f"unknown/{name}")
            return Node(id, name, "package", 0, 0)
        if self._is_file(key):
            return Node(path, path.rpartition("/")[2], "file", line, line, file_type=file_type)
        path = path or NO_FILE
        ours = key.startswith(path + ids.SEPARATOR) and ids.split_id(key)[1]
        id = key if ours else ids.node_id(path, self._qualified(key))
        self._uses[id] += 1
        if self._uses[id] > 1:
            id = ids.namesake(id, self._uses[id])
        kind, summary = self._kind(key, file_type), _text(record, "summary")
        return Node(id, name, kind, line, line, summary, file_type=file_type)

    def _label(self, key: str) -> str:
        return _text(self._records[key], "label") or key

    def _name(self, key: str) -> str:
        label = self._label(key)
        return (label[:-2].removeprefix(".") if label.endswith("()") else label) or label

    def _is_file(self, key: str) -> bool:
        path = _path(self._records[key])
        if key.startswith(path + ids.SEPARATOR):
            return False
        return bool(path) and (key == path or f"/{path}".endswith(f"/{self._label(key)}"))

    def _kind(self, key: str, file_type: str) -> str:
        label = self._label(key)
        if (kind := _text(self._records[key], "node_kind")) and kind != "file":
            return kind
        if label.endswith("()"):
            return "method" if label.startswith(".") else "function"
        if key in self._classes:
            return "class"
        return "symbol" if file_type == "code" else file_type

    def _qualified(self, key: str) -> str:
        names = [self._name(key)]
        for _ in range(_NESTING):
            key = self._owners.get(key, "")
            if key not in self._records or self._is_file(key):
                break
            names.append(self._name(key))
        return ".".join(reversed(names))


def tables(value: object) -> tuple[dict[str, _Record], list[_Record]]:
    """Return the nodes by their ids, and the links, with each hyperedge among them."""
    if not isinstance(value, dict) or "nodes" not in value:
        raise NotAGraph("it has no `nodes`")
    edges = "links" if "links" in value else "edges"
    for name, keys in (("nodes", ("id",)), (edges, ("source", "target"))):
        if not isinstance(rows := value.get(name, []), list):
            raise NotAGraph(f"`{name}` is not a list")
        for number, row in enumerate(rows, 1):
            if not isinstance(row, dict) or not all(_key(row, key) for key in keys):
                raise NotAGraph(f"entry {number} of `{name}` needs `{'` and `'.join(keys)}`")
    records, links = {_key(row, "id"): row for row in value["nodes"]}, [*value.get(edges, [])]
    for holder in (value, value.get("graph")):
        listed = holder.get("hyperedges") if isinstance(holder, dict) else None
        for group in listed if isinstance(listed, list) else ():
            if isinstance(group, dict) and isinstance(group.get("nodes"), list):
                _add_group(group, records, links)
    return records, links


def _add_group(group: _Record, records: dict[str, _Record], links: list[_Record]) -> None:
    """Give a hyperedge a node, unless it has one, as ours do."""
    key = _key(group, "id") or _text(group, "label")
    if key in records and records[key].get("node_kind") != hyperedges.KIND:
        key = f"{hyperedges.KIND}:{key}"
    members = {str(id) for id in group["nodes"] if type(id) in (str, int)} & records.keys()
    if not key or key in records or len(members) < hyperedges.SMALLEST:
        return
    place = {"source_file": _text(group, "source_file") or NO_FILE}
    kind = {"file_type": "concept", "node_kind": hyperedges.KIND}
    records[key] = {"id": key, "label": _text(group, "label"), **kind, **place}
    how = {"relation": hyperedges.MEMBER, "context": _text(group, "relation") or "form"}
    links += ({**group, **how, **place, "source": key, "target": id} for id in sorted(members))


def _key(record: _Record, field: str) -> str:
    value = record.get(field)
    return str(value) if type(value) in (str, int) else ""


def _text(record: _Record, field: str) -> str:
    value = record.get(field)
    return value if isinstance(value, str) else ""


def _path(record: _Record) -> str:
    # Our own paths are escaped already, and hold no colon.
    return _text(record, "source_file").replace(":", "%3A")


def _line(record: _Record) -> int:
    found = _LINE.match(_key(record, "source_location"))
    return int(found[1]) if found else 0


def _score(link: _Record) -> int:
    confidence, score = _text(link, "confidence"), link.get("confidence_score")
    if confidence == "AMBIGUOUS":
        return AMBIGUOUS
    if confidence != "INFERRED":
        return EXTRACTED
    given = round(score * 100) if isinstance(score, float) and 0 <= score <= 1 else FAIR
    return min(max(given, AMBIGUOUS + 1), EXTRACTED - 1)


def _info(file: FileGraph) -> FileInfo:
    return FileInfo(file.path, "", "", "parsed", "", len(file.nodes), len(file.edges))
