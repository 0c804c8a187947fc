import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from graphify.model.errors import GraphifyError
from graphify.model.graph import EXTERNAL, UNKNOWN_RECEIVER, Edge, FileGraph, Node, Unresolved
from graphify.store import Counts, FileInfo, GraphStore, StoreDamaged
from graphify.store.writer import PackedGraph, writing


def node(id):
    return Node(id, id.rpartition("::")[2], "function" if "::" in id else "file", 1, 2)


def edge(source, target):
    return Edge(source, target, "calls", 100, "call", (3,))


LOCAL = edge("a.py", "a.py::Save")
OUTSIDE = edge("a.py", "external:pypi/rich")
ACROSS = edge("b.py::save", "a.py::Save")
ADDED = edge("a.py::Save", "b.py::save")
UNKNOWN = Unresolved("b.py", "load", "calls", UNKNOWN_RECEIVER, (4, 5))
KNOWN = Unresolved("b.py", "load", "calls", EXTERNAL, (6,))
A = FileGraph("a.py", [node("a.py"), node("a.py::Save")], [LOCAL, OUTSIDE], [], 1)
B = FileGraph("b.py", [node("b.py"), node("b.py::save")], [ADDED, ACROSS], [KNOWN, UNKNOWN], 2)


def put(store, *graphs):
    with writing(store, "") as writer:
        for graph in graphs:
            file = FileInfo(graph.path, "blob", "python", "parsed")
            writer.put_files([(store.file(graph.path), file)])
            writer.put_graph(graph.path, PackedGraph.of(graph, []))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "graph.db"


@pytest.fixture
def store(path):
    with closing(GraphStore(path)) as opened:
        put(opened, B, A)
        yield opened


def test_graphs_come_back_sorted(store):
    assert list(store.graphs()) == list(store.graphs(["b.py", "gone.py", "a.py"])) == [A, B]
    assert store.counts() == Counts(2, 4, 4, resolved=3, external=1, unknown=2, packages=1)


def test_nodes_are_found_by_id_and_by_name_in_any_case(store):
    assert store.node("a.py::Save") == A.nodes[1]
    assert store.nodes_named("SAVE") == [A.nodes[1], B.nodes[1]]
    for stranger in ("a.py::save", "external:pypi/rich", "", "caf\udce9"):
        assert (store.node(stranger), store.nodes_named(stranger)) == (None, [])


def test_edges_are_found_from_either_end_in_whichever_file(store):
    assert store.incoming(["a.py::Save"]) == [("a.py", LOCAL), ("b.py", ACROSS)]
    assert store.outgoing(["a.py::Save"]) == [("b.py", ADDED)]
    assert store.incoming(store.externals()) == [("a.py", OUTSIDE)]


def test_uses_that_leave_the_project_are_not_unresolved(store):
    assert store.unresolved("load") == [("b.py", UNKNOWN)]


def test_text_is_kept_until_the_files_graph_changes(store):
    assert store.unrendered("x") == ["a.py", "b.py"]
    store.put_rendered("x", [("b.py", "2", b"B", b"nb", b"lb"), ("a.py", "1", b"A", b"na", b"")])
    assert (store.unrendered("x"), store.unrendered("y")) == ([], ["a.py", "b.py"])
    assert [*store.node_chunks("x"), *store.link_chunks("x")] == [b"na", b"nb", b"", b"lb"]
    put(store, A._replace(edges=[]), B)
    assert store.unrendered("x") == ["a.py"]
    assert (store.shard_ids("x"), store.shard("x", "b.py")) == ({"b.py": "2"}, b"B")
    assert store.externals() == []


def test_a_reader_keeps_its_state_while_another_writes(store, path):
    with closing(GraphStore(path)) as reader:
        with reader.reading():
            assert reader.graph("b.py") == B
            put(store, A._replace(edges=[]))
            assert reader.graph("a.py") == A
        assert reader.graph("a.py").edges == []


def test_a_reader_does_not_wait_for_a_writer(store, path):
    with writing(store, "") as writer, closing(GraphStore(path)) as reader:
        writer.clear()
        assert reader.graph("a.py") == A


def test_the_lock_admits_one_holder(store, path):
    other = GraphStore(path)
    with store.lock():
        with store.lock():
            pass
        with pytest.raises(GraphifyError, match="Another graphify process"), other.lock(0.01):
            pass
    path.with_suffix(".db.lock").write_text("damage" * 100)
    with other.lock(0):
        put(other, A)


@pytest.mark.parametrize("rendered", [True, False])
def test_a_copy_goes_its_own_way(store, rendered):
    store.set_meta("note", "kept")
    copy = store.copy(rendered=rendered)
    put(copy, A._replace(edges=[]))
    assert (copy.meta("note"), copy.graph("b.py"), copy.externals()) == ("kept", B, [])
    assert store.graph("a.py") == A


def test_another_versions_store_reads_as_empty(store, path):
    store.close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 1")
    assert (store.state, store.files()) == ("", [])


def test_damage_inside_a_value_is_noticed(store, path):
    store.close()
    path.write_bytes(path.read_bytes().replace(b"Save", b"Cave"))
    with pytest.raises(StoreDamaged, match="again"):
        store.graph("a.py")
    assert store.state == ""


def test_a_full_disk_is_explained_and_loses_nothing(store):
    store.db.rows("PRAGMA max_page_count = 1")
    incompressible = str([*range(50_000)])
    with pytest.raises(GraphifyError, match="disk is full"):
        put(store, B._replace(edges=[]), A._replace(nodes=[node(incompressible)]))
    assert list(store.graphs()) == [A, B]


def test_an_unusable_folder_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(GraphifyError, match="folder is writable"):
        GraphStore(tmp_path / "file" / "graph.db").files()


def test_reading_imports_nothing_heavy():
    code = "import sys; old = {*sys.modules}; import graphify.store; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"hashlib", "json", "pathlib", "subprocess", "graphify.index"} & {*loaded}
