"""A PDF's text under its bookmarks or, if it has none, under the lines that are set larger."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from graphify.features.documents.text import MAX_BYTES, Text, Unconvertible, clean

_OCR = "add a text layer, as `ocrmypdf --skip-text` does"
#: The level of a page's own heading, which is below every other.
_PAGE = 6
#: How much larger than the body a heading is set, at least.
_LARGER = 1.15
_LONGEST_TITLE = 120
_NUMBERING = re.compile(r"(?:(?:chapter|appendix|part) +)?(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*[.:)]? +")


class _Line(NamedTuple):
    words: str
    #: In points, of the smaller of its first and last characters.
    size: float


class _Title(NamedTuple):
    level: int
    words: str
    #: It stands in place of these lines of its page.
    start: int
    stop: int


def convert(file: str, text: Text) -> None:
    with closing(_open(file)) as document:
        pages, scanned = _pages(document)
        if not any(pages):
            raise Unconvertible(f"scanned or blank, with no text: {_OCR}")
        titles = _bookmarked(document, pages) or _set_larger(pages)
    if scanned:
        text.problem = f"pages without text: {len(scanned)}, from page {scanned[0]}; {_OCR}"
    for index, lines in enumerate(pages):
        found, done = titles.get(index, []), 0
        if lines and not (found and found[0].start == 0):
            text.heading(_PAGE if titles else 1, f"Page {index + 1}")
        for title in found:
            text.words("\n".join(line.words for line in lines[done : title.start]))
            text.heading(min(title.level, _PAGE - 1), title.words, index + 1)
            done = title.stop
        text.words("\n".join(line.words for line in lines[done:]))


def _open(file: str) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unconvertible("encrypted: save a copy without a password") from None
        raise


def _pages(document: pdfium.PdfDocument) -> tuple[list[list[_Line]], list[int]]:
    """Return the lines of as many pages as can be stored, and the numbers of the scanned ones."""
    pages, scanned, size = [], [], 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as characters:
            pages.append(lines := [*_lines(characters)])
            if not lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(index + 1)
        size += sum(len(line.words) + 1 for line in lines)
        if size > MAX_BYTES:
            break
    return pages, scanned


def _lines(characters: pdfium.PdfTextPage) -> Iterator[_Line]:
    matrix = raw.FS_MATRIX()

    def size(place: int) -> float:
        index = raw.FPDFText_GetCharIndexFromTextIndex(characters, place)
        raw.FPDFText_GetMatrix(characters, index, matrix)
        scale = math.hypot(matrix.c, matrix.d)
        return round(float(raw.FPDFText_GetFontSize(characters, index)) * scale, 1)

    start = 0  # PDFium counts in units of UTF-16.
    for line in characters.get_text_range().split("\n"):
        if words := clean(line).rstrip():
            first, last = start + len(line) - len(line.lstrip()), start + _units(line.rstrip()) - 1
            yield _Line(words, min(size(first), size(last)))
        start += _units(line) + 1


def _units(words: str) -> int:
    return len(words.encode("utf-16-le", "surrogatepass")) // 2


def _bookmarked(document: pdfium.PdfDocument, pages: list[list[_Line]]) -> dict[int, list[_Title]]:
    titles: dict[int, list[_Title]] = {}
    for bookmark in document.get_toc():
        target, words = bookmark.get_dest(), clean(bookmark.get_title()).strip()
        index = target.get_index() if target else None
        if words and index is not None and index < len(pages):
            found = titles.setdefault(index, [])
            place = _place(words, pages[index], found[-1].stop if found else 0)
            found.append(_Title(bookmark.level + 1, words, *place))
    return titles


def _place(title: str, lines: list[_Line], after: int) -> tuple[int, int]:
    """Find the lines that show a title. A running header repeats it, but smaller."""
    wanted, places = _spellings(title), []
    for start in range(after, len(lines)):
        for stop in range(start + 1, min(start + 3, len(lines)) + 1):
            if wanted & _spellings(" ".join(line.words for line in lines[start:stop])):
                places.append((start, stop))
    return max(places, key=lambda place: lines[place[0]].size, default=(after, after))


def _spellings(title: str) -> set[str]:
    """A title's letters, with and without its number."""
    title = title.casefold().strip()
    number = _NUMBERING.match(title)
    forms = (title, title[number.end() :]) if number else (title,)
    return {re.sub(r"[\W_]+", "", form) for form in forms} - {""}


def _set_larger(pages: list[list[_Line]]) -> dict[int, list[_Title]]:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.words)
    least = _LARGER * sizes.most_common(1)[0][0]
    large = {index: [*_runs(lines, least)] for index, lines in enumerate(pages)}
    # What most pages have is their header.
    repeats = Counter(line.words for runs in large.values() for line, _, _ in runs)
    headers = {words for words, count in repeats.items() if count > max(2, len(pages) / 2)}
    levels = sorted({line.size for runs in large.values() for line, _, _ in runs}, reverse=True)
    titles: dict[int, list[_Title]] = {}
    for index, runs in large.items():
        for line, start, stop in runs:
            if line.words not in headers:
                title = _Title(levels.index(line.size) + 1, line.words, start, stop)
                titles.setdefault(index, []).append(title)
    return titles


def _runs(lines: list[_Line], least: float) -> Iterator[tuple[_Line, int, int]]:
    """Yield the stretches of one large size that are short enough for a title, as one line."""
    start = 0
    for stop in range(1, len(lines) + 1):
        size = lines[start].size
        if stop == len(lines) or lines[stop].size != size:
            words = " ".join(line.words for line in lines[start:stop])
            if size > least and len(words) <= _LONGEST_TITLE and re.search(r"[^\W\d_]{2}", words):
                yield _Line(words, size), start, stop
            start = stop
