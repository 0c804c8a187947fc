"""Uncommitted changes: staged, unstaged and untracked. Paths start at the top."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from graphify.snapshot.paths import escaped, pathspec, plain_folder, records
from graphify.snapshot.repository import Repository


class Pending(NamedTuple):
    #: The index differs from HEAD.
    staged: list[str]
    #: The work tree may differ from the index: going by times, this includes files only touched.
    edited: list[str]
    #: Files that the index lacks, ignored ones included.
    untracked: list[str]


def pending(repo: Repository, folder: str, *, staged: bool = True) -> Pending:
    """Compare HEAD, the index and the work tree within a folder, all at once."""
    return start_pending(repo, folder, staged=staged)()


def start_pending(repo: Repository, folder: str, *, staged: bool) -> Callable[[], Pending]:
    """Start the git commands of `pending`. The function returned waits for the result."""
    within = pathspec(plain_folder(folder))
    names = ("--name-only", "-z", "--ignore-submodules")
    started = (
        repo.start("diff-index", "--cached", *names, "HEAD", *within) if staged else None,
        repo.start("diff-files", *names, *within),
        repo.start("ls-files", "--others", "-z", *within),
    )
    lists = ([*map(escaped, records(git.output()))] if git else [] for git in started)
    return lambda: Pending(*lists)


def staged_changes(repo: Repository, folder: str) -> list[str]:
    """Return what a commit would change in a folder, and what conflicts there."""
    options = ("--cached", "--name-only", "-z", "--ita-invisible-in-index", "HEAD")
    output = repo.run("diff-index", *options, *pathspec(plain_folder(folder)))
    return [*map(escaped, records(output))]


def index_is_provisional(repo: Repository) -> bool:
    """Whether git will drop this index if the commit is aborted: `commit -a`, `-p` or `<path>`."""
    return repo.env.get("GIT_INDEX_FILE", "").endswith(".lock")
