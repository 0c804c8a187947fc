"""What cannot be rebuilt is not lost, and what is private is not committed."""

import json
import os
import shutil

import pytest
from support.documents import pdf

from graphify.__main__ import main
from graphify.model import files, inputs

SECRET = "Dana earns 91000 a year"
NOTES = f"# Salaries\n\n{SECRET}.\n"
CONCEPT = {"name": "Pay of Dana", "kind": "concept", "summary": SECRET, "quote": SECRET}
REPLY = {"path": "notes.md", "relations": [], "hyperedges": [], "concepts": [CONCEPT]}


@pytest.fixture
def say(repo, monkeypatch, capsys):
    repo.commit({"pay.py": "def charge(): pass\n", "vendored/lib.py": "def hidden(): pass\n"})
    monkeypatch.chdir(repo.path)

    def say(*arguments, code=0):
        exited = main([*map(str, arguments)])
        printed = "".join(capsys.readouterr())
        assert exited == code, printed
        return printed

    return say


@pytest.fixture
def read_notes(say, tmp_path):
    (tmp_path / "reply.json").write_text(json.dumps(REPLY))
    return lambda: say("semantic", "add", tmp_path / "reply.json")


def save_result(say):
    about = ("--nodes", "charge", "--outcome", "useful")
    say("save-result", "--question", "Who pays?", "--answer", SECRET, *about)


def holders(repo, where="HEAD"):
    return repo.run("git", "grep", "-l", SECRET, where, check=False).stdout.split()


@pytest.mark.parametrize("wipe", ["clean", "folder", "contents", "worktree"])
def test_results_readings_and_flags_outlive_the_output_folder(
    repo, say, read_notes, wipe, tmp_path, monkeypatch
):
    repo.commit({"notes.md": NOTES})
    if wipe == "worktree":
        repo.git("worktree", "add", "-q", tmp_path / "other")
        monkeypatch.chdir(tmp_path / "other")
    say("update", "--no-cluster", "--exclude", "vendored/")
    read_notes()
    save_result(say)
    monkeypatch.chdir(repo.path)
    command = {
        "clean": "git clean -fdxq",
        "folder": "rm -r graphify-out .git/graphify",
        "contents": "rm -r graphify-out/*",
        "worktree": "git worktree remove ../other",
    }
    repo.run("sh", "-c", command[wipe])
    assert "tentative" in say("explain", "charge")
    assert "notes.md" in say("find", "Pay of Dana")
    say("update", "--no-cluster")
    assert not any("hidden" in node["id"] for node in repo.graph()["nodes"])
    assert repo.git("status", "--porcelain") == ""


def test_a_staged_reading_outlives_a_hard_reset(repo, say, read_notes):
    say("init")
    repo.commit({"notes.md": NOTES})
    read_notes()
    repo.git("reset", "-q", "--hard")
    assert "notes.md" in say("find", "Pay of Dana")
    say("update", "--no-cluster")
    repo.git("rm", "-qrf", inputs.FOLDER)
    say("update", "--no-cluster")
    assert not (repo.path / inputs.FOLDER).exists()


def test_what_the_user_deletes_or_purges_stays_deleted(repo, say):
    for purge in (False, True):
        save_result(say)
        if purge:
            say("uninstall", "--purge", "--project")
        else:
            next(repo.path.glob("graphify-out/memory/*")).unlink()
            say("stats")
            repo.git("clean", "-fdxq")
        assert "tentative" not in say("explain", "charge")


def test_what_an_earlier_release_stored_is_carried_over(repo, say, read_notes):
    repo.write({"notes.md": NOTES})
    read_notes()
    save_result(say)
    # That release had no backup, and set inputs aside among its caches.
    shutil.rmtree(repo.path / ".git/graphify-saved")
    (repo.path / "graphify-out/.backed-up").unlink()
    (repo.path / "graphify-out/semantic").rename(repo.path / ".git/graphify/attic")
    repo.write({"notes.md": None})
    say("update", "--no-cluster")
    repo.run("rm", "-r", "graphify-out", ".git/graphify")
    repo.write({"notes.md": NOTES})
    say("update", "--no-cluster")
    assert "tentative" in say("explain", "charge")
    assert "notes.md" in say("find", "Pay of Dana")


@pytest.mark.parametrize(
    "leave",
    [
        "git reset -q notes.md && git commit -qm Next",
        "git rm -qf notes.md && git commit -qam Next",
        "echo Nothing > notes.md && git commit -qam Next",
    ],
)
def test_a_reading_is_committed_only_with_its_document(repo, say, read_notes, leave):
    say("init")
    repo.write({"notes.md": NOTES})
    repo.git("add", "notes.md")
    read_notes()
    repo.run("sh", "-c", leave)
    assert holders(repo) == holders(repo, "--cached") == []
    say("check")
    repo.commit({"notes.md": NOTES})
    assert any(inputs.FOLDER in path for path in holders(repo))
    assert repo.git("status", "--porcelain") == ""


def test_the_text_of_an_encrypted_document_is_never_committed(repo, say):
    repo.git("config", "filter.c.clean", "base64")
    repo.commit({".gitattributes": "/pay.pdf filter=c\n", "pay.pdf": pdf([SECRET])})
    assert "Extracted" in say("update", "--no-cluster")
    say("init")
    assert "may encrypt it" in say("update", "--no-cluster")
    repo.commit()
    assert holders(repo) == []
    repo.git("mv", "pay.pdf", "moved.pdf")
    repo.git("commit", "-qm", "Move it from under the filter")
    assert repo.git("ls-files", inputs.FOLDER) == ""


def test_pulling_a_tracked_graph_shows_git_nothing_private(repo, say, read_notes):
    repo.git("switch", "-qc", "teammate")
    say("init")
    repo.commit()
    say("hook", "uninstall")
    repo.git("switch", "-q", "main")
    repo.write({"notes.md": NOTES})
    read_notes()
    repo.write({".git/info/exclude": "notes.md\n"})
    save_result(say)
    repo.git("merge", "-q", "teammate")
    repo.git("add", "-A")
    assert holders(repo, "--cached") == []


def test_graphify_out_deletes_no_file_of_the_user(repo, say, monkeypatch):
    mine = {"data/graph.json": "{}", "data/shards/eu.json": "{}", "data/survey.csv": "a,b"}
    repo.write(mine)
    monkeypatch.setenv("GRAPHIFY_OUT", "data")
    assert "holds other files" in say("update", code=2)
    shutil.rmtree(repo.path / "data")
    say("update", "--no-cluster")
    mine["data/.gitattributes"] = mine.pop("data/graph.json")
    repo.write(mine)
    say("update", "--no-cluster")
    say("uninstall", "--purge", "--project")
    left = (file for file in repo.path.glob("data/**/*") if file.is_file())
    assert {file.relative_to(repo.path).as_posix() for file in left} == set(mine)


def test_a_rename_is_tried_again_while_windows_holds_the_target(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def held(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    monkeypatch.setattr(os, "replace", held)
    (tmp_path / "new").write_text("new")
    files.replace(tmp_path / "new", tmp_path / "target")
    assert (tmp_path / "target").read_text() == "new"
