"""Word's paragraphs under their headings, and Excel's rows under the names of their sheets."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from graphify.features.documents.text import Text, Unconvertible

#: Office encrypts a file by putting it into a container of its older format.
_OLE = b"\xd0\xcf\x11\xe0"
#: No archive may grow by more than this when it is unpacked.
_MAX_GROWTH = 256 * 1024 * 1024

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
#: A second drawing of the same thing for older readers, and what tracked changes have taken out.
_UNSEEN = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    *(f"{_W}{tag}" for tag in ("del", "moveFrom", "pPr")),
)
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
#: The outline level of ordinary text.
_BODY = 9


def convert_docx(file: str, text: Text) -> None:
    import docx

    _check(file)
    document = docx.Document(file)
    levels = _style_levels(document.styles.element)
    for block in _within(document.element.body, f"{_W}p", f"{_W}tbl"):
        if block.tag == f"{_W}tbl":
            for row in _within(block, f"{_W}tr"):
                _row(text, map(_words, _within(row, f"{_W}tc")))
        elif (level := _level(block, levels.get(_value(block, "pPr", "pStyle"), _BODY))) < _BODY:
            text.heading(level + 1, _words(block))
        else:
            text.words(_words(block))
        text.gap()


def convert_xlsx(file: str, text: Text) -> None:
    import openpyxl

    _check(file)
    with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            text.heading(1, sheet.title)
            sheet.reset_dimensions()  # Many programs state them wrongly.
            for row in sheet.iter_rows(values_only=True):
                _row(text, ("" if cell is None else str(cell) for cell in row))


def _check(file: str) -> None:
    with open(file, "rb") as stream:
        if stream.read(len(_OLE)) == _OLE:
            raise Unconvertible(
                "encrypted, or in Office's old format: save a copy in the current format, "
                "without a password"
            )
        # `zipfile` reads no more of a member than its stated size.
        growth = sum(m.file_size - m.compress_size for m in zipfile.ZipFile(stream).infolist())
    if growth > _MAX_GROWTH:
        raise Unconvertible(
            f"unpacks to over {_MAX_GROWTH >> 20} MiB: split it, or list it in .graphifyignore"
        )


def _row(text: Text, cells: Iterable[str]) -> None:
    text.words(" | ".join(" ".join(cell.split()) for cell in cells).rstrip(" |"))


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """Yield the outermost elements with these tags. python-docx passes over content controls."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


def _words(element: Any) -> str:
    parts = []
    for part in _within(element, f"{_W}t", f"{_W}p", *_CHARACTERS):
        if part.tag == f"{_W}p":  # In a cell or a text box.
            parts.append(f"\n{_words(part)}\n")
        else:
            parts.append(_CHARACTERS.get(part.tag) or part.text or "")
    return "".join(parts)


def _style_levels(styles: Any) -> dict[str, int]:
    """Return style id -> outline level, from 0. Names of styles are stored in English."""
    by_id = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}

    def level(id: str, seen: frozenset[str]) -> int:
        if id in seen or (style := by_id.get(id)) is None:
            return _BODY
        if named := _HEADING_STYLE.fullmatch(_value(style, "name")):
            return int(named[1] or 1) - 1
        return _level(style, level(_value(style, "basedOn"), seen | {id}))

    return {id: level(id, frozenset()) for id in by_id}


def _level(element: Any, inherited: int) -> int:
    own = _value(element, "pPr", "outlineLvl")
    return int(own) if own.isdecimal() else inherited


def _value(element: Any, *tags: str) -> str:
    found = element.find("/".join(_W + tag for tag in tags))
    return "" if found is None else str(found.get(f"{_W}val", ""))
