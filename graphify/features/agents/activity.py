"""What the guard remembers: when the graph was last asked, and what each conversation was told.

Each fact is an empty file, created exclusively, so that parallel tool calls need no lock. They lie
beside the store, where git does not see them.
"""

from __future__ import annotations

import os
import time

_ASKED = "asked"
_KEEP_SECONDS = 7 * 24 * 3600


def output_folder(root: str) -> str:
    return os.path.join(root, os.environ.get("GRAPHIFY_OUT", "").strip() or "graphify-out")


def upwards(folder: str) -> list[str]:
    """Return a folder and those above it, up to the top of its repository."""
    folders = [folder]
    while not os.path.exists(os.path.join(folder, ".git")):
        if (folder := os.path.dirname(folder)) == folders[-1]:
            break
        folders.append(folder)
    return folders


class Activity:
    """The record of the work tree, or the plain folder, that holds the graph at `root`."""

    def __init__(self, root: str) -> None:
        git = os.path.join(top := upwards(root)[-1], ".git")
        if os.path.isfile(git):
            with open(git, "rb") as link:
                git = os.path.join(top, os.fsdecode(link.read().removeprefix(b"gitdir:").strip()))
        self._in_git = os.path.isfile(os.path.join(git, "HEAD"))
        self._holder = git if self._in_git else output_folder(root)
        self._store = os.path.join(self._holder, "graphify" if self._in_git else ".store")
        self._folder = os.path.join(self._store, "agents")

    def note_query(self) -> None:
        if not self.claim(_ASKED):
            os.utime(os.path.join(self._folder, _ASKED))

    def asked_within(self, seconds: float) -> bool:
        path = os.path.join(self._folder, _ASKED)
        return os.path.exists(path) and time.time() - os.path.getmtime(path) < seconds

    def has(self, name: str) -> bool:
        return os.path.lexists(os.path.join(self._folder, name))

    def claim(self, name: str) -> bool:
        """Record a fact, and return whether it is new. Facts of a week ago are dropped."""
        self._prepare()
        try:
            os.close(os.open(os.path.join(self._folder, name), os.O_CREAT | os.O_EXCL, 0o666))
        except FileExistsError:
            return False
        self._drop("", time.time() - _KEEP_SECONDS)
        return True

    def forget(self, prefix: str) -> None:
        self._prepare()
        self._drop(prefix, float("inf"))

    def _prepare(self) -> None:
        if not os.path.isdir(self._holder):
            raise FileNotFoundError(self._holder)
        # Outside git's own folder, a link may have come with the project.
        if not self._in_git and any(map(os.path.islink, (self._holder, self._store, self._folder))):
            raise PermissionError(self._folder)
        if not os.path.isdir(self._folder):
            os.makedirs(self._folder, exist_ok=True)
            if not self._in_git:
                with open(os.path.join(self._folder, ".gitignore"), "wb") as ignore:
                    ignore.write(b"*\n")

    def _drop(self, prefix: str, before: float) -> None:
        for entry in os.scandir(self._folder):
            try:
                ours = entry.name.startswith(prefix) and entry.name != ".gitignore"
                if ours and entry.stat().st_mtime < before:
                    os.unlink(entry.path)
            except FileNotFoundError:
                continue  # Another call was faster.
