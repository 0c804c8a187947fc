"""Dispatch, paths, bare files and the Python API, from source files to answers."""

import json

import pytest

import graphify
from graphify.query.names import NoMatch

FILES = {
    "shapes.py": (
        "class Shape:\n    def area(self): ...\n\n"
        "class Box(Shape):\n    def area(self): ...\n\n"
        "class Cube(Box):\n    def area(self): ...\n\n"
        "class Disc(Shape):\n    def area(self): ...\n\n"
        "def total(shape: Shape):\n    return shape.area()\n"
    ),
    "tests/test_box.py": "from shapes import Box\n\ndef test_box():\n    Box().area()\n",
    "page.unknown": "areas\n{{ box.area }}\n",
}


@pytest.fixture
def graph(repo):
    repo.commit(FILES)
    return graphify.build(repo.path)


def test_overrides_mentions_and_tests(graph):
    answer = graph.affected("Box.area")
    roles = {other.node.id: other.role for other in answer.counterparts}
    assert roles == {"shapes.py::Shape.area": "base", "shapes.py::Cube.area": "override"}
    assert [use.node.name for use in answer.dispatched] == ["total"]
    assert answer.mentions.found == [("page.unknown", (2,))]
    assert answer.tests == {"tests/test_box.py": True}


def test_an_implicit_interface_needs_all_its_methods(repo):
    source = (
        "package p\ntype File interface {\nRead()\nClose()\n}\n"
        "type Disk struct{}\nfunc (d Disk) Read() {}\nfunc (d Disk) Close() {}\n"
        "type Book struct{}\nfunc (b Book) Read() {}\nfunc use(f File) { f.Read() }\n"
    )
    repo.commit({"p.go": source})
    graph = graphify.open(repo.path)
    assert [use.node.name for use in graph.affected("Disk.Read").dispatched] == ["use"]
    assert not graph.affected("Book.Read").counterparts
    others = graph.affected("File.Read").counterparts
    assert [(o.node.id, o.declared) for o in others] == [("p.go::Disk.Read", False)]


def test_a_path_has_a_direction(graph):
    assert [hop.node.name for hop in graph.path("Cube", "Shape").hops] == ["Box", "Shape"]
    assert graph.path("Shape", "Cube").hops is None
    assert [hop.outgoing for hop in graph.path("Shape", "Cube", undirected=True).hops] == [0, 0]
    assert graph.path("Box", "Box").hops == []


def test_a_revision_has_its_own_graph_and_sources(repo, graph):
    repo.commit({"page.unknown": None, "new.py": "def fresh(): ...\n"})
    old = graphify.open(repo.path, at="HEAD~")
    assert old.affected("shapes_box_area").mentions.found == [("page.unknown", (2,))]
    assert graphify.open(repo.path / "graphify-out/graph.json").find("fresh")
    with pytest.raises(NoMatch):
        old.explain("fresh")


def test_a_copy_of_the_file_is_the_same_graph(repo, graph, tmp_path):
    (tmp_path / "copy.json").write_text(json.dumps(repo.graph()))
    copy, live = graphify.open(tmp_path / "copy.json").to_networkx(), graph.to_networkx()
    assert dict(copy.nodes(data=True)) == dict(live.nodes(data=True))
    assert sorted(copy.edges(data="relation")) == sorted(live.edges(data="relation"))


def test_a_foreign_file_keeps_its_ids_as_names(tmp_path):
    nodes = [
        {"id": "a_k", "label": "K", "source_file": "a.py"},
        {"id": "a_k_m_1f", "label": ".m()", "source_file": "a.py", "source_location": "L3"},
        {"id": 7},
    ]
    edges = [
        {"source": "a_k", "target": "a_k_m_1f", "relation": "method"},
        {"source": 7, "target": "a_k_m_1f", "relation": "calls"},
        {"source": 7, "target": "gone"},
    ]
    (tmp_path / "g.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    answer = graphify.open(tmp_path / "g.json").affected("a_k_m_1f")
    assert (answer.subject.id, answer.subject.line) == ("a.py::K.m", 3)
    assert [use.node.name for use in answer.dependants] == ["7"]
    assert not answer.coverage.known


@pytest.mark.parametrize("text", ["", "[]", '{"nodes":3}', '{"nodes":[{"id":[]}]}'])
def test_a_broken_file_is_refused(tmp_path, text):
    (tmp_path / "g.json").write_text(text)
    with pytest.raises(graphify.GraphifyError, match="is not a graph"):
        graphify.open(tmp_path / "g.json")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("explain Box", "<--inherits [EXTRACTED]-- Cube shapes.py:L7"),
        ("path Cube Shape", "Shortest path (2 hops):"),
        ("find cub", "- Cube shapes.py:L7 (class)"),
        ("god-nodes --top 2", "Box shapes.py:L4"),
        ("stats", "Files: 2"),
        ("affected Box.area", "L8 Cube.area() [override]"),
    ],
)
def test_commands(repo, graph, words, expected):
    assert expected in repo.graphify(*words.split()).stdout
    assert json.loads(repo.graphify(*words.split(), "--json").stdout)


def test_a_static_method_overrides_no_instance_method(repo):
    body = "{\n  static hex() {}\n  hex() {}\n}\n"
    repo.commit({"a.js": f"class Colour {body}class Tint extends Colour {body}"})
    others = graphify.open(repo.path).affected("a.js::Colour.hex~2").counterparts
    assert [other.node.id for other in others] == ["a.js::Tint.hex~2"]
