"""Makes an expression of each argument of a macro, since the grammar takes nothing else.

A type keeps its name, so `container_of(p, struct item, link)` still refers to `item`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.cfamily.draft import Draft
from graphify.languages.cfamily.names import NOT_CALLED

_ARGUMENT_MARK = re.compile(rb"[(){}\[\],;]")
_SUSPECT = re.compile(
    rb"\b(?:struct|union|enum|unsigned|signed|const|void|int|long|char|short|float|double"
    rb"|bool)\b|;|_t\s*[,)]"
    rb"|[-+*&|^<>=(,]\s*[,)]|\w\s+[*A-Za-z_]"
)
_TYPE = re.compile(
    rb"(?:(?:const|volatile|unsigned|signed|struct|union|enum|long|short)\b\s*)*+([\w:]*)"
    rb"(?:[\s*&]+const\b)*(?:[\s*&]*|\s[\s*&]*\w+(?:\[\w*\])*|\s*\(\*\w*\)\s*\(.*\))",
    re.DOTALL,
)
_OPERATOR = re.compile(rb"[-+*/&|^<>=!~% ]+|\.\.\.|return|break|continue|goto \w+")
_PRIMITIVE = re.compile(rb"(?:u?int\d+|s?size|ptrdiff|u?intptr|char\d+)_t")
_PRODUCT = re.compile(rb"[\w:]+\s*[*&]+\s*\w+(?:\[\w*\])*")


def mend(draft: Draft, start: int, end: int) -> None:
    """Mend what stands between a call's parentheses."""
    if start == end or not _SUSPECT.search(draft.code, start - 1, end + 1):
        return
    found = list(_split(draft.code, start, end))
    for since, until, has_statements in found:
        padded = bytes(draft.code[since:until])
        if has_statements:
            draft.insert(since, b"({")
            draft.insert(until, b";})")
        elif not padded.strip() and len(found) > 1:
            draft.insert(since, b"0")
        elif word := _stand_in(padded.strip()):
            draft.write(until - len(padded.lstrip()), until, word)


def _split(code: bytearray, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Yield (start, end, whether it is statements or a block of them) for each argument."""
    depth, has_statements = 0, False
    for mark in _ARGUMENT_MARK.finditer(code, start, end):
        if mark[0] in b"([{":
            depth += 1
        elif mark[0] in b")]}":
            depth -= 1
        elif mark[0] == b";":
            has_statements |= depth == code[start : mark.start()].lstrip().startswith(b"{")
        elif depth == 0:
            yield start, mark.start(), has_statements
            start, has_statements = mark.end(), False
    yield start, end, has_statements


def _stand_in(text: bytes) -> bytes:
    """The word to put in the place of a type or an operator; empty for an expression."""
    if _OPERATOR.fullmatch(text) or _is_built_in(text):
        return b"0"
    type = _TYPE.fullmatch(text)
    if type is None or type[1] in (text, b"new", b"sizeof", b"not", b"throw"):
        return b""
    if not type[1] or _is_built_in(type[1]):
        return b"0"
    return b"" if _PRODUCT.fullmatch(text) else type[1]


def _is_built_in(word: bytes) -> bool:
    return word in NOT_CALLED or bool(_PRIMITIVE.fullmatch(word))
