"""The files of graphify-out/, rendered from a real store."""

import json
import random
import shutil

import networkx
import pytest

from graphify.model.errors import GraphifyError
from graphify.model.graph import Edge, FileGraph, Node
from graphify.project import output
from graphify.project.folder import write_files
from graphify.project.local_writer import write_local
from graphify.project.shards import MARK
from graphify.snapshot.repository import blob_id
from graphify.store import FileInfo, GraphStore
from graphify.store.writer import PackedGraph, writing


def module(path, *names, line=1):
    """A file whose functions each call, and name, `lib.py::g`, and that imports a package."""
    nodes = [Node(path, path.rpartition("/")[2], "file", 1, 99)]
    edges = []
    for name in names:
        id = f"{path}::{name}"
        nodes.append(Node(id, name, "function", line, line + 1, f"def {name}()", line))
        edges.append(Edge(path, id, "contains", 100, "", (line,)))
        if path != "lib.py":
            edges.append(Edge(path, "external:pypi/click", "imports", 100, "import", (1,)))
            edges.append(Edge(id, "lib.py::g", "calls", 85, "call", (line + 1, line + 2)))
            edges.append(Edge(id, "lib.py::g", "references", 30, "", (line,)))
    return FileGraph(path, sorted(nodes), sorted(set(edges)), [], 0)


def put(store, *graphs, remove=()):
    with writing(store, "") as writer:
        for path in remove:
            writer.remove(store.file(path))
        for graph in graphs:
            info = FileInfo(graph.path, blob_id(graph.pack()), "python", "parsed")
            writer.put_files([(store.file(graph.path), info)])
            writer.put_graph(graph.path, PackedGraph.of(graph, []))
    return store


def project(*graphs):
    graphs = graphs or [module("build/a.py", "f", line=3), module("empty.py")]
    return put(GraphStore(None), module("lib.py", "g"), *graphs)


def tracked(store, track="graph"):
    files = {}
    for name, (id, content) in output.generated(store, track, blob_id).items():
        files[name] = content()
        assert id == blob_id(files[name])
    return files


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".written")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


SHARD = """\
[{"graphify_shard":1}
,{"format":2}
,["","imports","external:pypi/click"]
,["::f","function"]
,["::f","calls","lib.py::g",0.85]
,["::f","references","lib.py::g",0.3]
]
"""


@pytest.mark.parametrize("path", ["a.py", "z/renamed.py"])
def test_a_shard_does_not_depend_on_its_path(path):
    assert tracked(project(module(path, "f")))[f"shards/{path}.json"] == SHARD.encode()


def test_moving_code_changes_no_tracked_file():
    assert tracked(project(module("a.py", "f"))) == tracked(project(module("a.py", "f", line=9)))


def test_networkx_reads_the_local_form(tmp_path):
    write_local(project(), tmp_path, blob_id, verify=True)
    data = json.loads((tmp_path / "graph.json").read_bytes())
    graph = networkx.node_link_graph(data, edges="links")
    assert list(graph) == [
        *("build/a.py", "build/a.py::f", "empty.py", "lib.py", "lib.py::g"),
        "external:pypi/click",
    ]
    assert graph.nodes["build/a.py::f"] == {
        "label": "f()",
        "file_type": "code",
        "node_kind": "function",
        "source_file": "build/a.py",
        "source_location": "L3",
    }
    uses = graph["build/a.py::f"]["lib.py::g"].values()
    assert [(use["relation"], use["source_location"]) for use in uses] == [
        ("calls", "L4"),
        ("references", "L3"),
    ]
    assert data["hyperedges"] == []


def test_an_empty_graph_is_valid():
    data = json.loads(tracked(GraphStore(None))["graph.json"])
    assert (data["nodes"], data["links"]) == ([], [])


@pytest.mark.parametrize("track", ["graph", "shards"])
def test_git_sees_exactly_the_generated_files_byte_for_byte(repo, track):
    store = project()
    files = tracked(store, track)
    assert set(files) - {"graph.json"} == {
        *(".gitattributes", ".gitignore", ".ignore", "stamp"),
        *("shards/build/a.py.json", "shards/lib.py.json"),
    }
    assert ("graph.json" in files) == (track == "graph")
    repo.write({".gitignore": "build/\n*.json\n", ".gitattributes": "* text eol=crlf\n"})
    out = repo.path / "graphify-out"
    write_files(out, {"graph.json": b"", "graph.html": b"", **files})
    repo.commit()
    shutil.rmtree(out)
    repo.git("restore", ".")
    assert on_disk(out) == files


def test_git_sees_nothing_of_a_local_graph(repo):
    write_local(project(), repo.path / "graphify-out", blob_id, verify=False)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("verify", [False, True])
def test_only_the_change_is_rendered_and_written(tmp_path, verify):
    store, hashed = project(), []
    write_local(store, tmp_path / "out", blob_id, verify)
    assert write_local(store, tmp_path / "out", blob_id, verify) == []
    put(store, module("b.py", "h"), remove=["build/a.py"])
    changed = write_local(
        store, tmp_path / "out", lambda content: hashed.append(content) or blob_id(content), verify
    )
    assert sorted(changed) == ["graph.json", "shards/b.py.json", "shards/build/a.py.json"]
    assert len(hashed) == 1
    assert not (tmp_path / "out/shards/build").exists()
    cold = project(module("b.py", "h"), module("empty.py"))
    write_local(cold, tmp_path / "cold", blob_id, verify)
    assert on_disk(tmp_path / "out") == on_disk(tmp_path / "cold")


def test_verifying_mends_what_a_hook_trusts(tmp_path):
    store = project()
    write_local(store, tmp_path, blob_id, verify=False)
    whole = on_disk(tmp_path)
    (tmp_path / "shards/build/a.py.json").write_text("edited")
    (tmp_path / "shards/build/stray.json").write_bytes(MARK)
    assert write_local(store, tmp_path, blob_id, verify=False) == []
    write_local(store, tmp_path, blob_id, verify=True)
    assert on_disk(tmp_path) == whole
    shutil.rmtree(tmp_path / "shards")
    write_local(store, tmp_path, blob_id, verify=False)
    assert on_disk(tmp_path) == whole


def test_a_hook_mends_a_write_that_broke_off(tmp_path):
    store = project()
    write_local(store, tmp_path, blob_id, verify=False)
    whole = on_disk(tmp_path)
    put(store, module("build/a.py", "other"))
    (tmp_path / "graph.json").unlink()
    (tmp_path / "graph.json").mkdir()
    with pytest.raises(GraphifyError, match="cannot write"):
        write_local(store, tmp_path, blob_id, verify=False)
    (tmp_path / "graph.json").rmdir()
    put(store, module("build/a.py", "f", line=3))
    write_local(store, tmp_path, blob_id, verify=False)
    assert on_disk(tmp_path) == whole


def test_a_spliced_graph_json_equals_a_joined_one(tmp_path, monkeypatch):
    chance, store = random.Random(1), project()
    joined = output.graph_json
    write_local(store, tmp_path, blob_id, verify=False)
    monkeypatch.setattr(output, "graph_json", None)
    for _ in range(80):
        path = chance.choice(["a.py", "b.py", "build/a.py", "empty.py", "é.py"])
        if chance.random() < 0.5:
            put(store, remove=[path] if store.file(path) else [])
        else:
            names = chance.sample("fgh", chance.randrange(3))
            put(store, module(path, *names, line=chance.randrange(1, 4)))
        before = (tmp_path / "graph.json").read_bytes()
        changed = write_local(store, tmp_path, blob_id, verify=False)
        after = (tmp_path / "graph.json").read_bytes()
        assert after == joined(store, output.LOCAL)
        assert ("graph.json" in changed) == (after != before)


def test_an_edited_graph_json_is_not_copied_from(tmp_path):
    store = project()
    write_local(store, tmp_path, blob_id, verify=False)
    file = tmp_path / "graph.json"
    file.write_bytes(file.read_bytes().replace(b"build/a.py", b"edited.py"))
    put(store, module("b.py", "h"))
    write_local(store, tmp_path, blob_id, verify=False)
    assert file.read_bytes() == output.graph_json(store, output.LOCAL)
