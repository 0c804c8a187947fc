"""What one file's statements have defined, dropped and used so far."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from graphify.languages.shared.outline import Outline
from graphify.languages.sql.tokens import Name, Tokens
from graphify.languages.sql.uses import COLUMN, LANGUAGE, TABLE, Use, column
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts
from graphify.model.graph import ALTERS

#: The note that holds each `Entry`.
ENTRY = "sql"
#: In `Entry.space`: what a table takes columns from, and that it has some that are not listed.
PARENT, OPEN = "parent", "open"
#: In a target's detail: the definition that one replaces.
FORMER = "former"

_MAX_SIGNATURE = 240
#: Migration tools keep the statements that undo a change below such a line.
_UNDO = re.compile(
    r"^(?:# *)?--+ *(?:\+goose +down|\+migrate +down|migrate:down|// *@undo|!downs"
    r"|create above / drop below)",
    re.MULTILINE | re.IGNORECASE,
)


class Entry(NamedTuple):
    """What a file leaves behind of one object. Names are in lower case."""

    space: str
    schema: str
    #: A column's is `table.column`.
    name: str
    #: The key of its declaration in the file; "" if it has none.
    key: str = ""
    #: `dropped`, `temporary`, or "" if it lasts.
    fate: str = ""


class Script:
    def __init__(self, text: str) -> None:
        self.text = text
        self._outline = Outline(text)
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        undo = _UNDO.search(text)
        self._undo = undo.start() if undo else len(text)
        self._entries: dict[tuple[str, ...], Entry] = {}
        self._problem = ""

    def undoes(self, tokens: Tokens) -> bool:
        return tokens[0].start > self._undo

    def define(
        self, space: str, kind: str, name: Name, tokens: Tokens, header: int, fate: str = ""
    ) -> str:
        """Add an object whose signature is its first `header` tokens, and return its key."""
        place = (space, *name.folded)
        key = self._known(place) or self._node(name.name, kind, tokens, header, "", name.schema)
        if place not in self._entries:
            former = ex.foreign(name.name, LANGUAGE, (FORMER, space, *name.folded))
            self._outline.use(key, ALTERS, former, self._line(tokens[0].start), "replace")
        self._entries[place] = Entry(*place, key, fate)
        return key

    def define_column(self, table: Name, tokens: Tokens) -> str:
        """Add a column to a table, which another file may have made."""
        name, owner = tokens[0].name, self._known((TABLE, *table.folded))
        place = _column_place(table, name)
        prefix = "" if owner else ".".join(filter(None, table))
        key = self._known(place) or self._node(name, "column", tokens, len(tokens), owner, prefix)
        if not owner:
            source = Use("", TABLE, table, 0).target(ahead=[table])
            self._outline.use(source, "contains", ex.declared(key), self._line(tokens[0].start))
        self._entries[place] = Entry(*place, key)
        return key

    def inherit(self, table: Name, parent: Name | None) -> None:
        """Say that a table has another's columns too, or unknown ones."""
        place = (PARENT if parent else OPEN, *table.folded)
        key = ".".join(parent.folded) if parent else ""
        self._entries[(*place, key)] = Entry(*place, key)

    def drop(self, use: Use) -> None:
        place = (use.space, *use.name.folded)
        if use.space == COLUMN:
            place = _column_place(use.tables[0], use.name.name)
        self._entries[place] = Entry(*place, self._known(place), "dropped")

    def foreign_key(self, table: Name, name: str, use: Use) -> None:
        """Add an edge from a table, or from its column of that name, in whichever file it is."""
        own = column("", name, 0, table) if name else Use("", TABLE, table, 0)
        key = self._known(_column_place(table, name) if name else (TABLE, *table.folded))
        self.use(key or own.target(), [use], "foreign_key")

    def use(self, source: str | Expr, uses: Iterable[Use], context: str = "") -> None:
        for use in uses:
            space = TABLE if use.space == COLUMN else use.space
            names = (*use.tables, use.name)
            ahead = [name for name in names if not self._known((space, *name.folded))]
            line = self._line(use.start)
            self._outline.use(source, use.relation, use.target(ahead=ahead), line, context)

    def complain(self, tokens: Tokens) -> None:
        self._problem = self._problem or f"syntax error: line {self._line(tokens[0].start)}"

    def facts(self) -> Facts:
        for entry in sorted(self._entries.values()):
            self._outline.note(ENTRY, tuple(entry))
        return self._outline.facts(self._problem)

    def _known(self, place: tuple[str, ...]) -> str:
        return self._entries[place].key if place in self._entries else ""

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _node(
        self, name: str, kind: str, tokens: Tokens, header: int, owner: str, prefix: str
    ) -> str:
        return self._outline.define(
            name.lstrip("#") or "_",  # A key that starts with `#` is a note's.
            kind,
            self._line(tokens[0].start),
            self._line(tokens[-1].end - 1),
            owner=owner,
            prefix=prefix.lstrip("#"),
            signature=self._spelt(tokens[: min(header, _MAX_SIGNATURE)])[:_MAX_SIGNATURE],
            text=self._spelt(tokens),
            distinct=True,
        )

    def _spelt(self, tokens: Tokens) -> str:
        """The tokens on one line, without comments."""
        parts, end = [], tokens[0].start
        for token in tokens:
            parts.append(" " * (token.start > end) + self.text[token.start : token.end])
            end = token.end
        return " ".join("".join(parts).split())


def _column_place(table: Name, name: str) -> tuple[str, str, str]:
    return COLUMN, table.schema.lower(), f"{table.name}.{name}".lower()
