"""A local graph's files follow git's other operations, and `status` tells what does not."""

import json
import os

import pytest


@pytest.fixture
def repo(repo, graphify_on_path):
    repo.commit({"app.py": "def main(): ...\n"})
    repo.graphify("hook", "install")
    return repo


def files(repo):
    return {node["source_file"] for node in repo.graph()["nodes"]}


def test_reset_am_and_stash(repo):
    repo.commit({"new.py": "def new(): ...\n"})
    patch = repo.git("format-patch", "-1", "--stdout") + "\n"
    repo.git("reset", "--hard", "HEAD~")
    assert files(repo) == {"app.py"}
    repo.run("git", "am", input=patch)
    assert files(repo) == {"app.py", "new.py"}

    repo.write({"draft.py": "def draft(): ...\n"})
    repo.graphify("update", "--no-cluster")
    repo.git("reset")  # The work tree is as it was, and so is its graph.
    assert "draft.py" in files(repo)
    repo.git("stash", "--include-untracked")
    assert files(repo) == {"app.py", "new.py"}


def test_a_commit_obeys_ignore_files_that_git_does_not_track(repo):
    repo.write({".git/info/exclude": ".graphifyignore\n", "pkg/.graphifyignore": "own.py\n"})
    repo.commit({"pkg/own.py": "def own(): ...\n", "pkg/lib.py": "def lib(): ...\n"})
    assert files(repo) == {"app.py", "pkg/lib.py"}
    (repo.path / "pkg/.graphifyignore").unlink()
    repo.commit()
    assert "pkg/own.py" in files(repo)


def test_a_commit_elsewhere_obeys_a_new_ignore_file(repo):
    repo.commit({"a/b/c/own.py": "def own(): ...\n", "a/b/c/lib.py": "def lib(): ...\n"})
    repo.write({".git/info/exclude": ".graphifyignore\n", "a/b/.graphifyignore": "c/\n"})
    for number in range(2):  # The second time, the graph no longer covers that folder.
        repo.commit({"app.py": f"def version_{number}(): ...\n"})
        assert files(repo) == {"app.py"}


def test_a_commit_mends_what_a_power_cut_left_of_graph_json(repo):
    repo.commit({"lib.py": "def lib(): ...\n"})
    file = repo.path / "graphify-out/graph.json"
    written = file.stat()
    file.write_bytes(bytes(written.st_size))
    os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))
    repo.commit({"new.py": "def new(): ...\n"})
    assert files(repo) == {"app.py", "lib.py", "new.py"}
    assert not [*file.parent.glob("*.backup*")]


def test_only_update_rewrites_a_huge_graph_json(repo):
    file = repo.path / "graphify-out/graph.json"
    repo.commit({"lib.py": "def lib(): ...\n"})
    os.truncate(file, 2**30 + 1)
    repo.commit({"new.py": "def new(): ...\n"})
    assert file.stat().st_size > 2**30
    assert (repo.path / "graphify-out/shards/new.py.json").exists()
    assert json.loads(repo.graphify("status", "--json").stdout)["output"] == "stale"
    repo.graphify("update", "--no-cluster")
    assert files(repo) == {"app.py", "lib.py", "new.py"}


def test_status_says_when_the_report_is_of_an_earlier_tree(repo):
    def report():
        return json.loads(repo.graphify("status", "--json").stdout)["report"]

    repo.graphify("report", "--no-viz")
    assert report() == "current"
    repo.commit({"app.py": "def renamed(): ...\n"})
    assert "GRAPH_REPORT.md is stale" in repo.graphify("status").stdout
