"""Builds a stored text, which `languages.prose.extracted` reads."""

from __future__ import annotations

import re

from graphify.model.inputs import with_shortfall

#: With its last line, a stored text stays below the size at which a source is skipped.
MAX_BYTES = 2_000_000
CUT = f"text cut at {MAX_BYTES // 10**6} MB: split the file to have the rest read"

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe\uffff]")
_LIGATURES = dict(enumerate(("ff", "fi", "fl", "ffi", "ffl", "st", "st"), 0xFB00))
#: What the reader would take for a heading or for the note of a shortfall.
_MARKUP = re.compile(r"#{1,6} |<!--")


class Unconvertible(Exception):
    """The file gives no text. The message is a short cause, then ": " and the mend."""


class Full(Exception):
    """The text has reached its cap, and the rest of the source need not be read."""


class Text:
    def __init__(self) -> None:
        #: What the text lacks of its source: a short cause, then ": " and the mend.
        self.problem = ""
        self._lines: list[str] = []
        self._room = MAX_BYTES

    def __bool__(self) -> bool:
        return bool(self._lines)

    def heading(self, level: int, title: str, page: int = 0) -> None:
        if title := " ".join(clean(title).split()):
            self.gap()
            self._add(f"{'#' * min(level, 6)} {title}" + (f" {{page={page}}}" if page else ""))
            self.gap()

    def words(self, words: str) -> None:
        for line in map(str.rstrip, clean(words).splitlines()):
            if line:
                self._add(f"\\{line}" if _MARKUP.match(line) else line)

    def gap(self) -> None:
        """End a paragraph."""
        if self._lines and self._lines[-1]:
            self._add("")

    def stored(self) -> bytes:
        return with_shortfall("\n".join(self._lines).rstrip() + "\n", self.problem).encode()

    def _add(self, line: str) -> None:
        raw = line.encode()
        if len(raw) >= self._room:
            self._lines.append(raw[: self._room].decode(errors="ignore"))
            self.problem = CUT
            raise Full
        self._lines.append(line)
        self._room -= len(raw) + 1


def clean(words: str) -> str:
    return _UNPRINTABLE.sub("", words).translate(_LIGATURES)
