"""The source of symbols, with line numbers and no secret's value, packed into some room."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from graphify.features.ask.budget import size
from graphify.features.ask.text import label
from graphify.index.text import first_line
from graphify.languages.shown import shown
from graphify.model import ids, kinds, secrets
from graphify.model.graph import Node
from graphify.model.terms import terms
from graphify.model.text import decode, one_line
from graphify.project.reader import Reader

_LONGEST_LINE = 240
#: Of a symbol that is cut, these lines are shown around each that matches.
_AROUND = 2
#: With less room than this, a cut symbol would say nothing.
_LEAST_ROOM = 200
_DOCSTRING = re.compile(r'\s*[rR]?("""|\'\'\')')


class Excerpt(NamedTuple):
    node: Node
    #: Line number -> text, in order.
    rows: dict[int, str]
    #: False if lines of its code are left out. A docstring may be cut short even so.
    is_whole: bool

    @property
    def path(self) -> str:
        return ids.split_id(self.node.id)[0]


def lines(excerpt: Excerpt) -> Iterator[str]:
    """Yield a heading and the numbered source, in which `…` marks lines that are left out."""
    node = excerpt.node
    span = f":L{node.line}-L{node.end_line}" if node.end_line > node.line else f":L{node.line}"
    name = f"{excerpt.path}{span} {label(node)}" if node.kind != "file" else excerpt.path
    yield one_line(f"## {name}{'' if excerpt.is_whole else ' (in part)'}")
    last = 0
    for number, row in excerpt.rows.items():
        if last and number > last + 1:
            yield "…"
        yield f"{number}\t{row}".rstrip()
        last = number


class Excerpts:
    """The source that an answer has so far."""

    def __init__(self, reader: Reader, words: Collection[str] = ()) -> None:
        self._reader, self._words = reader, set(words)
        self._rows = cache(self._read)
        self.shown: list[Excerpt] = []

    def size(self) -> int:
        return sum(size(lines(excerpt)) for excerpt in self.shown)

    def holds(self, node: Node) -> bool:
        path = ids.split_id(node.id)[0]
        return any(e.node == node or (e.is_whole and _is_in(node, path, e)) for e in self.shown)

    def add(self, node: Node, room: int, *, in_full: bool = False, may_cut: bool = False) -> int:
        """Add a symbol if it fits, and return the room that it took.

        `in_full` keeps its comments and its docstring, and a class's members, if they fit too.
        """
        path = ids.split_id(node.id)[0]
        if self.holds(node) or not (rows := self._rows(path)):
            return 0
        for numbers, is_whole in self._forms(node, rows, room, in_full, may_cut):
            excerpt = Excerpt(node, {n: _clipped(rows[n - 1]) for n in numbers}, is_whole)
            inner = [e for e in self.shown if e.path == path and e.rows.keys() <= {*numbers}]
            taken = size(lines(excerpt)) - sum(size(lines(each)) for each in inner)
            if numbers and taken <= room:
                self.shown = [*(each for each in self.shown if each not in inner), excerpt]
                return taken
        return 0

    def _forms(
        self, node: Node, rows: Sequence[str], room: int, in_full: bool, may_cut: bool
    ) -> Iterator[tuple[list[int], bool]]:
        """Yield the lines to show, the most first, and whether they are all of its code."""
        end = len(rows) if node.kind == "file" else min(node.end_line, len(rows))
        if in_full:
            top = first_line(node, rows)
            if rows[min(top, end) - 1].strip() == "*/":  # A comment without a star on each line.
                top = next((n for n in range(top, 0, -1) if "/*" in rows[n - 1]), top)
            yield [*range(top, end + 1)], True
        start = max(min(node.line, end), 1)
        while start > 1 and rows[start - 2].lstrip().startswith(("@", "#[")):
            start -= 1
        numbers = [*_without_docstrings(rows, range(start, end + 1))]
        outline = self._outline(node, numbers)
        if in_full or outline == numbers:
            yield numbers, True
        if outline != numbers:
            yield outline, False
        if may_cut and room >= _LEAST_ROOM:
            room -= size(lines(Excerpt(node, {}, False)))
            yield self._likeliest(outline, rows, room), False

    def _outline(self, node: Node, numbers: list[int]) -> list[int]:
        """Of each member of a class or a file, keep the lines up to the one with its name."""
        if node.kind not in ("file", "heading", *kinds.CONTAINERS):
            return numbers
        path, hidden = ids.split_id(node.id)[0], set[int]()
        rows = self._rows(path)
        for member in (n for file in self._reader.graph.graphs([path]) for n in file.nodes):
            is_inside = node.kind == "file" or node.line < member.line <= node.end_line
            if is_inside and member.kind in ("heading", *kinds.ROUTINES):
                span = range(member.line, min(member.end_line, len(rows)) + 1)
                named = next((n for n in span if member.name in rows[n - 1]), member.line)
                hidden.update(range(first_line(member, rows), named), range(named + 1, span.stop))
        return (
            [n for n in numbers if n not in hidden and rows[n - 1].strip()] if hidden else numbers
        )

    def _likeliest(self, numbers: list[int], rows: Sequence[str], room: int) -> list[int]:
        """Return the lines that fit: the start, then those around the question's words."""
        hits = {n: len(self._words.intersection(terms(rows[n - 1]).split())) for n in numbers}

        def worth(number: int) -> tuple[bool, int, int]:
            near = max(hits.get(number + step, 0) for step in range(-_AROUND, _AROUND + 1))
            return number > numbers[0] + _AROUND, -near, number

        kept: set[int] = set()
        for number in sorted(numbers, key=worth):
            room -= size([f"{number}\t{_clipped(rows[number - 1])}"]) + 2 * (number - 1 not in kept)
            if room < 0:
                break
            kept.add(number)
        return sorted(kept)

    def _read(self, path: str) -> list[str]:
        content = next(self._reader.read([path]))[1] if path else None
        if not content:
            return []
        text = secrets.without_secret_strings(shown(path, decode(content)))
        return text.removesuffix("\n").split("\n")


def _is_in(node: Node, path: str, excerpt: Excerpt) -> bool:
    outer = excerpt.node
    around = outer.kind == "file" or outer.line <= node.line <= node.end_line <= outer.end_line
    return path == excerpt.path and node.kind != "file" and around


def _without_docstrings(rows: Sequence[str], numbers: Iterable[int]) -> Iterator[int]:
    """Keep only the first line of each docstring."""
    closing = ""
    for number in numbers:
        row = rows[number - 1]
        if closing:
            closing = "" if closing in row else closing
            continue
        yield number
        found = _DOCSTRING.match(row)
        if found and row.count(found[1]) == 1 and rows[number - 2].rstrip().endswith(":"):
            closing = found[1]


def _clipped(row: str) -> str:
    return row if len(row) <= _LONGEST_LINE else f"{row[:_LONGEST_LINE]}…"
