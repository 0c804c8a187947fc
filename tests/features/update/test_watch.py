"""`graphify watch`: its decisions tick by tick, and then the real command."""

import errno
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from graphify.__main__ import main
from graphify.features.update import watch
from graphify.features.update.watch import Watcher
from graphify.model.errors import GraphifyError
from graphify.project.project import Project


def function(name):
    return f"def {name}():\n    return 1\n"


def symbols(repo):
    return {node["id"].partition("::")[2] for node in repo.graph()["nodes"]} - {""}


@pytest.fixture
def tick(repo, monkeypatch):
    repo.commit({"a.py": function("first"), ".gitignore": "made/\n", ".graphifyignore": "old/\n"})
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(watch, "_RETRY_SECONDS", 0)
    watcher = Watcher(Project.at(repo.path))
    return lambda changed=True: list(watcher.tick(changed))


def test_it_follows_saves_and_says_nothing_of_ignored_files(repo, tick):
    tick()
    repo.write({"b.py": function("second"), "a.py": None})
    assert tick(changed=False) == []
    assert "graph.json" in tick()[0].written
    repo.write({"made/c.py": function("third"), "old/d.py": function("fourth")})
    assert tick() == []
    assert symbols(repo) == {"second"}
    before = repo.graph()
    main(["update", "--force", "--no-cluster"])
    assert repo.graph() == before


def test_its_own_output_wakes_nothing(repo):
    project = Project.at(repo.path)
    matters = watch.may_matter(project)
    names = ["a.py", ".git/index", ".gitignore", "graphify-out/stamp", ".git/graphify/graph.db"]
    assert [name for name in names if matters(str(project.root / name))] == names[:3]


def test_it_says_an_error_once_and_goes_on(repo, tick):
    tick()
    repo.write({".graphifyrc": "track=sometimes\n", "b.py": function("second")})
    assert [isinstance(event, GraphifyError) for event in tick() + tick()] == [True]
    repo.write({".graphifyrc": None})
    assert tick(changed=False)
    assert symbols(repo) == {"first", "second"}


def test_it_restores_what_a_hook_replaced_or_a_user_deleted(repo, tick):
    main(["hook", "install"])
    repo.write({"b.py": function("uncommitted")})
    tick()
    repo.git("commit", "-q", "--allow-empty", "-m", "Nothing")
    assert symbols(repo) == {"first"}
    tick(changed=False)
    assert symbols(repo) == {"first", "uncommitted"}
    shutil.rmtree(repo.path / "graphify-out")
    shutil.rmtree(repo.path / ".git/graphify")
    tick(changed=False)
    assert symbols(repo) == {"first", "uncommitted"}


def test_it_writes_nothing_while_git_holds_the_index(repo, tick):
    tick()
    repo.write({".git/index.lock": "", "b.py": function("second")})
    assert tick() == []
    assert "index.lock" in str(*tick(changed=False))
    assert symbols(repo) == {"first"}
    repo.write({".git/index.lock": None})
    tick(changed=False)
    assert symbols(repo) == {"first", "second"}


def test_it_leaves_a_tracked_graph_alone_on_every_branch(repo, tick):
    tick()
    repo.git("switch", "-qc", "tracked")
    main(["init"])
    repo.commit()
    repo.write({"b.py": function("second")})
    repo.git("add", "b.py")
    (event,) = tick()
    assert (event.written, event.counts.nodes) == (None, 4)
    assert repo.git("status", "--porcelain") == "A  b.py"
    repo.git("switch", "-q", "main")
    tick()
    assert not (repo.path / "graphify-out/graph.json").exists()


def test_it_leaves_another_tools_committed_graph_alone(repo, tick):
    repo.commit({"graphify-out/graph.json": '{"nodes": [], "links": []}'})
    assert tick()[0].written is None
    assert repo.git("status", "--porcelain") == ""


def test_it_ends_when_the_folder_is_gone(tmp_path):
    (folder := tmp_path / "plain").mkdir()
    watcher = Watcher(Project.at(folder))
    folder.rmdir()
    with pytest.raises(GraphifyError, match="no longer exists"):
        list(watcher.tick(True))


def test_without_file_events_it_polls(repo, tick, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    events = watch.watch(Project.at(repo.path))
    assert "limit reached" in next(events)
    next(events)
    repo.write({"b.py": function("second")})
    next(events)
    assert symbols(repo) == {"first", "second"}


@pytest.mark.skipif(sys.platform == "win32", reason="Sends SIGINT")
def test_the_command_follows_a_save_and_a_switch_and_ends_on_ctrl_c(repo):
    repo.commit({"a.py": function("first")})
    repo.git("switch", "-qc", "other")
    repo.commit({"a.py": function("other")})
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "graphify", "watch"],
        cwd=repo.path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A job in the background inherits "ignore".
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()

        def reaches(wanted):
            return any("Updated" in line and symbols(repo) == wanted for line in process.stdout)

        try:
            assert reaches({"other"})
            repo.write({"new/b.py": function("second")})
            assert reaches({"other", "second"})
            repo.git("switch", "-q", "main")
            assert reaches({"first", "second"})
            process.send_signal(signal.SIGINT)
            assert (process.wait(), process.stderr.read()) == (0, "")
        finally:
            guard.cancel()
            process.kill()
