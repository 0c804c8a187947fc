"""`init`, `update`, `check` and `status` with a tracked graph."""

import json
import shutil

import pytest
from support.repo import Repo

from graphify.features.hooks import init
from graphify.project.choices import Choices
from graphify.project.project import Effort, Project


@pytest.fixture
def repo(repo):
    repo.commit({"app.py": "def main():\n    pass\n", "pkg/lib.py": "def helper():\n    pass\n"})
    return repo


def output(repo):
    return json.loads(repo.graphify("status", "--json").stdout)["output"]


def test_init_keeps_the_settings_and_takes_over_a_local_graphs_scope(repo):
    repo.write({".graphifyrc": "# Ours\nquery_depth=3\n", "loose.py": "def loose(): ...\n"})
    repo.graphify("update", "--exclude", "pkg")
    repo.graphify("init", "--code-only")
    settings = "# Ours\nquery_depth=3\ncode_only=true\nexclude=pkg\ntrack=graph"
    assert repo.git("show", ":.graphifyrc") == settings
    assert output(repo) == "uncommitted"
    repo.git("commit", "-qm", "Track")
    assert output(repo) == "current"
    repo.graphify("init")
    assert repo.git("status", "--porcelain") == "?? loose.py"


def test_init_before_the_first_commit(tmp_path):
    repo = Repo.create(tmp_path / "new")
    repo.write({"app.py": "def main(): ...\n"})
    assert "git add" in repo.graphify("init").stdout
    assert output(repo) == "uncommitted"
    repo.commit()
    assert "app.py::main" in repo.git("show", "HEAD:graphify-out/graph.json")


def test_a_large_graph_json_is_left_out_of_git(repo, monkeypatch):
    monkeypatch.setattr(init, "LARGE_GRAPH_BYTES", 100)
    with Project.at(repo.path) as project:
        assert init.init(project, "", Choices(), Effort()).outcome.track == "shards"
    assert "graph.json" not in repo.git("status", "--porcelain", "-uall")
    assert repo.graph()["nodes"]


def test_unstaged_work_and_flags_never_reach_a_tracked_file(repo):
    repo.graphify("init")
    repo.commit()
    repo.write({"app.py": "def unstaged(): ...\n", "loose.py": "def loose(): ...\n"})
    repo.graphify("update")
    refused = repo.graphify("update", "--exclude", "pkg", check=False)
    assert refused.returncode == 2 and "`exclude=pkg`" in refused.stderr
    repo.graphify("update", "--exclude", "pkg", "--out", "../own")
    assert "unstaged" in (repo.path.parent / "own/graphify-out/graph.json").read_text()
    assert repo.git("status", "--porcelain", "graphify-out") == ""

    repo.git("add", "app.py")
    repo.graphify("update")
    assert "unstaged" in repo.git("diff", "graphify-out/shards")


def test_check_names_what_is_stale_in_any_revision(repo):
    assert repo.graphify("check", check=False).returncode == 2
    repo.graphify("init", "pkg")
    repo.commit()
    repo.git("mv", "pkg/lib.py", "pkg/moved.py")
    repo.git("commit", "-qm", "Move", "--no-verify")
    result = repo.graphify("check", "--json", check=False)
    assert result.returncode == 1
    assert {file["path"]: file["problem"] for file in json.loads(result.stdout)["stale"]} == {
        "pkg/graphify-out/graph.json": "outdated",
        "pkg/graphify-out/shards/lib.py.json": "obsolete",
        "pkg/graphify-out/shards/moved.py.json": "missing",
    }
    repo.git("clone", "-q", "--bare", ".", "../bare")
    repo.graphify("check", "HEAD~", cwd="../bare")


def test_a_copy_without_git_builds_the_same_files(repo):
    repo.graphify("init")
    copy = Repo(repo.path.parent / "copy")
    shutil.copytree(repo.path, copy.path, ignore=shutil.ignore_patterns(".git", "graphify-out"))
    copy.graphify("update")
    for name in repo.git("ls-files", "graphify-out").split():
        assert (copy.path / name).read_bytes() == (repo.path / name).read_bytes()


def test_going_back_to_a_local_graph(repo):
    repo.graphify("init")
    repo.commit()
    repo.git("rm", "-q", ".graphifyrc")
    assert "git rm" in repo.graphify("update", check=False).stderr
    repo.git("rm", "-qr", "graphify-out")
    repo.graphify("hook", "install")
    repo.commit()
    assert output(repo) == "current"
    assert repo.git("ls-files", "--cached", "--others", "--exclude-standard", "graphify-out") == ""


def test_diffs_and_searches_leave_out_the_lines_of_graph_json(repo):
    repo.graphify("init")
    repo.commit({"app.py": "def fresh():\n    pass\n"})
    for command in (["log", "-p"], ["diff", "HEAD~"], ["grep", "fresh"]):
        shown = repo.git(*command)
        assert '["::fresh","function"]' in shown and "app.py::fresh" not in shown


@pytest.mark.skipif(not shutil.which("rg"), reason="needs ripgrep")
def test_ripgrep_skips_generated_files(repo, tmp_path_factory):
    plain = Repo(tmp_path_factory.mktemp("plain"))
    shutil.copy(repo.path / "app.py", plain.path)
    repo.graphify("init")
    plain.graphify("update")
    for each in (repo, plain):
        assert each.run("rg", "-l", "main|graphify", ".").stdout.split() == ["./app.py"]
    assert "app.py.json" in repo.run("rg", "-l", "main", "graphify-out/shards").stdout
