"""A source that is being rewritten for the grammar, with every line staying in its place."""

from __future__ import annotations

import re

_COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|"(?<=R")(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}'""",
    re.DOTALL,
)
_SPACES = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_KEEPING_BACKSLASHES = _SPACES[:92] + b"\\" + _SPACES[93:]


class Draft:
    def __init__(self, source: bytes) -> None:
        #: Every line, the first and last too, is between two line breaks.
        self.text = bytearray(b"\n" + source.removesuffix(b"\n") + b"\n")
        #: The same without comments and the contents of strings. Patterns search this.
        self.code = bytearray(_COMMENT_OR_STRING.sub(_emptied, self.text))
        #: Position -> what to add after the byte before it.
        self._insertions: dict[int, bytes] = {}
        self._anchors: dict[int, int] = {}

    def blank(self, start: int, end: int) -> None:
        for each in (self.text, self.code):
            each[start:end] = each[start:end].translate(_SPACES)

    def write(self, start: int, end: int, text: bytes) -> None:
        """Put a word, which must fit, in the place of a part."""
        self.blank(start, end)
        self.text[start : start + len(text)] = self.code[start : start + len(text)] = text

    def blank_comments(self, start: int, end: int) -> None:
        self.text[start:end] = _COMMENT_OR_STRING.sub(_without_comment, self.text[start:end])

    def hide(self, start: int, end: int) -> None:
        """Keep a part from later patterns, and leave it for the grammar."""
        self.code[start:end] = self.code[start:end].translate(_SPACES)

    def insert(self, position: int, text: bytes) -> None:
        """No offset changes before `finished`. Blanking the byte before it takes this back."""
        self._insertions[position] = self._insertions.get(position, b"") + text
        self._anchors[position] = self.text[position - 1]

    def before(self, position: int, size: int = 200) -> bytes:
        """The code that ends at a position, without the white space in between."""
        while position > 0 and not (found := self.code[max(0, position - size) : position].strip()):
            position -= size
        return bytes(found) if position > 0 else b""

    def finished(self) -> bytes:
        parts: list[bytes | bytearray] = []
        start = 1
        for position, text in sorted(self._insertions.items()):
            if self.text[position - 1] == self._anchors[position]:
                parts += (self.text[start:position], text)
                start = position
        return b"".join((*parts, self.text[start:]))


def spaces(text: bytes) -> bytes:
    return text.translate(_SPACES)


def without_comments(source: bytes) -> bytes:
    """The code alone: strings are emptied too."""
    return _COMMENT_OR_STRING.sub(_emptied, source)


def _emptied(match: re.Match[bytes]) -> bytes:
    text = match[0]
    spaces = text.translate(_KEEPING_BACKSLASHES if b"\\\n" in text else _SPACES)
    return spaces if text.startswith(b"/") else b'"' + spaces[1:-1] + b'"'


def _without_comment(match: re.Match[bytes]) -> bytes:
    return _emptied(match) if match[0].startswith(b"/") else match[0]
