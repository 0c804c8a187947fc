"""A shard leaves out only what can be derived."""

import json

import pytest
from support.sample import FILES

from graphify.model.graph import Edge, FileGraph, Node
from graphify.project import records, shards
from graphify.project.project import Project


def node(name, kind, id="", **fields):
    return Node(f"x.y::{id or name}", name, kind, 1, 1, **fields)


ODD = FileGraph(
    "x.y",
    [
        Node("x.y", "x.y", "file", 1, 1),
        node("K", "class"),
        node("m", "method", "K.m"),
        node("m", "property", "K.m~2"),
        node("~K", "method", "K.~K"),
        node("K.n", "function"),
        node("GET /api/v1.0/a", "route", "GET /a"),
        node("Step 1.2", "heading", file_type="paper"),
        node("Idea", "concept", "concept:Idea", signature='A "b".\n', file_type="concept"),
    ],
    [
        Edge("x.y", "x.y::K", "contains", 100, "", ()),
        Edge("x.y", "x.y::K.n", "contains", 100, "", ()),
        Edge("x.y", "x.y::Step 1.2", "contains", 85, "llm", ()),
        Edge("x.y::K", "x.y::K.m", "method", 100, "", ()),
        Edge("x.y::K", "x.y::K.~K", "method", 100, "", ()),
        Edge("x.y::K", "x.y::GET /a", "contains", 100, "", ()),
        Edge("x.y::K.m", "z.y::f", "calls", 55, "", ()),
        Edge("z.y::T", "x.y::K.m~2", "method", 100, "", ()),
    ],
    [],
    0,
)


def assert_whole(graph):
    """The shard's records, given their path back, are those of graph.json."""
    found = []
    for record in shards.expanded(json.loads(shards.text(graph))[2:]):
        for field in {"id", "source", "target"} & record.keys():
            if record[field][:2] in ("", "::"):
                record[field] = graph.path + record[field]
        found.append(record | {"source_file": graph.path})
    listed = json.loads(b"[0%b%b]" % records.file_lines(graph, records.TRACKED))[2:]
    assert len(found) == len(listed)
    assert all(record in found for record in listed)


def test_what_cannot_be_derived_is_stated():
    assert_whole(ODD)


@pytest.mark.usefixtures("without_workers")
def test_a_project_loses_nothing(repo):
    repo.commit(FILES)
    with Project.at(repo.path) as project:
        store = project.current()
        graphs = [graph for graph in store.graphs(sorted(FILES)) if graph.edges]
    assert len(graphs) > 3
    for graph in graphs:
        assert_whole(graph)
