"""A copy of what cannot be rebuilt, where `git clean` and `git worktree remove` do not reach.

The output folder stays the place that people read and edit. A list in it names the files that it
had at the last look, which tells a file that the user deleted from a folder that was wiped: only
the second loses the list too.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from graphify.model import inputs
from graphify.model.errors import GraphifyError
from graphify.project import layout
from graphify.project.folder import fingerprint, read_file, write_files
from graphify.snapshot.repository import Repository

#: Beside `.git/graphify/`, which holds only caches and may be deleted.
_FOLDER = "graphify-saved"
#: git rewrites this file with each reset.
_RESET = "ORIG_HEAD"
_IRREPLACEABLE = (
    *(layout.MEMORY, layout.LEARNING, layout.SCOPE),
    *(inputs.NAME, layout.CARRIED, layout.COMMUNITY_NAMES, layout.USAGE),
)


class Backup:
    """One output folder's, shared by all worktrees. A folder outside git has none."""

    def __init__(self, repo: Repository | None, out: Path) -> None:
        self._repo, self._out = repo if repo and not repo.bare else None, out
        self.folder: Path | None = None
        if self._repo:
            top = self._repo.top
            place = out.relative_to(top) if out.is_relative_to(top) else out
            key = hashlib.sha256(os.fsencode(place.as_posix())).hexdigest()[:16]
            self.folder = self._repo.common_dir / _FOLDER / key

    def recover(self) -> None:
        """Do `sync` if the output folder is new or was wiped. Otherwise this costs one `stat`."""
        if not os.path.lexists(self._out / layout.BACKED_UP):
            self.sync()

    def sync(self) -> None:
        """Copy new and changed files, forget deleted ones, and put back what the folder lacks."""
        if self.folder and not self._out.is_symlink():
            # A read-only clone or a full disk must not stop an answer. The next run tries again.
            with suppress(OSError, GraphifyError):
                self._sync(self.folder / "files")

    def _sync(self, copy: Path) -> None:
        out = self._out
        # Nothing behind a link is read, and a link is not taken for a deletion.
        tops = [name for name in _IRREPLACEABLE if not os.path.islink(out / name)]
        known = self._last_seen() if copy.is_dir() else {}
        present, copied = {*_files(out, tops)}, {*_files(copy, tops)}
        hidden = os.path.lexists(out / layout.IGNORE)
        if not (known or copied or (present and hidden)):
            return
        if lost := copied - present - known.keys():
            files = {name: read_file(copy, name) for name in lost}
            write_files(out, files if hidden else {layout.IGNORE: layout.LOCAL_IGNORE, **files})
        seen = {name: fingerprint(out, name) for name in present | lost}
        changed = {name for name in present if known.get(name) != seen[name]}
        contents = {name: new for name in changed if (new := read_file(out, name)) is not None}
        for name in self._committed({n: contents[n] for n in contents.keys() - copied}):
            del contents[name]
        copy.mkdir(parents=True, exist_ok=True)
        write_files(copy, {**dict.fromkeys(copied - seen.keys()), **contents})
        if os.path.lexists(out / layout.STAMP):
            seen[layout.STAMP] = ""
        seen[_RESET] = self._reset_mark()
        if seen != known:
            lines = (f"{mark} {name}\n" for name, mark in sorted(seen.items()))
            write_files(out, {layout.BACKED_UP: os.fsencode("".join(lines))})

    def _last_seen(self) -> dict[str, str]:
        """Return name -> fingerprint; nothing if the folder was wiped since."""
        lines = os.fsdecode(read_file(self._out, layout.BACKED_UP) or b"").split("\n")[:-1]
        seen = {name: mark for mark, _, name in (line.partition(" ") for line in lines)}
        # `rm -r graphify-out/*` and `git rm -r graphify-out` leave the list, but not the stamp.
        wiped = layout.STAMP in seen and not os.path.lexists(self._out / layout.STAMP)
        if wiped:
            return {}
        if seen.get(_RESET) != self._reset_mark():
            # `git reset --hard` deletes staged inputs, which the user never chose to stage.
            for name in [name for name in seen if name.startswith(inputs.NAME)]:
                if not fingerprint(self._out, name):
                    del seen[name]
        return seen

    def _reset_mark(self) -> str:
        return fingerprint(self._repo.git_dir, _RESET) if self._repo else ""

    def _committed(self, contents: dict[str, bytes]) -> list[str]:
        """Return the names that HEAD holds. They need no copy, and belong to this branch alone."""
        repo = self._repo
        if not (contents and repo and self._out.is_relative_to(repo.top) and repo.head()):
            return []
        folder = self._out.relative_to(repo.top).as_posix()
        tops = {f"{folder}/{name.partition('/')[0]}" for name in contents}
        held = {path: id for path, _, id in repo.tree_entries("HEAD", *tops)}
        return [n for n, new in contents.items() if held.get(f"{folder}/{n}") == repo.blob_id(new)]


def _files(root: Path, names: Collection[str]) -> Iterator[str]:
    """Yield the regular files at or below these names. An unreadable folder raises."""
    for name in names:
        path = os.path.join(root, name)
        if os.path.islink(path):
            continue
        if os.path.isdir(path):
            yield from _files(root, [f"{name}/{child}" for child in os.listdir(path)])
        elif os.path.isfile(path):
            yield name
