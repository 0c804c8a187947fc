"""A real store that holds a graph written out by hand, so that no language's rules are involved."""

import pytest

from graphify.model import ids
from graphify.model.graph import Edge, FileGraph, Node, Unresolved
from graphify.store import FileInfo, GraphStore
from graphify.store.writer import PackedGraph, writing


@pytest.fixture
def store_of():
    """Make a store from lines of text, with further `FileInfo`s for what was not parsed.

    `KIND ID LINE` is a node, `SOURCE RELATION TARGET LINE,LINE [SCORE]` an edge, and a target
    `?name` an unresolved reference. Files and ownership follow from the ids.
    """
    return _store_of


def _store_of(text, *unparsed):
    files = {}

    def file_of(id):
        path = ids.split_id(id)[0]
        node = Node(path, path.rpartition("/")[2], "file", 1, 1)
        return files.setdefault(path, FileGraph(path, [node], [], [], 0))

    for words in map(str.split, text.strip().splitlines()):
        if len(words) == 3:
            _add_node(file_of(words[1]), *words)
            continue
        source, relation, target, lines, *score = words
        lines = tuple(map(int, lines.split(",")))
        if target.startswith("?"):
            use = Unresolved(source, target[1:], relation, "unknown receiver", lines)
            file_of(source).unresolved.append(use)
        else:
            edge = Edge(source, target, relation, int(*score or [100]), "", lines)
            file_of(source).edges.append(edge)
    store = GraphStore(None)
    with writing(store, "") as writer:
        parsed = [FileInfo(path, "blob", "python", "parsed") for path in files]
        writer.put_files((None, file) for file in (*parsed, *unparsed))
        for path, graph in files.items():
            writer.put_graph(path, PackedGraph.of(graph, ()))
    return store


def _add_node(file, kind, id, line):
    owner, _, name = ids.split_id(id)[1].rpartition(".")
    file.nodes.append(Node(id, name.partition("~")[0], kind, int(line), int(line)))
    file.edges.append(Edge(ids.node_id(file.path, owner), id, "contains", 100, "", (int(line),)))
