"""Text as people write and read it."""

from __future__ import annotations

import os

import webencodings

_NOT_TEXT = ("\ufffd", *map(chr, range(9)))


def count(number: int, noun: str, plural: str = "") -> str:
    """Return `1 file` or `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def one_line(name: str) -> str:
    """Return a name that cannot pass for several lines or columns of an answer."""
    return name.replace("\n", "\\n").replace("\t", "\\t")


def json_path(path: os.PathLike[str]) -> str:
    """Return a file system path as JSON can hold it, which is without undecodable bytes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def decode(raw: bytes, encoding: str = "utf-8") -> str:
    """Return a file's text, with `\\n` for every line break and U+FFFD for each stray byte.

    A byte order mark overrides the encoding.
    """
    text: str = webencodings.decode(raw, encoding)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_edited(raw: bytes) -> str:
    """Decode settings or a saved result, whose formats allow Windows-1252 as well."""
    text = decode(raw)
    return decode(raw, "windows-1252") if has_stray_bytes(raw, text) else text


def has_stray_bytes(raw: bytes, text: str) -> bool:
    """Whether decoding put U+FFFD into a text that had none."""
    return "\ufffd" in text and "\ufffd".encode() not in raw


def is_binary(text: str) -> bool:
    """Whether decoded bytes were no text. A NUL alone does not say so: a string may hold one."""
    head = text[:8000]
    return "\0" in head and 5 * sum(map(head.count, _NOT_TEXT)) > len(head)
