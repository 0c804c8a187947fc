"""`unused`: what nothing reaches, as lines of text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from graphify.features.ask import records, text
from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.model.graph import Node
from graphify.model.text import count
from graphify.project.reader import Reader
from graphify.query.coverage import unread_folders
from graphify.query.unused.endpoints import unused_endpoints
from graphify.query.unused.symbols import unused
from graphify.store import GraphStore


class Findings(NamedTuple):
    nodes: Sequence[Node]
    #: The files and the folders that were not searched, and so may name some of the nodes.
    files: Sequence[str]
    folders: Mapping[str, str]
    #: Routes, templates and settings, which something outside the project may use.
    endpoints: Sequence[Node] = ()


def find(reader: Reader) -> Findings:
    if not isinstance(reader.graph, GraphStore):
        raise GraphifyError("A graph file holds no text to search. Ask the project itself.")
    graph, read = reader.graph, reader.read
    return Findings(*unused(graph, read), unread_folders(graph), unused_endpoints(graph, read))


def lines(found: Findings) -> Iterator[str]:
    yield from _symbols(found)
    if found.endpoints:
        yield "Unused within the project, though a client or a framework may use them:"
    for node in found.endpoints:
        place = text.place(ids.split_id(node.id)[0], node.line)
        yield (
            f"- template {node.id}" if node.kind == "file" else f"- {node.kind} {node.name} {place}"
        )


def _symbols(found: Findings) -> Iterator[str]:
    if not found.nodes:
        yield "Nothing is certainly unused."
        return
    size = count(sum(node.end_line - node.line + 1 for node in found.nodes), "line")
    yield f"Unused, and spelled nowhere else ({count(len(found.nodes), 'symbol')}, {size}):"
    for path, nodes in groupby(found.nodes, lambda node: ids.split_id(node.id)[0]):
        yield f"- {path}: {', '.join(f'{text.label(node)} L{node.line}' for node in nodes)}"
    if found.files:
        yield f"Could not be searched: {text.examples(found.files)}."
    yield from text.not_read(found.folders)


def record(found: Findings) -> records.Record:
    nodes = [{**records.node(node), "end_line": node.end_line} for node in found.nodes]
    endpoints = [*map(records.node, found.endpoints)]
    return {
        "nodes": nodes,
        "endpoints": endpoints,
        "not_searched": found.files,
        **records.not_read(found.folders),
    }
