"""Reads a file of SQL, statement by statement."""

from __future__ import annotations

import re
from itertools import accumulate

from graphify.languages.sql import tables
from graphify.languages.sql.scanner import scan
from graphify.languages.sql.script import Script
from graphify.languages.sql.statements import ROUTINES, created, statements
from graphify.languages.sql.tokens import (
    BODY,
    STRING,
    UNCLOSED,
    Name,
    Tokens,
    at,
    find,
    inside,
    name_at,
    separated,
    skip,
    tokenize,
)
from graphify.languages.sql.uses import COLUMN, READS, ROUTINE, TABLE, WRITES, Use, column
from graphify.model.facts import Facts
from graphify.model.graph import ALTERS

#: How many characters of a file's queries are parsed. The rest are scanned, which is much faster.
PARSED = 200_000
#: So is a query that is nested more deeply, since the parser recurses.
MAX_DEPTH = 60

_NESTING = {"(": 1, "CASE": 1, "[": 1, ")": -1, "END": -1, "]": -1}
#: Migration tools fill in the schema before a name.
_SCHEMA_TO_COME = re.compile(r"""("?)(?:\{\{[^{}\n]*\}\}|\$\{[^{}\n]*\})\1\.(?=["\w])""")
_QUERIES = ("SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE", "(")
_PROCEDURAL = (
    "BEGIN CALL DECLARE DO ELSE END EXEC EXECUTE EXPLAIN IF PREPARE REPLACE TRUNCATE WHILE"
)
#: Statements that neither define nor use anything that has a node.
_ADMINISTRATIVE = """ABORT ALTER ANALYZE ATTACH CHECKPOINT CLOSE CLUSTER COMMENT COMMIT CONN CONNECT
    DBCC DEALLOCATE DEFINE DESC DESCRIBE DETACH DISCARD EXIT FETCH FLUSH GRANT IMPORT INSTALL LISTEN
    LOAD LOCK NOTIFY OPEN OPTIMIZE PRAGMA PRINT PROMPT QUIT REASSIGN REINDEX RELEASE REM RESET
    RETURN REVOKE ROLLBACK SAVEPOINT SECURITY SET SHOW SOURCE SPOOL START UNLOCK USE VACUUM VALUES
    WHENEVER"""


def read(text: str) -> Facts:
    text = _SCHEMA_TO_COME.sub(lambda found: " " * len(found[0]), text)
    reader = _Reader(text)
    for statement in statements(text, [*tokenize(text)]):
        words = [token.word for token in statement]
        if UNCLOSED in words or words.count("(") != words.count(")"):
            reader.script.complain(statement)
        reader.statement(statement)
    return reader.script.facts()


class _Reader:
    def __init__(self, text: str) -> None:
        self.script = Script(text)
        self._room = PARSED

    def statement(self, tokens: Tokens) -> None:
        script, verb, what = self.script, tokens[0].word, at(tokens, 1).word
        if verb == "CREATE":
            self._create(tokens)
        elif verb == "ALTER" and what == "TABLE":
            tables.alter_table(script, tokens)
        elif verb == "ALTER" and what in ("VIEW", "TRIGGER", *ROUTINES):
            if find(tokens, "AS") < len(tokens):
                self._create(tokens)
        elif verb == "RENAME":
            for pair in separated(tokens[skip(tokens, 1, "TABLE") :]):
                tables.rename_table(script, pair, 0, name_at(pair, find(pair, "TO") + 1)[0])
        elif verb == "DROP":
            self._drop(tokens)
        elif verb in ("COPY", "REFRESH"):
            self._copy(tokens)
        elif verb in _QUERIES:
            self._query("", tokens)
        elif verb in _PROCEDURAL.split():
            self._block(tokens)
        elif verb not in _ADMINISTRATIVE.split():
            script.complain(tokens)
            script.use("", scan(tokens))

    def _query(self, source: str, tokens: Tokens) -> None:
        start, end = tokens[0].start, tokens[-1].end
        rows = find(tokens, "VALUES") if tokens[0].word == "INSERT" else len(tokens)
        if rows < len(tokens) and all(token.word != "SELECT" for token in tokens):
            self.script.use(source, scan(tokens[:rows]))  # Data, of which a dump has megabytes.
            return
        uses = None
        depth = max(accumulate(_NESTING.get(token.word, 0) for token in tokens))
        if end - start <= self._room and depth <= MAX_DEPTH:
            from graphify.languages.sql.queries import DIALECTS, parse

            uses = parse(self.script.text[start:end])
            self._room -= (end - start) * (len(DIALECTS) if uses is None else 1)
            if uses is None:
                self.script.complain(tokens)
        moved = (use._replace(start=use.start + start) for use in uses or ())
        self.script.use(source, scan(tokens) if uses is None else moved)

    def _block(self, tokens: Tokens) -> None:
        """Procedural code outside a routine, in which migrations wrap their changes."""
        for part in separated(self._opened(tokens), ";"):
            change = find(part, "CREATE ALTER DROP")
            self.script.use("", _unsure(scan(part[:change])))
            if change < len(part):
                self.statement(part[change:])

    def _create(self, tokens: Tokens) -> None:
        script, what = self.script, created(tokens)
        if not what or script.undoes(tokens):
            return
        kind, index = tokens[what].word, skip(tokens, what + 1, "CONCURRENTLY IF NOT EXISTS BODY")
        name, after = name_at(tokens, index)
        fate = "temporary" if find(tokens[:what], "TEMP TEMPORARY") < what else ""
        if kind == "INDEX":
            tables.create_index(script, tokens, index)
        elif not name.name:
            if not script.text.startswith("#", at(tokens, index).start):
                script.complain(tokens)
        elif kind == "TABLE":
            self._fill(*tables.create_table(script, tokens, index, fate), tokens)
        elif kind == "VIEW":
            query = find(tokens, "AS", after) + 1
            script.inherit(name, None)
            self._fill(script.define(TABLE, "view", name, tokens, after, fate), query, tokens)
        elif kind == "TRIGGER":
            self._trigger(tokens, name, after)
        else:
            body = find(tokens, f"AS IS BEGIN {BODY}", after)
            key = script.define(ROUTINE, "function", name, tokens, body)
            self._body(key, self._opened(tokens[after:]))

    def _fill(self, key: str, start: int, tokens: Tokens) -> None:
        """The query of a view or a table, without options such as `WITH NO DATA`."""
        query = tokens[start : find(tokens, "WITH", start + 1)]
        if query and query[0].word in _QUERIES:
            self._query(key, query)

    def _trigger(self, tokens: Tokens, name: Name, after: int) -> None:
        script, on = self.script, find(tokens, "ON", after) + 1
        table, rest = name_at(tokens, on)
        body = find(tokens, "AS BEGIN DECLARE EXECUTE WHEN", rest)
        body = min(body, find(tokens, "ROW", rest) + 1)
        # Each table may have a trigger of the same name.
        key = script.define("trigger", "trigger", Name(table.name, name.name), tokens, body)
        if table.name:
            script.use(key, [Use("triggers", TABLE, table, tokens[on].start)])
        call = find(tokens, "EXECUTE", rest)
        if at(tokens, call + 1).word in ROUTINES:
            routine = name_at(tokens, call + 2)[0]
            script.use(key, [Use("executes", ROUTINE, routine, tokens[call].start, sure=False)])
            tokens = tokens[:call]
        self._body(key, tokens[body:], table)

    def _body(self, key: str, tokens: Tokens, row: Name | None = None) -> None:
        self.script.use(key, _unsure(scan(tokens, row)))

    def _opened(self, tokens: Tokens) -> Tokens:
        """The code in a routine's or a block's string, or else its own tokens."""
        for index, token in enumerate(tokens):
            follows = at(tokens, index - 1).word in ("AS", "DO")
            if token.word == BODY or (
                token.word == STRING and follows and index == find(tokens, "AS DO") + 1
            ):
                return inside(self.script.text, token)
        return tokens

    def _drop(self, tokens: Tokens) -> None:
        what = skip(tokens, 1, "MATERIALIZED FOREIGN TEMPORARY")
        kind = at(tokens, what).word
        if kind not in ("TABLE", "VIEW", *ROUTINES):
            return
        space, undoes = ROUTINE if kind in ROUTINES else TABLE, self.script.undoes(tokens)
        for item in separated(tokens[skip(tokens, what + 1, "IF EXISTS") :]):
            name = name_at(item, 0)[0]
            use = Use("references" if undoes else ALTERS, space, name, item[0].start, sure=False)
            self.script.use("", [use], "drop")
            # A routine that is dropped by its parameters may leave overloads.
            if not undoes and (space == TABLE or find(item, "(") == len(item)):
                self.script.drop(use)

    def _copy(self, tokens: Tokens) -> None:
        index = skip(tokens, 1, "MATERIALIZED VIEW CONCURRENTLY")
        table, after = name_at(tokens, index)
        if not table.name:
            self.script.use("", scan(tokens))
            return
        direction = find(tokens, "TO FROM", after)
        relation = READS if at(tokens, direction).word == "TO" else WRITES
        names = (token for token in tokens[after:direction] if token.name)
        self.script.use("", [Use(relation, TABLE, table, tokens[index].start)])
        self.script.use("", (column(relation, t.name, t.start, table, sure=False) for t in names))


def _unsure(uses: list[Use]) -> list[Use]:
    """In procedural code, a name that no table has as a column is likely a variable."""
    return [
        use._replace(sure=False) if use.space == COLUMN and use.relation == READS else use
        for use in uses
    ]
