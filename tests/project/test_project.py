"""Finding a project, and the graphs that it gives to readers."""

import pytest

from graphify.model.errors import GraphifyError
from graphify.project.project import Project


@pytest.fixture
def repo(repo):
    repo.commit({"app.py": "def old(): ...\n", "sub/deep/lib.py": "def helper(): ...\n"})
    return repo


def test_find_takes_the_nearest_graph_or_else_the_top(repo):
    assert Project.find(repo.path / "sub/deep").root == repo.path
    repo.write({"sub/.graphifyrc": ""})
    project = Project.find(repo.path / "sub/deep")
    assert (project.root, project.prefix) == (repo.path / "sub", "sub/")


def test_settings_in_the_home_folder_make_no_project(home):
    (home / ".graphifyrc").touch()
    (home / "code").mkdir()
    assert Project.find(home / "code").root == home / "code"


def test_a_folder_that_git_ignores_is_a_plain_folder(repo):
    repo.write({".gitignore": "vendor/\n", "vendor/x.py": "def x(): ...\n"})
    with Project.at(repo.path / "vendor") as project:
        assert project.repo is None
        assert project.current().node("x.py::x")


def test_current_follows_the_work_tree_and_writes_no_output(repo, monkeypatch):
    with Project.at(repo.path) as project:
        assert project.current().node("app.py::old")
        repo.write({"app.py": "def new(): ...\n"})
        assert project.current().node("app.py::new")
        repo.write({".graphifyrc": "exclude=sub\n"})
        assert not project.current().node("sub/deep/lib.py")
        monkeypatch.setattr(project, "work_tree", None)  # An unchanged tree needs no snapshot.
        assert project.current().node("app.py::new")
    assert not (repo.path / "graphify-out").exists()


def test_a_reader_keeps_its_graph_while_another_process_moves_the_store(repo):
    repo.graphify("hook", "install")
    repo.write({"app.py": "def new(): ...\n"})
    with Project.at(repo.path) as project:
        with project.reading() as store:
            repo.git("commit", "-qm", "Nothing", "--allow-empty")
            assert store.node("app.py::new")
        assert project.index.store.node("app.py::old")
        assert project.current().node("app.py::new")


def test_a_revision_is_read_by_todays_settings_and_leaves_the_store_alone(repo):
    repo.commit({"app.py": "def new(): ...\n", ".graphifyrc": "exclude=sub\n"})
    with Project.at(repo.path) as project:
        state = project.current().state
        earlier = project.at_revision("HEAD~")
        assert earlier.node("app.py::old") and not earlier.node("sub/deep/lib.py")
        assert project.index.store.state == state
        with pytest.raises(GraphifyError, match="nonesuch"):
            project.at_revision("nonesuch")


def test_where_no_store_can_be_made_the_graph_is_in_memory(repo):
    repo.write({".git/graphify": "A file, where the folder would go."})
    with Project.at(repo.path) as project:
        assert project.current().node("app.py::old")
