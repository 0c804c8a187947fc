"""`graphify coverage`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.reading import open_reader, say_lines
from graphify.model.errors import GraphifyError
from graphify.model.graph import Unresolved
from graphify.query.coverage import coverage, unsupported_languages
from graphify.query.resolution import Resolution, by_language, commonest_reasons, unknown_references

_ROW = "{:<14}{:>7}{:>12}{:>10}{:>10}{:>9}{:>9}{:>9}"
_OUTCOMES = ("resolved", "external", "unknown")
#: Of each kind of problem, this many files are named in text. JSON names all.
_SHOWN = 20


def command(
    unknown: Annotated[bool, Option("--unknown", "List every unknown reference too.")] = False,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Show how much of each language was resolved, and which files were not read."""
    with open_reader(as_json, graph_file, at) as reader:
        if reader.project is None:
            raise GraphifyError(
                f"{graph_file} does not record what was left unresolved or unread. "
                "Run this in the project, without --graph."
            )
        store = reader.graph
        rows, unsupported = by_language(store.files()), coverage(store).unsupported
        unread = unsupported_languages(store, reader.read)
        uses = unknown_references(store) if unknown else []
    if not as_json:
        say_lines([*_table(rows), *_gaps(rows, unsupported, unread), *_listing(uses)])
        return
    answer = {
        "languages": {row.language: _record(row) for row in rows},
        "unsupported": unsupported,
        "unsupported_languages": unread,
    }
    listing = [{"source_file": path, **use._asdict()} for path, use in uses]
    terminal.say_json({**answer, "unknown_references": listing} if unknown else answer)


def _record(row: Resolution) -> dict[str, object]:
    counts = {outcome: getattr(row, outcome) for outcome in _OUTCOMES}
    return {
        "files": row.files,
        "references": row.references,
        **counts,
        "shares": {outcome: row.share(count) for outcome, count in counts.items()},
        "skipped": row.skipped,
        "partial": row.partial,
    }


def _table(rows: list[Resolution]) -> Iterator[str]:
    if not rows:
        yield "No file is in a language that is read."
        return
    yield _ROW.format("language", "files", "references", *_OUTCOMES, "partial", "skipped")
    for row in rows:
        shares = [row.share(getattr(row, outcome)) for outcome in _OUTCOMES]
        cells = ["-" if share is None else f"{share:.1%}" for share in shares]
        counts = (f"{row.files:,}", f"{row.references:,}")
        yield _ROW.format(row.language, *counts, *cells, len(row.partial), len(row.skipped))


def _gaps(
    rows: list[Resolution], unsupported: Mapping[str, int], languages: Mapping[str, int]
) -> Iterator[str]:
    for title, problems in (
        ("Partly parsed", sorted(item for row in rows for item in row.partial.items())),
        ("Skipped", sorted(item for row in rows for item in row.skipped.items())),
    ):
        if problems:
            yield from ("", f"{title}:")
            yield from (f"- {path} ({reason})" for path, reason in problems[:_SHOWN])
        if len(problems) > _SHOWN:
            yield f"- and {len(problems) - _SHOWN:,} more; --json lists all"
    if unsupported:
        kinds = (f"{ending or 'no extension'} ({count:,})" for ending, count in unsupported.items())
        yield from ("", f"Unsupported: {', '.join(kinds)}")
    if languages:
        named = ", ".join(f"{name} ({count:,})" for name, count in languages.items())
        yield f"Programming languages among them: {named}"


def _listing(uses: list[tuple[str, Unresolved]]) -> Iterator[str]:
    if uses:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in commonest_reasons(uses))
        yield from ("", f"Unknown references ({reasons}):")
    for path, use in uses:
        for line in use.lines:
            yield f"- {use.name or '(unnamed)'} [{use.relation}] {path}:L{line} ({use.reason})"
