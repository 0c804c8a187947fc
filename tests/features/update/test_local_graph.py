"""A graph that git does not see: `update`, its flags, and the hooks that follow HEAD."""

import json

import pytest
from support.repo import Repo

from graphify.__main__ import main

SOURCES = {"app.py": "def main():\n    pass\n", "docs/conf.py": "def setup():\n    pass\n"}
FOREIGN = '{"directed": false, "nodes": [{"id": "app_main"}], "links": []}'


def ids(file):
    return {node["id"] for node in json.loads(file.read_bytes())["nodes"]}


def nodes(repo):
    return ids(repo.path / "graphify-out/graph.json")


@pytest.fixture
def repo(repo):
    repo.commit(SOURCES)
    return repo


def test_update_reads_the_work_tree_and_says_what_it_did(repo):
    repo.write({"new.py": "def fresh(): ...\n", "bad.py": "def (\n", "notes.xyz": ""})
    (repo.path / "link.py").symlink_to("app.py")
    said = repo.graphify(".").stdout
    assert "Parsed 4 files, reused 0, skipped 1" in said
    assert "open graphify-out/graph.html" in said
    assert "Skipped (symlink): link.py" in said and ".xyz (1)" in said and "bad.py" in said
    assert "new.py::fresh" in nodes(repo)
    assert "graphify-out" not in repo.git("status", "--porcelain")

    said = repo.graphify("update", cwd="docs").stdout
    assert "Parsed 0 files, reused 4" in said and "No change" in said
    assert "Parsed 4 files" in repo.graphify("update", env={"GRAPHIFY_FORCE": "1"}).stdout


def test_hooks_follow_head_and_not_the_work_tree(repo):
    repo.graphify("hook", "install")
    repo.git("switch", "-qc", "side")
    repo.write({"new.py": "def fresh(): ...\n", "loose.py": "def loose(): ...\n"})
    repo.git("add", "new.py")
    assert repo.run("git", "commit", "-qm", "New").stderr == ""
    assert "new.py::fresh" in nodes(repo) and "loose.py" not in nodes(repo)
    assert json.loads(repo.graphify("status", "--json").stdout)["output"] == "head"

    repo.write({"loose.py": None})
    repo.git("switch", "-q", "main")
    assert "new.py" not in nodes(repo)
    assert not (repo.path / "graphify-out/shards/new.py.json").exists()
    repo.commit({"other.py": "x = 1\n"})
    repo.git("rebase", "-q", "main", "side")
    assert {"new.py", "other.py"} <= nodes(repo)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "side")
    assert "new.py" in nodes(repo)
    assert repo.git("status", "--porcelain") == ""


def test_scope_flags_are_remembered_until_they_are_replaced(repo):
    repo.commit({".gitignore": "hidden.py\n", "hidden.py": "x = 1\n"})
    repo.graphify("extract", "--exclude", "docs", "--no-gitignore")
    repo.graphify("update")
    assert "hidden.py" in nodes(repo) and "docs/conf.py" not in nodes(repo)
    repo.graphify("hook", "install")
    repo.commit({"new.py": "x = 1\n"})
    assert "new.py" in nodes(repo) and "docs/conf.py" not in nodes(repo)
    repo.graphify("update", "--exclude", "", "--gitignore")
    assert "hidden.py" not in nodes(repo) and "docs/conf.py" in nodes(repo)


def test_hooks_serve_only_the_subfolder_that_was_set_up(repo):
    repo.graphify("hook", "install", "docs")
    repo.commit({"docs/more.py": "x = 1\n"})
    assert {"conf.py::setup", "more.py"} <= ids(repo.path / "docs/graphify-out/graph.json")
    assert not (repo.path / "graphify-out").exists()


@pytest.mark.parametrize(
    ("flags", "name", "place"),
    [
        (["--out", "../away"], "", "../away/graphify-out"),
        ([], "graph-here", "graph-here"),
        (["--out", "../away"], "named", "../away/named"),
        ([], "..", "graphify-out"),
    ],
)
def test_where_the_output_goes(repo, flags, name, place):
    repo.graphify("extract", ".", *flags, env={"GRAPHIFY_OUT": name})
    assert "app.py::main" in ids(repo.path / place / "graph.json")
    assert repo.git("status", "--porcelain") == ""


def test_a_folder_of_sources_is_refused_as_the_output(repo):
    result = repo.graphify("update", env={"GRAPHIFY_OUT": "docs"}, check=False)
    assert result.returncode == 2 and "holds other files" in result.stderr
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_plain_folder(tmp_path):
    folder = Repo(tmp_path)
    folder.write(SOURCES)
    folder.graphify("extract", ".")
    assert "docs/conf.py::setup" in nodes(folder)
    status = json.loads(folder.graphify("status", "--json", cwd="docs").stdout)
    assert (status["output"], status["files"], status["hooks"]) == ("current", 2, None)
    assert "git init" in folder.graphify("init", check=False).stderr


def test_hooks_leave_a_committed_graph_of_graphifys_alone(repo):
    repo.commit({"graphify-out/graph.json": FOREIGN, "graphify-out/GRAPH_REPORT.md": "Old"})
    repo.graphify("hook", "install")
    assert "graphify init" in repo.run("git", "commit", "--allow-empty", "-qm", "x").stderr
    assert repo.git("status", "--porcelain") == ""

    repo.graphify("init")
    repo.git("commit", "-qm", "Move over")
    assert (repo.path / "graphify-out/graph.backup.json").read_text() == FOREIGN
    assert (repo.path / "graphify-out/GRAPH_REPORT.md").exists()
    assert "GRAPH_REPORT" not in repo.git("ls-files")
    assert repo.git("status", "--porcelain") == ""


def test_a_very_large_graph_gets_its_report_only_on_request(repo, monkeypatch, capsys):
    repo.commit({"app.py": "def a(): b()\ndef b(): a()\n"})
    report = repo.path / "graphify-out/GRAPH_REPORT.md"
    monkeypatch.setattr("graphify.features.update.update.MOST_EDGES", 1)
    assert main(["update", str(repo.path)]) == 0
    assert "Add --cluster" in capsys.readouterr().out
    assert not report.exists()
    assert main(["update", str(repo.path), "--cluster"]) == 0
    assert report.exists()
