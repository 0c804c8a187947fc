"""Changes to other people's files: gathered first, so that they can be shown or carried out."""

from __future__ import annotations

import codecs
import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from graphify.project.folder import replace_file

_BACKUP = ".graphify-backup"
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_ENCODINGS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


class LeftAlone(Exception):
    """A file cannot be edited safely. The message says why, after the file's name."""


@dataclass
class File:
    """A file's text, with its own line ends; None if it does not exist."""

    #: With every link followed.
    path: Path
    #: The folder that it was reached from. Folders below this one go when they are left empty.
    base: Path
    before: str | None = None
    text: str | None = None
    encoding: str = "utf-8"
    mark: bytes = b""
    #: Set once text that we did not write is removed.
    needs_backup: bool = False

    def encoded(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding, "surrogateescape")


class Plan:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.home = Path.home().resolve()
        self.notes: list[str] = []
        #: One for each file that had to be left alone.
        self.problems: list[str] = []
        self._files: dict[Path, File] = {}

    def locate(self, name: str) -> Path:
        """Resolve a path as the table of platforms writes it."""
        claude = os.environ.get("CLAUDE_CONFIG_DIR")
        if claude and name.startswith("~/.claude/"):
            return Path(os.path.expanduser(claude), name.removeprefix("~/.claude/")).absolute()
        return self.home / name[2:] if name.startswith("~/") else self.root / name

    def mentions_graphify(self, name: str) -> bool:
        try:
            path = self._real_place(name)
            return path.is_file() and b"graphify" in path.read_bytes().replace(b"\0", b"").lower()
        except (LeftAlone, OSError):
            return False

    @contextmanager
    def guarding(self, name: str) -> Iterator[None]:
        """Record a failure in `problems`, so that the other files are still written."""
        try:
            yield
        except (LeftAlone, OSError) as error:
            cause = f"({error.strerror})." if isinstance(error, OSError) else error
            problem = f"left {self.shown(self.locate(name))} alone {cause}"
            if problem not in self.problems:
                self.problems.append(problem)

    def open(self, name: str) -> File:
        """Return a file as planned so far. Two names for one file give the same object."""
        path = self._real_place(name)
        if path not in self._files:
            self._files[path] = _read(path, self.home if name.startswith("~/") else self.root)
        return self._files[path]

    def _real_place(self, name: str) -> Path:
        path = Path(os.path.realpath(self.locate(name)))
        # The links in a home folder are the user's own, but a clone's can point anywhere.
        if not name.startswith("~/") and not self._in_project(path):
            raise LeftAlone(
                f"because a link leads it out of the project, to {path}. "
                "Replace the link, or edit that file by hand."
            )
        return path

    def changed(self) -> list[File]:
        return [file for file in self._files.values() if file.text != file.before]

    def shown(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return path.relative_to(self.root).as_posix()
        inside = path.is_relative_to(self.home)
        return f"~/{path.relative_to(self.home).as_posix()}" if inside else str(path)

    def diff(self) -> Iterator[str]:
        for file in self.changed():
            texts = (file.before, file.text)
            old, new = ((text or "").splitlines() for text in texts)
            names = ["/dev/null" if text is None else self.shown(file.path) for text in texts]
            yield from difflib.unified_diff(old, new, names[0], names[1], lineterm="")

    def apply(self) -> Iterator[str]:
        """Carry out the changes, and yield a line about each."""
        for file in self.changed():
            with self.guarding(str(file.path)):
                if file.before is not None and not os.access(file.path, os.W_OK):
                    raise LeftAlone("because it is read-only. Check its owner and permissions.")
                backup = f" (backup: {_back_up(file.path).name})" if file.needs_backup else ""
                _write(file)
                new = "Created" if file.before is None else "Updated"
                yield f"{'Removed' if file.text is None else new} {self.shown(file.path)}{backup}"

    def _in_project(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and ".git" not in path.relative_to(self.root).parts


def _read(path: Path, base: Path) -> File:
    file = File(path, base)
    if not os.path.lexists(path):
        return file
    if not path.is_file():
        raise LeftAlone("because it is not a regular file. Move it away.")
    raw = path.read_bytes()
    for encoding in _ENCODINGS:
        if raw.startswith(mark := codecs.encode("\ufeff", encoding)):
            file.encoding, file.mark = encoding, mark
            break
    # Our own text is ASCII, so the bytes of Latin-1, Shift JIS and their like just pass through.
    with suppress(UnicodeError):
        text = raw[len(file.mark) :].decode(file.encoding, "surrogateescape")
        if "\0" not in text and file.encoded(text) == raw:
            file.before = file.text = text
            return file
    raise LeftAlone("because it is not text in a known encoding. Save it as UTF-8.")


def _write(file: File) -> None:
    if file.text is not None:
        mode = None if file.before is None else _mode(file.path)
        file.path.parent.mkdir(parents=True, exist_ok=True)
        _replace(file.path, file.encoded(file.text), mode)
        return
    file.path.unlink()
    with suppress(OSError):
        for folder in file.path.parents:
            if file.base not in folder.parents:
                break
            folder.rmdir()


def _back_up(path: Path) -> Path:
    content, backup, number = path.read_bytes(), Path(f"{path}{_BACKUP}"), 1
    while os.path.lexists(backup):
        if not backup.is_symlink() and backup.is_file() and backup.read_bytes() == content:
            return backup
        number += 1
        backup = Path(f"{path}{_BACKUP}-{number}")
    _replace(backup, content, _mode(path))
    return backup


def _mode(path: Path) -> int:
    return path.stat().st_mode & 0o777


def _replace(path: Path, content: bytes, mode: int | None) -> None:
    replace_file(path, content, mode=mode)
