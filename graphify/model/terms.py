"""Splits text into search terms, in the same way for the index and for a question."""

from __future__ import annotations

import re

_NAME = re.compile(r"\w+")
#: For ASCII, splitting at these is several times as fast as the pattern.
_SEPARATORS = "".join(c if _NAME.match(c) else " " for c in map(chr, range(128)))
_ASCII_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Chinese and Japanese have no spaces, so each of their characters is a word.
_OTHER_PART = r"[\u3040-\u30ff\u3400-\u9fff]|[^_\u3040-\u30ff\u3400-\u9fff]+"
#: A longer run of letters is a hash or encoded data.
_LONGEST = 80
_REMEMBERED = 1 << 18


def terms(text: str) -> str:
    """Return the words in lower case, between spaces. `getURL` gives `get url geturl`."""
    names = text.translate(_SEPARATORS).split() if text.isascii() else _NAME.findall(text)
    return " ".join(filter(None, map(_SPLIT.__getitem__, names)))


class _Splits(dict[str, str]):
    """Remembers `_split`. A hit costs less than one of `lru_cache`, and each word takes one."""

    def __missing__(self, name: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        self[name] = words = _split(name)
        return words


_SPLIT = _Splits()


def _split(name: str) -> str:
    if name.isascii() and name.isalpha() and name.islower():
        return name if 1 < len(name) <= _LONGEST else ""
    parts = _ASCII_PART.findall(name) if name.isascii() else re.findall(_OTHER_PART, name)
    if len(parts) > 1:
        parts.append("".join(parts))
    shortest = 2 if name.isascii() else 1
    return " ".join([word for word in parts if shortest <= len(word) <= _LONGEST]).lower()
