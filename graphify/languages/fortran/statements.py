"""From source in either form to whole statements, without comments, labels and strings' text."""

from __future__ import annotations

import re
from collections.abc import Iterator

#: Code in the columns that fixed form keeps for labels, or an `&` before the end of a line.
_FREE = re.compile(
    r"^(?:[abe-z]| {1,4}[a-z]|contains\b|(?![c*!#])[^!\n]{6,71}&[ \t]*(?:!.*)?$)",
    re.IGNORECASE | re.MULTILINE,
)
_CONTINUED = re.compile(r" {5}[^\s0]|\t[1-9]")
_SEQUENCE = re.compile(r"[A-Za-z\d ]{7}\d")
_PIECE = re.compile(r"""'[^']*'?|"[^"]*"?|!.*|[^'"!]+""")
_INCLUDE = re.compile(r"""\s*#?\s*include\s*['"]([^'"]+)['"]""", re.IGNORECASE)
_LABEL = re.compile(r"\s*(?:\d+\s+)?(?:[a-z]\w*\s*:(?!:)\s*)?", re.IGNORECASE)


def statements(text: str) -> Iterator[tuple[int, str]]:
    """(line, statement). A continued statement keeps its line breaks."""
    start, last, joined, quote = 0, 0, "", ""
    lines = _free(text) if _FREE.search(text) else _fixed(text)
    for number, continues, line in lines:
        if not continues:
            yield from _split(start, joined)
            start, last, joined, quote = number, number, "", ""
            if included := _INCLUDE.match(line):
                yield number, f"#{included[1]}"
                continue
        code, quote = _code(line, quote)
        joined += "\n" * (number - last) + code.rstrip().removesuffix("&")
        last = number
    yield from _split(start, joined)


def _code(line: str, quote: str) -> tuple[str, str]:
    """A line's code, given the quote that is open before it, and the quote that it leaves open."""
    code, pieces, quote = "", _PIECE.findall(quote + line), ""
    for piece in pieces:
        if piece[0] in "'\"":
            code += "''"
            quote = piece[0] if len(piece) == 1 or piece[-1] != piece[0] else ""
        elif piece[0] != "!":
            code += piece
    return code + ("&" if quote and line.rstrip().endswith("&") else ""), quote


def _split(line: int, joined: str) -> Iterator[tuple[int, str]]:
    for part in joined.split(";"):
        label = _LABEL.match(part)
        if statement := part[label.end() if label else 0 :].rstrip():
            yield line + (label[0].count("\n") if label else 0), statement
        line += part.count("\n")


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "!", "#") and not _INCLUDE.match(line)


def _free(text: str) -> Iterator[tuple[int, bool, str]]:
    continues, quote = False, ""
    for number, line in enumerate(text.split("\n"), 1):
        if not _is_blank(line) and not (continues and line.startswith("#")):
            line = line.lstrip().removeprefix("&") if continues else line
            yield number, continues, line
            code, quote = _code(line, quote if continues else "")
            continues = code.rstrip().endswith("&")


def _fixed(text: str) -> Iterator[tuple[int, bool, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if _SEQUENCE.fullmatch(line.rstrip(), 72) or line[72:].strip() == "&":
            line = line[:72]
        if mark := _CONTINUED.match(line):
            yield number, True, line[mark.end() :]
        elif line[:1] not in "cCdD*" and not _is_blank(line):
            yield number, False, line
