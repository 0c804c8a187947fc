"""Finds the tables, columns and routines in SQL that no parser need accept.

That is a routine's procedural body, or a string with placeholders, for which loading a parser would
also cost more than a commit may.
"""

from __future__ import annotations

from graphify.languages.sql.tokens import (
    STRING,
    VALUE,
    Name,
    Tokens,
    at,
    closing,
    dotted,
    listed,
    name_at,
    separated,
    skip,
)
from graphify.languages.sql.uses import READS, ROUTINE, TABLE, WRITES, Scope, Use, column

_CLAUSES = """SELECT WHERE GROUP ORDER HAVING LIMIT OFFSET FETCH SET VALUES RETURNING WINDOW FOR
    LOOP"""
_OTHERS = """ALL AND ANY ARRAY AS ASC AT BEGIN BETWEEN BINARY BY CALL CASE CAST COLLATE CONFLICT
    CONSTRAINT CROSS CURRENT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DECLARE
    DEFAULT DELETE DESC DISTINCT DIV DO DUPLICATE ELSE ESCAPE EXCEPT EXEC EXECUTE EXISTS FALSE
    FILTER FOLLOWING FORCE FROM FULL IF IGNORE ILIKE IN INNER INSERT INTERSECT INTERVAL INTO IS JOIN
    LATERAL LEFT LIKE LOCKED MATCHED MERGE MINUS NATURAL NOT NOTHING NOWAIT NULL NULLS OF ON ONLY OR
    OUTER OVER PARTITION PRECEDING RECURSIVE REGEXP RETURN RIGHT ROW ROWS SIMILAR SKIP SYSDATE TABLE
    THEN TO TOP TRUE TRUNCATE UNBOUNDED UNION UPDATE USE USING WHEN WITH END"""
CLAUSES = frozenset(_CLAUSES.split())
KEYWORDS = CLAUSES | frozenset(_OTHERS.split())
#: Words of the syntax that are common names of columns as well.
_UNRESERVED = frozenset(
    {"KEY", "FIRST", "LAST", "NEXT", "TIME", "ZONE", "DATE", "TIMESTAMP", "SHARE", "RANGE"}
    | {"YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "EPOCH", "ROWID", "ROWNUM"}
)
_MODIFIERS = "OR REPLACE IGNORE ABORT FAIL ROLLBACK LOW_PRIORITY ONLY LATERAL TABLE INTO"


class _Level:
    """The text between two parentheses."""

    def __init__(self, scope: Scope, outer: Scope | None) -> None:
        self.scope, self.outer = scope, outer
        #: The statement's first word and that of the current clause. Neither is set in a call.
        self.verb = self.clause = ""
        self.written: Name | None = None
        #: It stands where a table would.
        self.is_source = False


def scan(tokens: Tokens, row: Name | None = None) -> list[Use]:
    """`row` is the table that `NEW` and `OLD` are rows of."""
    return [use for part in separated(tokens, ";") for use in _Scanner(part, row).run()]


class _Scanner:
    def __init__(self, tokens: Tokens, row: Name | None) -> None:
        self._tokens, self._row = tokens, row
        self._levels = [_Level(Scope(), None)]
        self._uses: list[Use] = []
        self._columns: list[tuple[Scope, str, str, int, str]] = []
        #: A CTE's name -> the index from which it hides a table.
        self._ctes: dict[str, int] = {}

    def run(self) -> list[Use]:
        index = 0
        while index < len(self._tokens):
            index = self._step(index)
        for scope, qualifier, name, start, relation in self._columns:
            if self._row and qualifier.upper() in ("NEW", "OLD"):
                self._uses.append(column(relation, name, start, self._row))
            for use in scope.read(qualifier, name, start, relation):
                self._uses.append(use._replace(sure=use.sure and name.upper() not in _UNRESERVED))
        return self._uses

    def _word(self, index: int) -> str:
        return at(self._tokens, index).word

    def _step(self, index: int) -> int:
        level, word, before = self._levels[-1], self._word(index), self._word(index - 1)
        if word == "(":
            self._levels.append(_Level(level.scope, level.scope if level.verb else level.outer))
        elif word == ")" and len(self._levels) > 1:
            if self._levels.pop().is_source:
                return self._alias(index + 1, None)
        elif word == "SELECT":
            self._begin(word)
        elif self._starts_writing(index):
            self._begin(word)
            if word != "DELETE":
                return self._target(skip(self._tokens, index + 1, _MODIFIERS))
        elif word == "FROM" and level.verb and before != "DISTINCT":
            level.clause = word
            deletes = level.verb == "DELETE" and level.written is None
            return self._target(index + 1) if deletes else self._source(index + 1)
        elif word == "JOIN" or (word == "," and level.clause == "FROM"):
            return self._source(index + 1)
        elif word == "USING" and level.verb in ("DELETE", "MERGE"):
            level.clause = "FROM"
            return self._source(index + 1)
        elif word in CLAUSES:
            level.clause = word
        elif word == "UPDATE" and before == "KEY":
            level.clause = "SET"
        elif word in ("CALL", "EXEC", "EXECUTE") and at(self._tokens, index + 1).name:
            name, after = name_at(self._tokens, index + 1)
            self._call(name, index + 1)
            return after
        elif self._tokens[index].name and (word not in KEYWORDS or self._word(index + 1) == "."):
            return self._identifier(index)
        return index + 1

    def _starts_writing(self, index: int) -> bool:
        word, following = self._word(index), self._word(index + 1)
        if word == "UPDATE":
            return self._word(index - 1) not in ("FOR", "DO", "KEY", "ON") and following != "SET"
        if word == "REPLACE":
            return following == "INTO" and self._word(index - 1) != "OR"
        in_merge = self._levels[-1].verb == "MERGE"
        return (
            word in ("INSERT", "DELETE", "MERGE", "TRUNCATE") and following != "(" and not in_merge
        )

    def _begin(self, verb: str) -> None:
        level = self._levels[-1]
        level.scope, level.verb, level.clause = Scope(level.outer), verb, verb
        level.written = None

    def _target(self, index: int) -> int:
        level, tokens = self._levels[-1], self._tokens
        index = skip(tokens, index, "ONLY")
        table, after = self._table(index, WRITES)
        level.written = table
        for item in listed(tokens, after) if table else ():
            if table and len(item) == 1 and item[0].name:
                self._uses.append(column(WRITES, item[0].name, item[0].start, table))
        after = self._alias(after, table, at(tokens, after - 1).name) if after > index else after
        is_list = self._word(after) == "(" and self._word(after + 1) not in ("SELECT", "WITH")
        return closing(tokens, after) + 1 if is_list else after

    def _source(self, index: int) -> int:
        index = skip(self._tokens, index, "ONLY LATERAL")
        level = self._levels[-1]
        if self._word(index) == "(":
            inner = _Level(level.scope, level.outer)
            self._levels.append(inner)
            if self._word(skip(self._tokens, index, "(")) in ("SELECT", "WITH", "VALUES"):
                inner.is_source = True
                return index + 1
            inner.verb, inner.clause = level.verb, "FROM"
            return self._source(index + 1)
        if self._word(dotted(self._tokens, index)[1]) == "(":
            level.scope.add(None, "")
            return index
        table, after = self._table(index, READS)
        return self._alias(after, table, at(self._tokens, after - 1).name)

    def _table(self, index: int, relation: str) -> tuple[Name | None, int]:
        if self._word(index) in KEYWORDS or index >= len(self._tokens):
            return None, index
        name, after = name_at(self._tokens, index)
        hidden = after == index + 1 and self._ctes.get(name.name.lower(), after) <= index
        if hidden or not name.name:
            return None, after
        self._uses.append(Use(relation, TABLE, name, self._tokens[index].start))
        return name, after

    def _alias(self, index: int, table: Name | None, default: str = "") -> int:
        index = skip(self._tokens, index, "AS")
        alias = "" if self._word(index) in KEYWORDS else at(self._tokens, index).name
        self._levels[-1].scope.add(table, alias or default)
        return index + bool(alias)

    def _identifier(self, index: int) -> int:
        tokens, level = self._tokens, self._levels[-1]
        parts, after = dotted(tokens, index)
        before, following = at(tokens, index - 1), self._word(after)
        if before.word in ("WITH", "RECURSIVE", ",") and (body := self._cte_body(after)):
            end = closing(tokens, body)
            # Some dialects need no RECURSIVE, but every recursion needs a union.
            recursive = any(token.word == "UNION" for token in tokens[body:end])
            self._ctes[parts[0].lower()] = body if recursive else end
            return body
        ends_value = before.word in (")", "END", STRING, VALUE) or (
            before.name and before.word not in KEYWORDS
        )
        if following == "(":
            self._call(Name.of(*parts), index)
        elif len(parts) == 1 and (before.word in ("AS", "::", "INTO") or ends_value):
            level.scope.aliases.add(parts[0].lower())
        elif parts[-1]:
            assigned = level.clause == "SET" and before.word in ("SET", ",", "UPDATE")
            start = tokens[after - 1].start
            if assigned and level.written and len(parts) == 1:
                self._uses.append(column(WRITES, parts[0], start, level.written))
            else:
                qualifier = (parts[-2] or "?") if len(parts) > 1 else ""
                relation = WRITES if assigned else READS
                self._columns.append((level.scope, qualifier, parts[-1], start, relation))
        return after

    def _cte_body(self, index: int) -> int:
        if self._word(index) == "(":
            index = closing(self._tokens, index) + 1
        body = skip(self._tokens, index + 1, "NOT MATERIALIZED")
        return body if self._word(index) == "AS" and self._word(body) == "(" else 0

    def _call(self, name: Name, index: int) -> None:
        if name.name:
            self._uses.append(Use("calls", ROUTINE, name, self._tokens[index].start, sure=False))
