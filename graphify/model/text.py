"""Text as people write and read it."""

from __future__ import annotations

import codecs
import os

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def count(number: int, noun: str, plural: str = "") -> str:
    """Return `1 file` or `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def one_line(name: str) -> str:
    """Return a name that cannot pass for several lines or columns of an answer."""
    return name.replace("\n", "\\n").replace("\t", "\\t")


def json_path(path: os.PathLike[str]) -> str:
    """Return a file system path as JSON can hold it, which is without undecodable bytes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def decode(raw: bytes) -> str:
    """Return a file's text however it was saved, with `\\n` for every line break. Never fails."""
    return _characters(raw).replace("\r\n", "\n").replace("\r", "\n")


def _characters(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw[len(mark) :].decode(encoding, "replace")
    if b"\0" in raw:
        # Without a mark, UTF-16 shows in the zero half of each ASCII character. Binary data has
        # zeros at odd and even places alike.
        even, odd = raw[::2].count(0), raw[1::2].count(0)
        if max(even, odd) * 8 > len(raw) and max(even, odd) > 4 * min(even, odd):
            return raw.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    for encoding in ("utf-8", "cp1252"):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return raw.decode("latin-1")
