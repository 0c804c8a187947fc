"""Branches, remotes, and how two revisions relate."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphify.snapshot.paths import pathspec, records
from graphify.snapshot.process import GitError
from graphify.snapshot.repository import Repository


class Branch(NamedTuple):
    name: str
    #: These three are of its last commit.
    id: str
    author: str
    subject: str


def unmerged_branches(repo: Repository, base_id: str) -> list[Branch]:
    """Return the local branches that a commit does not hold, the newest first."""
    form = "--format=%(refname:lstrip=2)%00%(objectname)%00%(authorname)%00%(subject)"
    options = form, f"--no-merged={base_id}", "--sort=-committerdate"
    lines = repo.run("for-each-ref", *options, "refs/heads").decode(errors="replace").split("\n")
    return [Branch(*line.split("\0", 3)) for line in lines if line]


def subject(repo: Repository, commit: str) -> str:
    """Return the first line of a commit's message."""
    line = repo.run("log", "-1", "--no-show-signature", "--format=%s", commit)
    return line.decode(errors="replace").removesuffix("\n")


def default_branch(repo: Repository) -> str:
    """Return origin's default branch, such as `origin/main`; "" if this clone does not know it."""
    return repo.text("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD", check=False)


def remotes(repo: Repository) -> list[tuple[str, str]]:
    """Return (name, address) for each address of each remote."""
    text = repo.text("config", "--get-regexp", r"^remote\..*\.url$", check=False)
    entries = (line.partition(" ") for line in text.split("\n") if line)
    return [(key.removeprefix("remote.").removesuffix(".url"), url) for key, _, url in entries]


def merge_base(repo: Repository, one: str, other: str) -> str:
    """Return the best common ancestor of two commits; "" if they have none."""
    return repo.text("merge-base", one, other, check=False)


def merge_tree(repo: Repository, base: str, head: str) -> tuple[str, list[str]]:
    """Merge two commits without a checkout. Return the tree, and the plain paths in conflict."""
    # No reader of the tree needs its tracked graph, so that is not worth merging.
    driver = ("-c", "merge.graphify.driver=true")
    options = ("--write-tree", "--name-only", "--no-messages", "-z")
    git = repo.start(*driver, "merge-tree", *options, base, head)
    if found := records(git.output(check=False)):
        return found[0], found[1:]
    raise GitError(f"{git.error()}\nMerging without a checkout takes git 2.38 or later.")


def changed_among(
    repo: Repository, paths: Iterable[str], old: str, new: str, *, staged: bool = False
) -> list[str]:
    """Return the plain paths that differ, submodules too. `new` "" is the work tree or index."""
    if new:
        command = ["diff-tree", "-r", old, new]
    else:
        command = ["diff-index", *(["--cached"] if staged else []), old]
    options = ("--name-only", "-z", "--ignore-submodules=none", *pathspec(*paths))
    return records(repo.run(*command, *options))


def fetch_commits(repo: Repository, remote: str, refs: Sequence[str], seconds: int) -> str:
    """Fetch the commits of these refs, and change no ref here. Return git's errors if it fails."""
    quiet = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
    command = ("fetch", *quiet, "--no-auto-gc", "--no-prune", "--refmap=", "--", remote, *refs)
    git = repo.start(*command, env={"GIT_TERMINAL_PROMPT": "0"})
    with git.process as process:
        try:
            _, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            raise GitError(f"git gave no answer in {seconds} s. Check the network.") from None
    if not git.failed:
        return ""
    return errors.decode(errors="replace").strip() or f"exit code {process.returncode}"
