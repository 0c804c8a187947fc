import shlex
import shutil
import sys

import pytest
from support.repo import Repo
from support.snapshots import posix_only

from graphify.model.errors import GraphifyError
from graphify.snapshot.repository import Repository
from graphify.snapshot.staging import restore, stage, stage_written, staged_entries, unmerged


@pytest.fixture
def git(repo):
    return Repository.discover(repo.path)


@pytest.mark.parametrize("count", [1, 120])
def test_staging_passes_by_filters_and_ignore_rules(repo, git, count):
    repo.commit({".gitattributes": "* text", ".gitignore": "build/", "out/old": ""})
    new = {f"out/build/{n}.json": b"%d\r\n" % n for n in range(count)}
    stage(git, {**new, "out/old": None, "out/never there": None})
    assert staged_entries(git, "out") == {path: git.blob_id(text) for path, text in new.items()}
    assert git.read_file(git.write_tree(), "out/build/0.json") == b"0\r\n"
    assert not (repo.path / "out/build").exists()


def test_a_written_and_staged_file_is_clean_even_to_plumbing(repo, git):
    repo.commit({"out/a": "old"})
    repo.write({"out/a": "new"})
    stage(git, {"out/a": b"new"})
    assert repo.git("diff-files") == ""


@posix_only
def test_files_staged_from_the_disk_count_only_if_git_took_them_as_they_are(repo, git):
    names = ["out/plain é", "out/large", "out/filtered", "out/executable"]
    repo.commit({".gitattributes": "filtered text", **dict.fromkeys(names, "old")})
    new = {name: b"new\r\n" * (20_000 if "large" in name else 1) for name in names}
    for name, content in new.items():
        (repo.path / name).write_bytes(content)
    (repo.path / "out/executable").chmod(0o755)
    ids = {name: git.blob_id(content) for name, content in new.items()}
    assert stage_written(git, ids) == {"out/plain é", "out/large"}
    assert staged_entries(git, "out/large") == {"out/large": ids["out/large"]}
    assert repo.git("diff-files", "--", *names[:2]) == ""


def test_staging_settles_conflicts(repo, git):
    names = ["out/a", "out/b", "source"]
    repo.commit(dict.fromkeys(names, "base"))
    repo.git("checkout", "-qb", "side")
    repo.commit(dict.fromkeys(names, "side"))
    repo.git("checkout", "-q", "main")
    repo.commit(dict.fromkeys(names, "main"))
    repo.git("merge", "side", check=False)
    assert unmerged(git) == names
    assert staged_entries(git, "out/") == {"out/a": "", "out/b": ""}
    stage(git, {"out/a": b"new", "out/b": None})
    assert unmerged(git) == ["source"]
    assert staged_entries(git, "out") == {"out/a": git.blob_id(b"new")}


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_output_outside_a_sparse_checkout_stays_outside(repo, git, index):
    repo.commit({"src/a": "a", "out/a": "old", "out/b": "old"})
    repo.git("sparse-checkout", "set", "--cone", index, "src")
    repo.write({"out/a": "new"})
    stage(git, {"out/a": b"new", "out/b": None, "out/c": b"new"})
    assert repo.git("status", "--porcelain") == "M  out/a\nD  out/b\nA  out/c"
    assert restore(git, "HEAD", ["out"]) == ["out/a", "out/b", "out/c"]
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.path / "out").exists()


def test_a_locked_index_is_reported(repo, git):
    repo.write({".git/index.lock": ""})
    with pytest.raises(GraphifyError, match=r"index\.lock"):
        stage(git, {"a": b""})


def test_restoring_touches_only_what_differs_and_was_named(repo, git):
    names = ["out/s/same", "out/s/edited", "out/s/staged", "out/s/deleted", "out/notes", "source"]
    repo.commit(dict.fromkeys(names, "old"))
    repo.write({**dict.fromkeys([*names[1:], "out/s/d/added"], "new"), "out/s/deleted": None})
    repo.git("add", "out/s/staged", "out/s/d")
    repo.write({"out/graph": "named", "out/s/mine": "not named", "out/s/same": "old"})
    before = (repo.path / "out/s/same").stat().st_mtime_ns
    touched = restore(git, "HEAD", ["out/s/", "out/graph"])
    assert touched == ["out/graph", "out/s/d/added", *sorted(names[1:4])]
    assert repo.git("status", "--porcelain") == " M out/notes\n M source\n?? out/s/mine"
    assert (repo.path / "out/s/same").stat().st_mtime_ns == before
    assert not (repo.path / "out/s/d").exists()
    assert restore(git, "HEAD", ["out/s", "out/graph"]) == restore(git, "HEAD", []) == []


@posix_only
def test_restoring_never_goes_through_a_link(repo, git, tmp_path):
    repo.commit({"out/kept": "old"})
    repo.write({"out/added": "new", "out/kept": "new"})
    repo.git("add", "out")
    shutil.move(repo.path / "out", tmp_path / "elsewhere")
    (repo.path / "out").symlink_to(tmp_path / "elsewhere")
    restore(git, "HEAD", ["out/added", "out/kept"])
    assert [file.read_text() for file in (tmp_path / "elsewhere").iterdir()] == ["new", "new"]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("how", [["-a"], ["a.py"]])
@pytest.mark.parametrize("linked", [False, True])
def test_staging_from_a_hook_reaches_the_commit(repo, tmp_path, how, linked):
    repo.commit({"a.py": "old", "sub/b.py": ""})
    script = """if True:
        from graphify.snapshot.repository import Repository
        from graphify.snapshot.staging import stage
        git = Repository.discover("sub")
        stage(git, {git.prefix + "copy": git.read_file(git.write_tree(), "a.py")})
    """
    command = shlex.join([sys.executable, "-P", "-c", script])
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n{command}\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    if linked:
        repo.git("worktree", "add", "-q", tmp_path / "linked")
        repo = Repo(tmp_path / "linked")
    repo.write({"a.py": "new"})
    repo.git("commit", "-qm", "Edit", *how)
    assert repo.git("show", "HEAD:sub/copy") == "new"
    restore(Repository.discover(repo.path), "HEAD", ["sub/copy"])
    assert repo.git("status", "--porcelain") == ""
