"""A whole graph in memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Edge, FileGraph, Node
from graphify.model.roles import is_test
from graphify.query.graph import Graph, implied_node


class Network(NamedTuple):
    #: By id, in graph.json's order: file by file, then outside packages. Has every edge's ends.
    nodes: dict[str, Node]
    edges: list[Edge]
    #: How many edges of any relation touch a node; 0 for any other id. What a document says of
    #: code does not count for the code.
    degrees: Counter[str]
    #: Node id -> the path of its file; "" for an outside package.
    paths: dict[str, str]
    #: The same nodes and edges by the file that holds their lines, with its unresolved references.
    files: list[FileGraph]
    #: The paths of the test files.
    tests: frozenset[str]


def load(graph: Graph) -> Network:
    return of_files(list(graph.graphs()), graph.externals())


def of_files(files: list[FileGraph], externals: Iterable[str] = ()) -> Network:
    nodes = {node.id: node for file in files for node in file.nodes}
    paths = {node.id: file.path for file in files for node in file.nodes}
    edges = [edge for file in files for edge in file.edges]
    degrees = Counter([edge.source for edge in edges])
    degrees.update([edge.target for edge in edges])
    ends = {*degrees, *externals}
    prose = {node.id for file in files if is_prose(file) for node in file.nodes}
    if prose:
        degrees.subtract([e.target for e in edges if e.source in prose and e.target not in prose])
    for id in sorted(ends - nodes.keys()):
        nodes[id], paths[id] = implied_node(id), ids.split_id(id)[0]
    tests = frozenset(file.path for file in files if is_test(file.path))
    return Network(nodes, edges, degrees, paths, files, tests)


def is_prose(file: FileGraph) -> bool:
    return bool(file.nodes) and file.nodes[0].is_prose


def folder_of(path: str) -> str:
    """Return the folder that holds a path; "" at the top."""
    return path.rpartition("/")[0]
