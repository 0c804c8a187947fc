"""pygit2 and git's plumbing give the same answers."""

import subprocess

import pytest
from support.repo import Repo

from graphify.snapshot import timeline
from graphify.snapshot.objects import read_blobs
from graphify.snapshot.process import GitError
from graphify.snapshot.repository import Repository

PATHS = [(), ("",), ("a",), ("a/",), ("a/b/", "a.py"), ("a.py/",), ("[a]",), ("mod/",), ("none",)]


def fill(repo):
    files = {
        "a.py": "1",
        "a/b/c.py": "2",
        "a-b": "",
        "ab/x": "3",
        "[a]/é": b"\0\xff",
        "\udcff": "4",
    }
    first = repo.commit(files, "Two  \nlines\n\nBody")
    repo.git("checkout", "-qb", "side")
    repo.commit({"side.py": "5"})
    repo.git("checkout", "-q", "main")
    (repo.path / "link").symlink_to("a.py")
    repo.git("config", "i18n.commitEncoding", "ISO-8859-1")
    repo.commit({"a.py": "6"}, "Caf\udce9")
    repo.git("config", "--unset", "i18n.commitEncoding")
    repo.git("merge", "-q", "--no-edit", "side")
    repo.git("update-index", "--add", "--chmod=+x", "a.py")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},mod")
    repo.git("commit", "-q", "--allow-empty-message", "-m", "")
    repo.git("tag", "-am", "One", "v1")
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def answers(git, tip):
    trees = [git.tree_entries(tip, *paths) for paths in PATHS]
    blobs = [id for _, mode, id in trees[0] if mode != "160000"]
    return timeline.first_parents(git, tip), trees, [*read_blobs(git, blobs)]


def clone(repo, *options):
    repo.git("clone", "-q", *options, repo.path.as_uri(), "../copy")
    return repo.path.with_name("copy")


def worktree(repo):
    repo.git("worktree", "add", "-q", "../other")
    return repo.path.with_name("other")


def replaced(repo):
    repo.git("replace", "--graft", "HEAD~")
    return repo.path


@pytest.mark.parametrize(
    ("place", "opens"),
    [
        pytest.param(lambda repo: repo.path, True, id="loose"),
        pytest.param(lambda repo: clone(repo, "--bare"), True, id="packed"),
        pytest.param(lambda repo: clone(repo, "--depth=2"), True, id="shallow"),
        pytest.param(lambda repo: clone(repo, "--reference=."), True, id="alternates"),
        pytest.param(worktree, True, id="worktree"),
        pytest.param(lambda repo: clone(repo, "-n", "--filter=blob:none"), False, id="partial"),
        pytest.param(replaced, False, id="replaced"),
    ],
)
def test_both_readers_agree(repo, place, opens):
    plumbing = Repository.discover(place(fill(repo)))
    quick, tip = plumbing.for_many_reads(), plumbing.head()
    assert bool(quick.libgit2) == opens
    assert answers(quick, tip) == answers(plumbing, tip)


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_formats_are_read_too(newer_git, tmp_path, option):
    if Repo(tmp_path).run("git", "init", option, "repo", check=False).returncode:
        pytest.skip("this git is too old")
    plumbing = Repository.discover(fill(Repo(tmp_path / "repo")).path)
    assert answers(plumbing.for_many_reads(), plumbing.head()) == answers(plumbing, plumbing.head())


def test_pygit2_starts_git_for_the_tags_alone(repo, monkeypatch):
    git = Repository.discover(fill(repo).path).for_many_reads()
    tip, started, start = git.head(), [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda args, **how: started.append(args[1]) or start(args, **how)
    )
    commits, _, _ = answers(git, tip)
    assert [commit.subject for commit in commits] == [
        "Two lines",
        "Café",
        "Merge branch 'side'",
        "",
    ]
    assert started == ["for-each-ref"]


def test_large_new_and_missing_blobs(repo):
    git = Repository.discover(repo.path).for_many_reads()
    repo.commit({"small": "1", "large": "123"})
    repo.git("gc", "-q")
    ids = [git.blob_id(b"123"), git.blob_id(b"1")]
    assert [*read_blobs(git, ids, limit=2)] == [None, b"1"]
    with pytest.raises(GitError, match="git fsck"):
        [*read_blobs(git, ["f" * 40])]
