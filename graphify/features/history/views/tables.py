"""The checkpoints for programs and spreadsheets."""

from __future__ import annotations

import csv
import io

import orjson

from graphify.features.history.views.series import Row

_PLAIN = ("date", "commit", "files", "nodes", "edges", "packages", "cycles", "files_in_cycles")
_ARCHITECTURE = (
    *("routes", "tables", "violations"),
    *("folder_dependencies", "mutual_dependencies", "cross_folder_share"),
)


def as_json(rows: list[Row]) -> bytes:
    return orjson.dumps(rows, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def as_csv(rows: list[Row]) -> str:
    """One row for each checkpoint. Languages and folders count nodes, and relations edges."""
    splits = [_splits(row) for row in rows]
    columns = sorted({column for split in splits for column in split})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_PLAIN, "unknown_share", "tags", "hubs", *columns, *_last_columns(rows[0])])
    for row, split in zip(rows, splits, strict=True):
        hubs = [f"{hub['id']}={hub['degree']}" for hub in row["hubs"]]
        texts = (_inert(";".join(words)) for words in (row["tags"], hubs))
        numbers = (split.get(column, 0) for column in columns)
        plain = (*map(row.get, _PLAIN), row["unknown_share"])
        writer.writerow([*plain, *texts, *numbers, *_last_columns(row).values()])
    return text.getvalue()


def _last_columns(row: Row) -> dict[str, object]:
    roles = row["roles"].items()
    spots = (f"{s['path']}={s['changes']}x{s['dependants']}" for s in row["hot_spots"])
    return {
        **{f"{role}_{size}": number for role, part in roles for size, number in part.items()},
        **{column: row[column] for column in _ARCHITECTURE},
        "hot_spots": _inert(";".join(spots)),
    }


def _splits(row: Row) -> dict[str, int]:
    return {
        **{f"language:{name}": part["nodes"] for name, part in row["languages"].items()},
        **{f"folder:{name}": part["nodes"] for name, part in row["folders"].items()},
        **{f"relation:{name}": edges for name, edges in row["relations"].items()},
    }


def _inert(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
