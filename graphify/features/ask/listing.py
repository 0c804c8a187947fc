"""Lists of use sites, grouped by file, with as much of their source as there is room for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from posixpath import commonpath
from typing import NamedTuple

from graphify.features.ask.budget import size
from graphify.languages.shown import shown
from graphify.model import secrets
from graphify.model.text import count, decode
from graphify.query.mentions import Read

_SHORTEST_LINE, _LONGEST_LINE = 20, 100
_FIRST = 3
#: A file that is listed without its source shows this many line numbers.
_NUMBERS = 8


class Site(NamedTuple):
    path: str
    #: 0 if it is not known.
    line: int
    #: The id of the symbol that holds the line, or else of the file.
    holder: str
    #: Who uses what there, and how.
    note: str = ""


class Part(NamedTuple):
    title: str
    sites: Sequence[Site]
    #: Parts of a lower rank get room first.
    rank: int = 0
    #: Whether its sites are worth their source.
    quoted: bool = True
    #: The files nearest to this path come first.
    near: str = ""


class _File:
    """The sites of one part in one file, and the lines that stand for them so far."""

    def __init__(self, path: str, sites: Iterable[Site]) -> None:
        self.path = path
        self.notes: dict[int, list[str]] = {}
        for site in sites:
            self.notes.setdefault(site.line, []).append(site.note)
        self.lines: list[str] = []
        self.is_whole = False

    def name(self, room: int) -> int:
        """Show the path and some line numbers, if they fit. Return the room that is left."""
        lines = [_numbered(f"- {self.path}:", [*self.notes], _NUMBERS)]
        return room if self.lines else self._show(lines, room, False)

    def number(self, room: int) -> int:
        """Show all line numbers."""
        lines = [_numbered(f"- {self.path}:", [*self.notes], len(self.notes))]
        return self._show(lines, room, True)

    def quote(self, room: int, rows: Sequence[str], name: str) -> int:
        """Show as many lines of source as fit, and the numbers of the rest."""
        numbers, lines, last = [*self.notes], [f"- {self.path}"], ""
        for done, number in enumerate(numbers, 1):
            note = "; ".join(filter(None, dict.fromkeys(self.notes[number])))
            source = _excerpt(rows[number - 1], name, self.path) if 0 < number <= len(rows) else ""
            words = [f"L{number}" if number else "", "" if source and note == last else note]
            lines.append(f"  {' '.join(filter(None, words))}{': ' if source else ''}{source}")
            rest = [_numbered("  and ", numbers[done:], _NUMBERS)] if done < len(numbers) else []
            if size([*lines, *rest]) - size(self.lines) > room:
                break
            room, last = self._show([*lines, *rest], room, not rest), note
        return room

    def _show(self, lines: list[str], room: int, is_whole: bool) -> int:
        if (left := room + size(self.lines) - size(lines)) < 0:
            return room
        self.lines, self.is_whole = lines, is_whole
        return left


def listed(
    parts: Sequence[Part], name: str, room: int, read: Read | None
) -> tuple[list[str], bool]:
    """Return the lines for the parts, and whether they hold everything.

    Each part first names a few files. Then rank by rank, all files are named, and then quoted.
    """
    groups = [(part, _by_file(part)) for part in parts if part.sites]
    room -= sum(size([_heading(part, files), _left_out(files)]) for part, files in groups)
    ranked = sorted(groups, key=lambda group: group[0].rank)
    for file in (file for part, files in ranked if part.quoted for file in files[:_FIRST]):
        room = file.name(room)
    for _, group in groupby(ranked, lambda group: group[0].rank):
        peers = [(part, file) for part, files in group for file in files]
        for _, file in peers:
            room = file.name(room)
        for part, file in peers:
            if file.lines and not part.quoted:
                room = file.number(room)
            elif file.lines and room > _SHORTEST_LINE:
                room = file.quote(room, _source(file.path, read), name)
    lines = [line for part, files in groups for line in _lines(part, files)]
    return lines, all(file.is_whole for _, files in groups for file in files)


def _by_file(part: Part) -> list[_File]:
    files = [_File(path, sites) for path, sites in groupby(sorted(part.sites), lambda s: s.path)]
    return sorted(files, key=lambda file: -len(commonpath([file.path, part.near])))


def _numbered(start: str, numbers: Sequence[int], most: int) -> str:
    shown = ", ".join(f"L{number}" for number in numbers[:most] if number)
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{start}{shown}{more}" if shown else start.removesuffix(":")


def _lines(part: Part, files: Sequence[_File]) -> Iterator[str]:
    shown = [line for file in files for line in file.lines]
    yield _heading(part, files) if shown else _heading(part, files).removesuffix(":")
    yield from shown
    if shown and (rest := [file for file in files if not file.lines]):
        yield _left_out(rest)


def _heading(part: Part, files: Sequence[_File]) -> str:
    return f"{part.title} ({_tally(files)}):"


def _left_out(files: Sequence[_File]) -> str:
    return f"and {_tally(files)}"


def _tally(files: Sequence[_File]) -> str:
    lines = count(sum(len(file.notes) for file in files), "line")
    return f"{lines} in {len(files):,} files" if len(files) > 1 else lines


def _source(path: str, read: Read | None) -> list[str]:
    content = next(iter(read([path])))[1] if read else None
    return shown(path, decode(content)).split("\n") if content else []


def _excerpt(row: str, name: str, path: str) -> str:
    """Return a line without what may be secret, and of a long one the stretch around the name."""
    row = row.strip()
    if len(row) > 10 * _LONGEST_LINE:  # Minified code, which is too long to mask as a whole.
        return f"{secrets.MASK}{name}{secrets.MASK}"
    if secrets.without_known_secrets(row) != row:
        row = secrets.without_literals(row, path)
        row = secrets.without_known_secrets(row) if secrets.holds_secret(row) else row
    row = re.sub(r"\s+", " ", row)
    if len(row) <= _LONGEST_LINE:
        return row
    start = min(max(row.find(name) - _LONGEST_LINE // 2, 0), len(row) - _LONGEST_LINE)
    end = start + _LONGEST_LINE
    return f"{'…' if start else ''}{row[start:end]}{'…' if end < len(row) else ''}"
