"""A snapshot that goes from one tree to the next by reading only their difference."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from graphify.snapshot.listing import GITLINK, Listing
from graphify.snapshot.paths import escaped, plain_folder, records
from graphify.snapshot.process import Git, GitError
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import Rules, Scope, is_ignore_file
from graphify.snapshot.tree_cache import ABSENT
from graphify.snapshot.trees import tree_rules

_OPTIONS = ("--stdin", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
# diff-tree echoes a line that names no object, and flushes. No path starts with a slash.
_END = b"/\n"


class MovingTree(Listing):
    """The same files as `tree_snapshot`, narrowed to the files and folders `only` if given."""

    def __init__(
        self, repo: Repository, prefix: str, scope: Scope, only: Sequence[str] = ()
    ) -> None:
        self._root = plain_folder(prefix)
        super().__init__(repo, self._root)
        self._repository, self._scope = repo, scope
        self._only = tuple(self._root + plain_folder(path) for path in only or [""])
        self._rules = Rules(scope, self._root, {})
        self._tree = ""
        self._git: Git | None = None

    def close(self) -> None:
        if self._git:
            self._git.process.kill()
            with self._git.process:
                self._git = None

    def move(self, tree: str) -> set[str]:
        """Go to a tree, given by its id. Return the paths that may have come, changed or gone."""
        entries = self._difference(tree) if self._tree else None
        changed: set[str] = set()
        if entries is None or any(is_ignore_file(path) for path, _, _ in entries):
            entries = self._repository.tree_entries(tree, self._root)
            self._rules = tree_rules(self._repository, tree, self._root, self._scope, entries)
            changed.update(self.files, self.skipped)
            self.files.clear()
            self.skipped.clear()
        selected = self._rules.selector()
        for path, mode, id in entries:
            if path.startswith(self._root) and f"{path}/".startswith(self._only):
                name = escaped(path[len(self._root) :])
                changed.add(name)
                self.files.pop(name, None)
                self.skipped.pop(name, None)
                if mode != ABSENT and (
                    self._rules.is_open(f"{path}/") if mode == GITLINK else selected(path)
                ):
                    self.add_entries([(path, mode, id)])
        self._tree = tree
        return changed

    def _difference(self, tree: str) -> list[tuple[str, str, str]]:
        """Return (plain path, new mode, new id), from one git process that serves every move.

        pygit2 1.21 compares trees more slowly.
        """
        self._git = self._git or self._repository.start("diff-tree", *_OPTIONS)
        requests, replies = self._git.process.stdin, self._git.process.stdout
        assert requests and replies
        header = f"{self._tree} {tree}\n".encode()
        with suppress(OSError):  # If git has ended, the missing reply says so.
            os.write(requests.fileno(), header + _END)
        line = replies.readline()
        output = bytearray()
        while line not in (b"", _END) and not line.endswith(b"\0" + _END):
            output += line
            line = replies.readline()
        if not line or not output.startswith(header):
            raise GitError(
                f"git cannot read the tree {tree}. In a partial clone, make its remote reachable;"
                " otherwise run `git fsck`."
            )
        fields = records(bytes(output[len(header) :]) + line[: -len(_END)])
        changes = zip(map(str.split, fields[::2]), fields[1::2], strict=True)
        return [(path, change[1], change[3]) for change, path in changes]


def stored_files(repo: Repository, files: Mapping[str, str]) -> Listing:
    """Return a snapshot of any blobs under any paths."""
    listing = Listing(repo, "")
    listing.files.update(files)
    return listing
