import os
import random
import shutil
import sys

import pytest
from support.repo import Repo
from support.snapshots import contents, head, posix_only, work_tree

from graphify.model.errors import GraphifyError
from graphify.model.snapshot import MAX_FILE_BYTES
from graphify.snapshot import disk
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import Scope
from graphify.snapshot.worktree import start_work_tree_token


def token(repo, **scope):
    return start_work_tree_token(Repository.discover(repo.path), "", Scope(**scope))()


def git_files(repo):
    return {file: file.read_bytes() for file in (repo.path / ".git").rglob("*") if file.is_file()}


def test_every_state_of_a_file_and_nothing_is_written(repo):
    repo.commit(dict.fromkeys(["clean", "edited", "deleted", "staged", "untracked"], "old"))
    repo.write({"edited": "new", "deleted": None, "staged": "mid", "added": "a", "announced": "n"})
    repo.git("add", "staged")
    repo.git("add", "-N", "announced")
    repo.git("rm", "-q", "--cached", "untracked")
    repo.write({"staged": "new"})
    before = git_files(repo)
    assert contents(work_tree(repo)) == {
        **dict.fromkeys(["clean", "untracked"], "old"),
        **dict.fromkeys(["edited", "staged"], "new"),
        "added": "a",
        "announced": "n",
    }
    token(repo)
    assert git_files(repo) == before


def test_a_conflict_is_read_as_it_stands_on_disk(repo):
    repo.commit({"a": "base\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit({"a": "side\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a": "main\n"})
    repo.git("merge", "side", check=False)
    assert "<<<<<<<" in contents(work_tree(repo))["a"]
    with pytest.raises(GraphifyError, match="still conflict"):
        Repository.discover(repo.path).write_tree()


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_still_has_every_file(repo, index):
    repo.commit({"in/a": "a", "out/b": "b", "out/c": "c", "out/.graphifyignore": "c"})
    repo.git("sparse-checkout", "set", "--cone", index, "in")
    assert not (repo.path / "out").exists()
    assert contents(work_tree(repo)) == {"in/a": "a", "out/b": "b", "out/.graphifyignore": "c"}


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_edits_that_git_was_told_to_overlook_are_seen(repo, flag):
    repo.commit({"a": "old"})
    repo.git("update-index", flag, "a")
    before = token(repo)
    repo.write({"a": "new"})
    assert contents(work_tree(repo)) == {"a": "new"}
    assert token(repo) != before


def test_content_is_what_a_commit_would_hold(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    repo.commit({".gitattributes": "*.up filter=upper\n*.w working-tree-encoding=UTF-16\n"})
    repo.write({"a.py": "a\r\n", "b.up": "b\n", "c.w": "c\n".encode("utf-16"), "d": b"\0\r\n"})
    before = git_files(repo)
    found = contents(work_tree(repo))
    assert git_files(repo) == before
    assert [found[name] for name in ("a.py", "b.up", "c.w", "d")] == ["a\n", "B\n", "c\n", "\0\r\n"]
    repo.commit()
    assert contents(head(repo)) == found


def test_a_broken_filter_leaves_its_file_as_it_is(repo):
    repo.commit({".gitattributes": "a filter=broken\nb text\n"})
    repo.git("config", "filter.broken.clean", "false")
    repo.git("config", "filter.broken.required", "true")
    repo.write({"a": "a", "b": "b\r\n"})
    assert contents(work_tree(repo)).items() >= {"a": "a", "b": "b\n"}.items()


def test_a_huge_file_is_listed_but_never_read(repo):
    repo.commit({"a": "a", "big": b"x" * (MAX_FILE_BYTES + 1), "fits": b"y" * MAX_FILE_BYTES})
    repo.write({"new": b"z" * (MAX_FILE_BYTES + 1)})
    sizes = {path: text and len(text) for path, text in contents(work_tree(repo)).items()}
    assert sizes == {"a": 1, "big": None, "fits": MAX_FILE_BYTES, "new": None}


def test_an_edit_after_the_listing_does_not_show(repo):
    repo.commit({"clean": "1", "edited": "0"})
    repo.write({"edited": "2", "new": "3"})
    snapshot = work_tree(repo)
    repo.write({"clean": "x", "edited": "x", "new": None})
    assert contents(snapshot) == {"clean": "1", "edited": "2", "new": "3"}


def test_content_that_was_not_kept_is_verified(repo, monkeypatch):
    monkeypatch.setattr(disk, "KEPT_BYTES", 0)
    repo.write({"a": "1"})
    snapshot = work_tree(repo)
    assert contents(snapshot) == {"a": "1"}
    repo.write({"a": "2"})
    with pytest.raises(disk.FileChanged, match="a changed"):
        contents(snapshot)


def test_reading_is_in_order_and_may_stop_early(repo):
    repo.commit({str(n): str(n) * 30_000 for n in range(130)})
    repo.write({"7": "edited"})
    snapshot = work_tree(repo)
    order = ["9", "7", "9", *snapshot.files]
    assert [path for path, _ in snapshot.read(iter(order))] == order
    reader = snapshot.read(order)
    assert next(reader) == ("9", b"9" * 30_000)
    reader.close()


@posix_only
def test_links_pipes_and_other_repositories_are_reported(repo, tmp_path):
    outside = Repo.create(tmp_path / "outside")
    outside.commit({"a.py": "outside"})
    (repo.path / "link.py").symlink_to(outside.path / "a.py")
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", outside.path, "module")
    repo.commit({"folder/a.py": "a", "file.py": "f", "pipe.py": "p"})
    assert head(repo).skipped == {"link.py": "symlink", "module": "submodule"}

    shutil.rmtree(repo.path / "folder")
    repo.write({"file.py": None, "pipe.py": None})
    (repo.path / "folder").symlink_to(outside.path)
    (repo.path / "file.py").symlink_to(outside.path / "a.py")
    os.mkfifo(repo.path / "pipe.py")
    Repo.create(repo.path / "nested").commit({"a.py": ""})
    snapshot = work_tree(repo)
    assert [*snapshot.files] == [".gitmodules"]
    assert snapshot.skipped == {
        **dict.fromkeys(["link.py", "folder", "file.py"], "symlink"),
        "module": "submodule",
        "nested": "nested repository",
        "pipe.py": "not a regular file",
    }
    assert token(repo) == token(repo)
    assert work_tree(repo, exclude=("nested", "module/", "*.py", "folder")).skipped == {}
    assert head(repo, exclude=("module/", "*.py")).skipped == {}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs permissions to apply")
def test_what_cannot_be_read_is_reported(repo):
    repo.write({"a": "a", "closed/b": "b", "c": "c"})
    (repo.path / "a").chmod(0)
    (repo.path / "closed").chmod(0)
    snapshot = work_tree(repo)
    (repo.path / "closed").chmod(0o700)
    assert contents(snapshot) == {"c": "c"}
    assert snapshot.skipped == {"a": "unreadable", "closed": "unreadable"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_a_name_that_is_not_utf_8(repo):
    repo.write({os.fsdecode(b"d\xe9/caf\xe9.py"): "a"})
    assert contents(work_tree(repo)) == {"d%E9/caf%E9.py": "a"}
    repo.commit()
    assert contents(head(repo, "d%E9")) == contents(work_tree(repo, "d%E9")) == {"caf%E9.py": "a"}


def test_the_token_ignores_what_is_out_of_scope(repo):
    repo.commit({"a": "a", "graphify-out/graph.json": "{}", ".gitignore": "*.log"})
    repo.write({"a": "edited"})
    before = token(repo, outputs=("out",))
    repo.write({"graphify-out/graph.json": "[]", "graphify-out/b": "", "out/c": "", "d.log": ""})
    repo.git("status")
    assert token(repo, outputs=("out",)) == before
    assert token(repo, outputs=("out",), exclude=("b",)) != before


def test_random_work_agrees_with_git_and_moves_the_token(repo, tmp_path):
    rng = random.Random(3)
    names = ["a", "b", "a/x", "a/y", "b/x/y", "c"]
    snapshots_by_token = {}
    for _ in range(40):
        place = repo.path / rng.choice(names)
        for blocker in (place, *place.parents[:2]):
            if blocker.is_file():
                blocker.unlink()
        shutil.rmtree(place, ignore_errors=True)
        if rng.random() < 0.8:
            repo.write({place: rng.choice("123")})
        if action := rng.choice(["", "", "add -A", "add -N .", "commit -qam m", "reset -q"]):
            repo.git(*action.split(), check=False)
        found = contents(work_tree(repo))
        on_disk = [file for name in names if (file := repo.path / name).is_file()]
        assert found == {f.relative_to(repo.path).as_posix(): f.read_text() for f in on_disk}
        assert snapshots_by_token.setdefault(token(repo), found) == found
