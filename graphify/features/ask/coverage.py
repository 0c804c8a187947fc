"""`coverage`: how much of each language was resolved, as lines of text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphify.frameworks.inventory import Inventory, inventory
from graphify.model import ids
from graphify.model.graph import Unresolved
from graphify.project.reader import Reader
from graphify.query.coverage import coverage, unsupported_languages
from graphify.query.graph import Graph
from graphify.query.resolution import Resolution, by_language, commonest_reasons, unknown_references
from graphify.store import GraphStore
from graphify.store.sources import Sources

_ROW = "{:<14}{:>7}{:>12}{:>10}{:>10}{:>9}{:>9}{:>9}"
_OUTCOMES = ("resolved", "external", "unknown")
#: Of each kind of problem, this many files are named in text. JSON names all.
_SHOWN = 20


class Breakdown(NamedTuple):
    languages: list[Resolution]
    #: Extension -> files.
    unsupported: Mapping[str, int]
    #: Programming language -> files.
    unsupported_languages: Mapping[str, int]
    frameworks: Inventory
    #: Each with the path of its file; None unless they were asked for.
    unknown: list[tuple[str, Unresolved]] | None


def measure(reader: Reader, with_unknown: bool) -> Breakdown:
    graph = reader.graph
    return Breakdown(
        by_language(graph.files()),
        coverage(graph).unsupported,
        unsupported_languages(graph, reader.read),
        _frameworks(graph),
        unknown_references(graph) if with_unknown else None,
    )


def lines(found: Breakdown) -> Iterator[str]:
    yield from _table(found.languages)
    yield from _gaps(found.languages, found.unsupported, found.unsupported_languages)
    recognised, without_rules = found.frameworks
    if recognised:
        yield from ("", f"Frameworks: {', '.join(recognised)}")
    if without_rules:
        yield from ("", f"No rules, so their links are missing: {', '.join(without_rules)}")
    yield from _listing(found.unknown or [])


def record(found: Breakdown) -> dict[str, object]:
    answer: dict[str, object] = {
        "languages": {row.language: _record(row) for row in found.languages},
        "unsupported": found.unsupported,
        "unsupported_languages": found.unsupported_languages,
        "frameworks": found.frameworks._asdict(),
    }
    if found.unknown is not None:
        listing = [{"source_file": path, **use._asdict()} for path, use in found.unknown]
        answer["unknown_references"] = listing
    return answer


def _frameworks(graph: Graph) -> Inventory:
    if not isinstance(graph, GraphStore):
        return Inventory([], [])
    packages = [id.removeprefix(ids.EXTERNAL) for id in graph.externals()]
    return inventory(Sources(graph).published, packages)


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
