"""Stored inputs are part of the tree, whether git sees them or not."""

import shutil

import pytest

from graphify.model import inputs
from graphify.project.project import Project
from graphify.project.reader import read_graph
from graphify.project.stored_inputs import keep

STORED = f"{inputs.FOLDER}extra/stored.py"


def nodes(repo, at=None):
    with read_graph(repo.path, at=at) as reader:
        return {node.id for file in reader.graph.graphs() for node in file.nodes}


def text(repo, path, at=None):
    with read_graph(repo.path, at=at) as reader:
        return dict(reader.read([path]))[path]


def store(repo, files):
    with Project.at(repo.path) as project:
        keep(project, files)


def test_a_local_graph_takes_its_inputs_from_disk_at_any_revision(repo):
    repo.commit({"a.py": "def a(): ...\n"})
    assert nodes(repo) == {"a.py", "a.py::a"}
    store(repo, {STORED: b"def kept(): ...\n"})
    assert repo.git("status", "--porcelain") == ""
    for at in (None, "HEAD"):
        assert f"{STORED}::kept" in nodes(repo, at)
        assert text(repo, STORED, at) == b"def kept(): ...\n"
    store(repo, {STORED: None})
    assert nodes(repo) == {"a.py", "a.py::a"}


def test_a_stored_text_stands_in_for_its_source_until_that_changes(repo):
    repo.commit({"a.py": "def a(): ...\n"})
    store(repo, {inputs.text_path(repo.git("rev-parse", "HEAD:a.py")): b"def b(): ...\n"})
    assert nodes(repo) == {"a.py", "a.py::b"}
    assert text(repo, "a.py", "HEAD") == b"def b(): ...\n"
    repo.write({"a.py": "def c(): ...\n"})
    assert nodes(repo) == {"a.py", "a.py::c"}
    assert nodes(repo, "HEAD") == {"a.py", "a.py::b"}


def test_a_tracked_graph_commits_its_inputs(repo):
    repo.commit({"a.py": "def a(): ...\n"})
    repo.graphify("init")
    repo.git("commit", "-qm", "Track the graph")
    store(repo, {STORED: b"def kept(): ...\n"})
    repo.git("commit", "-qm", "Store an input")
    assert repo.git("status", "--porcelain") == ""
    repo.graphify("check")
    assert f"{STORED}::kept" in {node["id"] for node in repo.graph()["nodes"]}
    assert text(repo, STORED, "HEAD") == b"def kept(): ...\n"
    assert f"{STORED}::kept" not in nodes(repo, "HEAD~")


def test_media_have_nodes_only_from_their_stored_inputs(repo):
    files = {"a.py": "def add_item(): ...\n", "paper.pdf": "# Raw\n", "logo.png": "# Raw too\n"}
    repo.commit(files)
    assert nodes(repo) == {"a.py", "a.py::add_item"}
    assert text(repo, "paper.pdf") is None
    with read_graph(repo.path) as reader:
        assert reader.graph.problems() == {"paper.pdf": ("skipped", inputs.PENDING)}
    paper, logo = (repo.git("rev-parse", f"HEAD:{name}") for name in ("paper.pdf", "logo.png"))
    stored = inputs.with_shortfall("# Page 1\n\n    Call add_item.\n", "cut short").encode()
    store(repo, {inputs.text_path(paper): stored, inputs.concepts_path(logo): b"{}"})
    assert nodes(repo) == {"a.py", "a.py::add_item", "paper.pdf", "paper.pdf::Page 1", "logo.png"}
    with read_graph(repo.path) as reader:
        assert reader.graph.problems()["paper.pdf"] == ("partial", "cut short")
        assert "a.py::add_item" in {edge.target for edge in reader.graph.graph("paper.pdf").edges}


@pytest.mark.parametrize("in_git", [True, False])
def test_large_media_have_their_true_id_before_git_has_them(repo, in_git):
    repo.commit({"a.py": ""})
    (repo.path / "talk.MP4").write_bytes(bytes(3 << 20))
    blob = repo.git("hash-object", "talk.MP4")
    if not in_git:
        shutil.rmtree(repo.path / ".git")
    store(repo, {inputs.text_path(blob): b"# 0:00\n"})
    assert "talk.MP4::0:00" in nodes(repo)
