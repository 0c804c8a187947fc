"""The checkpoints for programs and spreadsheets."""

from __future__ import annotations

import csv
import io

import orjson

from graphify.features.history.views.series import Row

_PLAIN = ("date", "commit", "files", "nodes", "edges", "packages", "cycles", "files_in_cycles")


def as_json(rows: list[Row]) -> bytes:
    return orjson.dumps(rows, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def as_csv(rows: list[Row]) -> str:
    """One row for each checkpoint. Languages and folders count nodes, and relations edges."""
    splits = [_splits(row) for row in rows]
    columns = sorted({column for split in splits for column in split})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_PLAIN, "unknown_share", "tags", "hubs", *columns])
    for row, split in zip(rows, splits, strict=True):
        hubs = [f"{hub['id']}={hub['degree']}" for hub in row["hubs"]]
        texts = (_inert(";".join(words)) for words in (row["tags"], hubs))
        numbers = (split.get(column, 0) for column in columns)
        writer.writerow([*map(row.get, _PLAIN), row["unknown_share"], *texts, *numbers])
    return text.getvalue()


def _splits(row: Row) -> dict[str, int]:
    return {
        **{f"language:{name}": part["nodes"] for name, part in row["languages"].items()},
        **{f"folder:{name}": part["nodes"] for name, part in row["folders"].items()},
        **{f"relation:{name}": edges for name, edges in row["relations"].items()},
    }


def _inert(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
