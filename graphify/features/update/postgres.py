"""`extract --postgres`: a live schema, written as SQL and kept as a stored input."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from graphify.languages.sql.tokens import without_values
from graphify.model import inputs
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.extras import install_command
from graphify.model.snapshot import MAX_FILE_BYTES
from graphify.project.project import Project
from graphify.project.stored_inputs import keep

if TYPE_CHECKING:
    from psycopg import Connection

_CONNECT_SECONDS = 10
_HEADER = "-- Written by `graphify extract --postgres`. Strings are emptied, so it cannot be run."

# The system's schemas and what extensions bring are not the project's.
_OURS = """n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND NOT EXISTS (
    SELECT FROM pg_depend d
    WHERE d.classid = {0}.tableoid AND d.objid = {0}.oid AND d.deptype = 'e')"""
_WITH_RELATIONS = f"""WITH r AS (
    SELECT c.oid, c.relkind, format('%I.%I', n.nspname, c.relname) AS name
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
        AND {_OURS.format("c")})"""
_TABLES = "SELECT name FROM r WHERE relkind NOT IN ('v', 'm')"
_COLUMNS = """SELECT name, format('%I %s%s', attname, format_type(atttypid, atttypmod),
        CASE WHEN attnotnull THEN ' NOT NULL' END)
    FROM r JOIN pg_attribute ON attrelid = r.oid WHERE attnum > 0 AND NOT attisdropped
    ORDER BY attnum"""
_KEYS = """SELECT name, pg_get_constraintdef(k.oid) FROM r JOIN pg_constraint k ON conrelid = r.oid
    WHERE contype IN ('p', 'u', 'f') AND conparentid = 0 ORDER BY conname"""
_STATEMENTS = (
    """SELECT format('CREATE %sVIEW %s AS\n%s', CASE relkind WHEN 'm' THEN 'MATERIALIZED ' END,
        name, pg_get_viewdef(oid, true)) FROM r WHERE relkind IN ('v', 'm')""",
    """SELECT pg_get_indexdef(indexrelid) FROM r JOIN pg_index ON indrelid = r.oid
    WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')""",
    # A body in another language cannot be cleared of its secrets.
    f"""SELECT CASE WHEN lanname IN ('sql', 'plpgsql') THEN pg_get_functiondef(p.oid)
        ELSE format('CREATE FUNCTION %I.%I(%s) LANGUAGE %I', nspname, proname,
            pg_get_function_identity_arguments(p.oid), lanname) END
    FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_language l ON l.oid = prolang
    WHERE prokind IN ('f', 'p') AND {_OURS.format("p")}""",
    """SELECT pg_get_triggerdef(t.oid) FROM r JOIN pg_trigger t ON tgrelid = r.oid
    WHERE NOT tgisinternal""",
)


class Schema(NamedTuple):
    #: Where it is kept, as a path of the graph.
    path: str
    tables: int


def store_schema(project: Project, dsn: str) -> Schema:
    """Read a database's catalog in a read-only transaction. Nothing of the DSN is stored."""
    try:
        import psycopg
    except ImportError:
        raise GraphifyError(
            f"--postgres needs a driver. Install the extra: {install_command('postgres')}"
        ) from None
    options = {"connect_timeout": _CONNECT_SECONDS, **_settings(dsn), "client_encoding": "UTF8"}
    try:
        with psycopg.connect(**options) as connection:
            connection.read_only = True
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            # Names then come with their schemas, whatever the role's own settings.
            connection.execute("SET LOCAL search_path = pg_catalog")
            database = connection.info.dbname
            tables, others = [*_tables(connection)], [*_others(connection)]
    except psycopg.Error as error:
        cause = " ".join(str(error).partition("\n")[0].split())
        raise GraphifyError(
            f"PostgreSQL's schema could not be read: {cause}. Check the DSN. Nothing was changed."
        ) from None
    text = "\n\n".join([_HEADER, *tables, *others]) + "\n"
    if len(text.encode()) > MAX_FILE_BYTES:
        raise GraphifyError(
            f"The schema of {database} is over {MAX_FILE_BYTES >> 20} MiB of SQL. Commit the "
            "output of `pg_dump --schema-only --schema NAME` for each schema instead."
        )
    name = re.sub(r"[^\w-]", "_", database)
    path = f"{inputs.FOLDER}postgres/{name}.sql"
    keep(project, {path: text.encode()})
    return Schema(path, len(tables))


def _settings(dsn: str) -> dict[str, Any]:
    """The driver's own complaints about a malformed DSN would repeat its password."""
    from psycopg import Error, conninfo

    with suppress(Error, ValueError):
        settings = conninfo.conninfo_to_dict(dsn)
        host, port = (str(settings.get(key, "")) for key in ("host", "port"))
        if "@" not in host[1:] and re.fullmatch(r"[\d,]*", port):
            return settings
    raise UsageError(
        "--postgres takes postgresql://USER@HOST:PORT/DATABASE, with a password percent-encoded, "
        "or `host=HOST dbname=DATABASE`."
    )


def _rows(connection: Connection[Any], query: str) -> list[Any]:
    return connection.execute(f"{_WITH_RELATIONS} {query}".encode()).fetchall()


def _tables(connection: Connection[Any]) -> Iterator[str]:
    elements = defaultdict(list)
    for table, text in (*_rows(connection, _COLUMNS), *_rows(connection, _KEYS)):
        elements[table].append(f"\n    {text}")
    for (table,) in sorted(_rows(connection, _TABLES)):
        yield f"CREATE TABLE {table} ({','.join(elements[table])}\n);"


def _others(connection: Connection[Any]) -> Iterator[str]:
    for query in _STATEMENTS:
        for (text,) in sorted(_rows(connection, query)):
            yield without_values(text).rstrip("; \n") + ";"
