"""Stored inputs are part of the tree, whether git sees them or not."""

from graphify.model import inputs
from graphify.workflows.inputs import keep
from graphify.workflows.project import Project
from graphify.workflows.reader import read_graph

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
    assert text(repo, "a.py") == b"def b(): ...\n"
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
