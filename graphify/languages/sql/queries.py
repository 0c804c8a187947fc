"""The tables, columns and routines that a query uses, as sqlglot parses it."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from graphify.languages.sql.tokens import Name
from graphify.languages.sql.uses import READS, ROUTINE, TABLE, WRITES, Scope, Use, column

#: The first that accepts a statement reads it.
DIALECTS = ("postgres", "mysql", "sqlite", "tsql", "oracle", "snowflake", "bigquery")

#: Enough for the deepest query that is parsed, whatever else this process has loaded.
_RECURSION_LIMIT = 5000
_WRITING = (exp.Insert, exp.Update, exp.Delete, exp.Merge)

# It warns of every statement that it gives up on.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)


def parse(text: str) -> list[Use] | None:
    """Return one statement's uses, or None if no dialect accepts it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    for dialect in DIALECTS:
        try:
            tree = sqlglot.parse_one(text, read=dialect)
        except Exception:  # Odd input raises more than its own errors.
            continue
        if isinstance(tree, (exp.Query, exp.Values, *_WRITING)):
            return [*_Query().uses(tree)]
    return None


class _Query:
    def __init__(self) -> None:
        self._scopes: dict[int, Scope] = {}

    def uses(self, tree: exp.Expr) -> Iterator[Use]:
        nodes = [*tree.walk()]
        for node in nodes:
            if isinstance(node, exp.Table):
                self._scope(node).add(_table(node), node.alias_or_name)
            elif isinstance(node.parent, exp.From | exp.Join) and node.arg_key == "this":
                self._scope(node).add(None, node.alias)
            elif isinstance(node, exp.Alias):
                self._scope(node).aliases.add(node.alias.lower())
        for node in nodes:
            if isinstance(node, exp.Table):
                yield from self._table_uses(node)
            elif isinstance(node, exp.Column) and isinstance(node.this, exp.Identifier):
                yield from self._column_uses(node)
            elif isinstance(node, exp.Anonymous) and node.name:
                owner = node.parent.this.name if isinstance(node.parent, exp.Dot) else ""
                yield Use("calls", ROUTINE, Name.of(owner, node.name), _start(node), sure=False)

    def _scope(self, node: exp.Expr) -> Scope:
        query = node.find_ancestor(exp.Select, *_WRITING)
        while isinstance(query, exp.Insert | exp.Update) and isinstance(query.parent, exp.When):
            query = query.find_ancestor(exp.Merge)
        if id(query) not in self._scopes:
            # A subquery sees the tables around it, unless it is itself where rows come from.
            holder = query and query.find_ancestor(exp.CTE, exp.From, exp.Select, *_WRITING)
            sees = query and holder and not isinstance(holder, exp.CTE | exp.From | exp.Insert)
            self._scopes[id(query)] = Scope(self._scope(query) if query and sees else None)
        return self._scopes[id(query)]

    def _table_uses(self, node: exp.Table) -> Iterator[Use]:
        table = _table(node)
        if table is None:
            return
        whole = node.parent if isinstance(node.parent, exp.Schema) else node
        written = isinstance(whole.parent, _WRITING) and whole.arg_key in ("this", "tables")
        meant = self._scope(node).sources.get(table.name.lower())
        table = meant if written and meant and not node.alias else table
        yield Use(WRITES if written else READS, TABLE, table, _start(node.this))
        for name in whole.expressions if whole is not node else ():
            yield column(WRITES, name.name, _start(name), table)

    def _column_uses(self, node: exp.Column) -> Iterator[Use]:
        pair, start = node.parent, _start(node.this)
        assigned = (
            isinstance(pair, exp.EQ)
            and node.arg_key == "this"
            and isinstance(pair.parent, exp.Update | exp.OnConflict)
        )
        relation = WRITES if assigned else READS
        yield from self._scope(node).read(node.table, node.name, start, relation)


def _table(node: exp.Table) -> Name | None:
    """None for a CTE, a function, a variable or a temporary table."""
    named = node.this
    if not isinstance(named, exp.Identifier) or named.args.get("temporary") or not node.name:
        return None
    if isinstance(node.parent, exp.Into | exp.Lock):
        return None
    return None if not node.db and _is_cte(node) else Name.of(node.db, node.name)


def _is_cte(table: exp.Table) -> bool:
    """A CTE is seen by those after it and by the query; by itself only if it is recursive."""
    inner: exp.Expr = table
    while outer := inner.parent:
        visible: list[exp.Expr] = []
        if isinstance(outer, exp.With) and isinstance(inner, exp.CTE):
            # Some dialects need no RECURSIVE, but every recursion needs a union.
            visible = outer.expressions[: (inner.index or 0) + isinstance(inner.this, exp.Union)]
        elif not isinstance(inner, exp.With):
            clauses = (c for c in outer.iter_expressions() if isinstance(c, exp.With))
            visible = [cte for clause in clauses for cte in clause.expressions]
        if any(cte.alias.lower() == table.name.lower() for cte in visible):
            return True
        inner = outer
    return False


def _start(node: exp.Expr) -> int:
    return int(node.meta.get("start") or 0)
