"""Reading blobs, trees and commits in this process, through pygit2.

That saves starting git for each read, but importing pygit2 takes 0.15 s. So only
`Repository.for_many_reads` imports this module, and no hook or plain query calls it.
Each method returns None for what it cannot read: the caller then asks git, which can fetch a
missing object or say what is wrong.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pygit2
from pygit2.enums import FileMode, ObjectType, RepositoryOpenFlag

from graphify.snapshot.paths import to_plain

_UNREADABLE = (pygit2.GitError, LookupError, ValueError, OSError)
#: Git obeys these variables, and libgit2 does not.
_OVERRIDES = (
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_GRAFT_FILE",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
)


class Libgit2:
    """Objects are named by their full ids. Names of revisions are for git to resolve."""

    def __init__(self, repo: pygit2.Repository) -> None:
        self._repo = repo

    @staticmethod
    def open(common_dir: Path, env: Mapping[str, str]) -> Libgit2 | None:
        """Return None unless libgit2 would see the same objects as git.

        It opens no SHA-256 or reftable repository, fetches nothing for a partial clone, and
        ignores `git replace`.
        """
        if any(map(env.get, _OVERRIDES)) or any(common_dir.glob("objects/pack/*.promisor")):
            return None
        with suppress(*_UNREADABLE):
            repo = pygit2.Repository(str(common_dir), RepositoryOpenFlag.NO_SEARCH)
            if not any(name.startswith(b"refs/replace/") for name in repo.raw_listall_references()):
                return Libgit2(repo)
        return None

    def blob(self, id: str, limit: int | None) -> bytes | None:
        """Return a blob's content. One above the limit is never loaded."""
        with suppress(*_UNREADABLE):
            kind, size = self._repo.odb.read_header(id)
            if kind == ObjectType.BLOB and (limit is None or size <= limit):
                return self._repo[id].read_raw()
        return None

    def tree_entries(self, id: str, paths: Sequence[str]) -> list[tuple[str, str, str]] | None:
        """Return what `Repository.tree_entries` does, for a commit or a tree."""
        with suppress(*_UNREADABLE):
            if len(id) == pygit2.GIT_OID_HEXSZ:
                tree = self._repo[id].peel(pygit2.Tree)
                return [*self._entries(tree, "", set(paths) if all(paths) else set())]
        return None

    def first_parents(self, tip: str) -> list[tuple[str, str, int, str]] | None:
        """Return (id, tree, committer's time, subject) of each first parent, oldest first."""
        with suppress(*_UNREADABLE):
            commits = [self._repo[tip].peel(pygit2.Commit)]
            while parents := commits[-1].parent_ids:
                commits.append(self._repo[parents[0]].peel(pygit2.Commit))
            return [(str(c.id), str(c.tree_id), c.commit_time, _subject(c)) for c in commits[::-1]]
        return None

    def _entries(
        self, tree: pygit2.Tree, folder: str, wanted: set[str]
    ) -> Iterator[tuple[str, str, str]]:
        """List a tree recursively: only what is at or under the `wanted` paths, if any."""
        for entry in tree:
            path = folder + to_plain(entry.raw_name or b"")
            whole = not wanted or path in wanted
            if entry.filemode == FileMode.TREE:
                inside = f"{path}/"
                whole = whole or inside in wanted
                if whole or any(name.startswith(inside) for name in wanted):
                    subtree = self._repo[entry.id].peel(pygit2.Tree)
                    yield from self._entries(subtree, inside, set() if whole else wanted)
            elif whole or (entry.filemode == FileMode.COMMIT and f"{path}/" in wanted):
                yield path, f"{entry.filemode:06o}", str(entry.id)


def _subject(commit: pygit2.Commit) -> str:
    """Return the message's first paragraph on one line, as git's `%s` does."""
    lines: list[bytes] = []
    for line in commit.raw_message.split(b"\n"):
        if line := line.rstrip(b" \t\r"):
            lines.append(line)
        elif lines:
            break
    return b" ".join(lines).decode(commit.message_encoding or "utf-8", "replace")
