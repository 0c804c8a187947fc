"""Mends the preprocessor lines that the grammar cannot read. No condition is evaluated.

The grammar reads every branch of an `#if` that holds whole statements or declarations. Of any
other, only the first branch is kept. `#if 0` is a comment.
"""

from __future__ import annotations

import re
from itertools import pairwise

_COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}'""", re.DOTALL
)
_DIRECTIVE = re.compile(rb"\n[ \t]*#[ \t]*(\w*)((?:[^\n\\]+|\\\r?\n|\\)*)")
_SPACES = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_PLAIN = bytes.maketrans(b"{}", b"  ")
_KEEPING_BACKSLASHES = _SPACES[:92] + b"\\" + _SPACES[93:]


def blank(source: bytearray, start: int, end: int) -> None:
    source[start:end] = source[start:end].translate(_SPACES)


def mend(source: bytearray) -> None:
    """Change a source that starts with a line break, in place and with nothing moving."""
    code = bytearray(_COMMENT_OR_STRING.sub(_without_comment, source))
    directives = [(m[1], m[2].strip(), *m.span()) for m in _DIRECTIVE.finditer(code)]
    opened: list[list[tuple[bytes, bytes, int, int]]] = []
    for directive in directives:
        word, _, start, end = directive
        if word == b"define" and b"\\" in code[start:end]:
            source[start:end] = code[start:end]  # The grammar ends a body at its first comment.
        elif word in (b"if", b"elif") and b"__has_" in code[start:end]:
            condition = code.index(word, start) + len(word)
            blank(source, condition, end)
            source[condition : condition + 2] = b" 1"
        blank(code, start, end)
        if word.startswith(b"if"):
            opened.append([directive])
        elif opened and word.startswith((b"el", b"endif")):
            opened[-1].append(directive)
            if word == b"endif":
                _settle(source, code, opened.pop())


def _without_comment(match: re.Match[bytes]) -> bytes:
    """A comment as spaces; a string without the characters that give code its structure."""
    text = match[0]
    if text.startswith(b"/"):
        return text.translate(_KEEPING_BACKSLASHES if b"\\\n" in text else _SPACES)
    return text.translate(_PLAIN)


def _settle(source: bytearray, code: bytearray, lines: list[tuple[bytes, bytes, int, int]]) -> None:
    branches = [(above[3], below[2]) for above, below in pairwise(lines)]
    disabled = lines[0][:2] == (b"if", b"0")
    start, end = lines[0][2], lines[-1][3]
    if disabled and len(branches) > 2:
        blank(source, *branches[0])
        return
    before = code[max(0, start - 400) : start].rstrip()
    if not disabled and _ends_whole(before) and all(_is_whole(code[a:z]) for a, z in branches):
        return
    kept = branches[disabled] if len(branches) > disabled else (end, end)
    for text in (source, code):
        blank(text, start, kept[0])
        blank(text, kept[1], end)


def _ends_whole(text: bytearray) -> bool:
    """Whether code stops between statements. A bare macro or a macro's call counts as one."""
    if not text or text.endswith((b";", b"{", b"}")):
        return True
    last = text[text.rfind(b"\n") + 1 :].strip()
    is_macro = last.partition(b"(")[0].isupper() and not last.endswith(b",")
    return is_macro or last.endswith(b":")


def _is_whole(branch: bytearray) -> bool:
    text = branch.strip()
    balanced = text.count(b"{") == text.count(b"}")
    return balanced and _ends_whole(text) and not text.startswith((b"else", b":", b",", b"}"))
