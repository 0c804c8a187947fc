"""What SQL text asks of the rest of the project, as expressions for `Rules.foreign`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphify.languages.sql.tokens import Name
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.graph import EXTRACTED

LANGUAGE = "sql"
# The spaces of names. Views are among the tables.
TABLE, COLUMN, ROUTINE = "table", "column", "routine"
READS, WRITES = "reads_from", "writes_to"


class Use(NamedTuple):
    relation: str
    space: str
    name: Name
    #: An offset in the text.
    start: int
    #: For a column: the tables that it may be of.
    tables: tuple[Name, ...] = ()
    #: It can be nothing else, so that finding nothing is worth reporting.
    sure: bool = True

    def target(self, score: int = EXTRACTED, ahead: Iterable[Name] = ()) -> Expr:
        """`ahead` are those of its names that the file has not defined so far."""
        owners = self.tables if self.space == COLUMN else (self.name,)
        objects = tuple((*owner.folded, owner in ahead) for owner in owners)
        return ex.foreign(self.name.name, LANGUAGE, (self.space, objects, self.sure, score))


def column(relation: str, name: str, start: int, *tables: Name, sure: bool = True) -> Use:
    return Use(relation, COLUMN, Name("", name), start, tables, sure)


class Scope:
    """The tables of one `SELECT`, `UPDATE` or the like, by the names that it knows them by."""

    def __init__(self, outer: Scope | None = None) -> None:
        self.outer = outer
        #: None stands for a subquery, a CTE or a function.
        self.sources: dict[str, Name | None] = {}
        #: The names that it gives to its results.
        self.aliases: set[str] = set()

    def add(self, table: Name | None, alias: str) -> None:
        self.sources[alias.lower() or f" {len(self.sources)}"] = table

    def read(self, qualifier: str, name: str, start: int, relation: str = READS) -> list[Use]:
        """The use of a column, unless it cannot be a table's."""
        qualifier = qualifier.lower()
        scope: Scope | None = self
        while scope and not (qualifier in scope.sources if qualifier else scope.sources):
            scope = scope.outer
        if scope is None:
            return []
        sources = [scope.sources[qualifier]] if qualifier else [*scope.sources.values()]
        tables = [*dict.fromkeys(table for table in sources if table)]
        closed = scope.outer is None and None not in sources and name.lower() not in self.aliases
        sure = bool(qualifier) or closed
        return [column(relation, name, start, *tables, sure=sure)] if tables else []
