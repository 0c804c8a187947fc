"""The spellings of a path: escaped for other layers, bytes for git, *plain* text in between.

A plain path is the bytes read as UTF-8, with surrogates for the rest. Patterns match that form.
"""

from __future__ import annotations

import os

from graphify.model.ids import escape_path, unescape_path


def to_plain(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def to_bytes(plain: str) -> bytes:
    return plain.encode("utf-8", "surrogateescape")


def escaped(plain: str) -> str:
    if plain.isascii() and ":" not in plain and "%" not in plain:
        return plain
    return escape_path(to_bytes(plain))


def native(path: str) -> str:
    """Return an escaped path as the operating system's functions take it."""
    return os.fsdecode(unescape_path(path))


def plain_folder(folder: str) -> str:
    """Return an escaped folder in plain form: "" for the top, or else with a closing slash."""
    folder = folder.strip("/")
    return "" if folder in ("", ".") else to_plain(unescape_path(folder)) + "/"


def parent(path: str) -> str:
    """Return the folder of a file or folder, with its closing slash; "" at the top."""
    return path[: path.rfind("/", 0, -1) + 1]


def parents(path: str) -> list[str]:
    """Return every folder above a file or folder, nearest first and "" last."""
    folders = []
    while path:
        path = parent(path)
        folders.append(path)
    return folders


def records(output: bytes) -> list[str]:
    """Split what git prints under `-z`."""
    return to_plain(output).split("\0")[:-1]


def pathspec(*plain: str) -> list[str]:
    """Return the arguments that narrow a git command to paths, whatever characters they hold."""
    specs = [f":(literal){os.fsdecode(to_bytes(path))}" for path in plain]
    return ["--", *specs] if all(plain) else []
