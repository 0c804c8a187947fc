"""Mends the preprocessor lines that the grammar cannot read. No condition is evaluated.

The grammar reads every branch of an `#if` that holds whole statements or declarations. Of any
other, only the first branch is kept. `#if 0` is a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from graphify.languages.cfamily.draft import Draft

_DIRECTIVE = re.compile(rb"\n[ \t]*#[ \t]*(\w*)((?:[^\n\\]+|\\\r?\n|\\)*)")
_NAMED_REST = re.compile(rb"\s*#\s*define\s+\w+\([\w\s,\\]*\w(?=\s*\.\.\.)")
_IN_LIST = re.compile(rb"(?:[,=(]|(?:=|\benum\b[\w\s]*)\s*\{)\Z")

#: (word, the rest, start, end, the end of the last code before it)
_Line = tuple[bytes, bytes, int, int, int]


def mend(draft: Draft) -> None:
    """Afterwards the draft's `code` has no preprocessor lines."""
    opened: list[list[_Line]] = []
    for line in _lines(bytes(draft.code)):
        word, rest, start, end, code_end = line
        if word in (b"define", b"undef", b"pragma"):
            _mend_definition(draft, start, end, code_end)
        elif word in (b"if", b"elif") and not _is_plain(rest):
            condition = draft.code.index(word, start) + len(word)
            draft.blank(condition, end)
            draft.text[condition : condition + 2] = b" 1"
        draft.hide(start, end)
        if word.startswith(b"if"):
            opened.append([line])
        elif opened and word.startswith((b"el", b"endif")):
            opened[-1].append(line)
            if word == b"endif":
                _settle(draft, opened.pop())


def _lines(code: bytes) -> Iterator[_Line]:
    previous = code_end = 0
    for match in _DIRECTIVE.finditer(code):
        start, end = match.span()
        if between := code[previous:start].rstrip():
            code_end = previous + len(between)
        yield match[1], match[2].strip(), start, end, code_end
        previous = end


def _is_plain(condition: bytes) -> bool:
    return not any(mark in condition for mark in (b"__has_", b"?", b"::", b'"'))


def _mend_definition(draft: Draft, start: int, end: int, code_end: int) -> None:
    draft.blank_comments(start, end)  # The grammar ends a body at its first comment.
    if _IN_LIST.search(draft.before(code_end, 60)):
        draft.blank(start, end)  # The grammar allows none in an enum or an initialiser.
    elif rest := _NAMED_REST.match(draft.code, start, end):
        draft.insert(rest.end(), b",")


def _settle(draft: Draft, lines: list[_Line]) -> None:
    branches = [(above[3], below[2]) for above, below in pairwise(lines)]
    disabled = lines[0][:2] == (b"if", b"0")
    start, end = lines[0][2], lines[-1][3]
    if disabled and len(branches) > 2:
        draft.blank(*branches[0])
        return
    whole = all(_is_whole(bytes(draft.code[a:z])) for a, z in branches)
    if whole and not disabled and _ends_whole(draft.before(lines[0][4])):
        return
    kept = branches[disabled] if len(branches) > disabled else (end, end)
    draft.blank(start, kept[0])
    draft.blank(kept[1], end)


def _ends_whole(text: bytes) -> bool:
    """Whether code stops between statements. A bare macro or a macro's call counts as one."""
    if not text or text.endswith((b";", b"{", b"}")):
        return True
    last = text[text.rfind(b"\n") + 1 :].strip()
    is_macro = last.partition(b"(")[0].isupper() and not last.endswith(b",")
    return is_macro or last.endswith(b":")


def _is_whole(branch: bytes) -> bool:
    text = branch.strip()
    balanced = text.count(b"{") == text.count(b"}")
    return balanced and _ends_whole(text) and not text.startswith((b"else", b":", b",", b"}"))
