"""The messages that say what a build did, what the graph lacks, and the hooks' state."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.model.facts import MALFORMED_RULES
from graphify.model.inputs import PENDING
from graphify.model.text import count, one_line
from graphify.project import layout

if TYPE_CHECKING:
    from graphify.features.documents.preparation import Converted
    from graphify.features.hooks.installation import HookStatus
    from graphify.features.update.update import Outcome
    from graphify.store.graph import Counts

_NAMED_FILES = 3
_NAMED_EXTENSIONS = 6


def outcome_lines(outcome: Outcome) -> Iterator[str]:
    update = outcome.update
    skipped = sum(status == "skipped" for status, _ in update.problems.values())
    failures = outcome.converted.failures
    # A file that has no text yet needs no parsing, and has nothing to reuse either.
    textless = (failures.keys() & update.problems.keys()).difference(update.parsed)
    reused = update.reused - len(textless)
    yield (
        f"Parsed {count(len(update.parsed), 'file')}, reused {reused:,}, "
        f"skipped {skipped:,}; linked {len(update.relinked):,}."
    )
    problems = {path: why for path, why in update.problems.items() if path not in failures}
    yield from (f"  {line}" for line in gap_lines(problems, update.unsupported))
    yield from _converted_lines(outcome.converted, bool(outcome.track))
    kind = "Tracked" if outcome.track else "Local"
    yield f"{kind} graph of the {outcome.source}: {size(outcome.counts)}."
    place = f"{shown(outcome.out)}/"
    written = count(len(outcome.written), "file")
    yield f"Updated {written} in {place}" if outcome.written else f"No change in {place}"
    if outcome.communities:
        yield communities_line(outcome.communities, outcome.out)
    if outcome.counts.files and layout.VIEWER in outcome.written:
        yield f"To explore the graph, open {shown(outcome.out / layout.VIEWER)}"
    if not outcome.counts.files and outcome.source == "staged tree":
        yield "A tracked graph holds only what git does: `git add` your sources."
    elif not outcome.counts.files:
        yield "No source file was found. Check the path, the ignore files and --exclude."
    if outcome.pending:
        yield f"Pending for the semantic pass: {pending_line(outcome.pending)}"
    yield from outcome.notes


def _converted_lines(converted: Converted, tracked: bool) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for path, reason in converted.failures.items():
        by_reason.setdefault(reason, []).append(one_line(path))
    for reason, paths in sorted(by_reason.items()):
        cause, _, mend = reason.partition(": ")
        yield f"  Text pending ({cause}): {first(paths, _NAMED_FILES)}"
        yield f"    To mend: {mend}"
    if converted.extracted:
        verb = "Extracted and staged" if tracked else "Extracted"
        yield f"{verb} the text of {count(converted.extracted, 'file')}."
    if converted.restored:
        yield f"Took up {count(converted.restored, 'stored input')} from earlier runs."
    if converted.set_aside:
        yield f"Set aside {count(converted.set_aside, 'stored input')} whose source is gone."


def pending_line(paths: Sequence[str]) -> str:
    names = first([*map(one_line, paths)], _NAMED_FILES)
    return f"{names}; see `graphify semantic pending`"


def communities_line(number: int, out: Path) -> str:
    return f"{communities(number)}, described in {shown(out / layout.REPORT)}"


def communities(number: int) -> str:
    return count(number, "community", "communities")


def size(counts: Counts) -> str:
    nodes, edges = count(counts.nodes + counts.packages, "node"), count(counts.edges, "edge")
    return f"{nodes} and {edges} from {count(counts.files, 'file')}"


def gap_lines(
    problems: Mapping[str, tuple[str, str]], unsupported: Mapping[str, int]
) -> Iterator[str]:
    """Say which files the graph lacks in whole or in part, one line for each cause."""
    by_cause: dict[tuple[str, str], list[str]] = {}
    for path, (status, reason) in problems.items():
        cause, _, detail = reason.partition(": ")
        if cause == MALFORMED_RULES:
            yield one_line(f"Error in {path}, whose rules do not apply: {detail}")
        else:
            by_cause.setdefault((status, cause), []).append(one_line(path))
    for (status, cause), paths in sorted(by_cause.items()):
        verb = "Partly read" if status == "partial" else "Skipped"
        yield f"{verb} ({cause}): {first(paths, _NAMED_FILES)}"
        if PENDING.startswith(f"{cause}: "):
            yield f"  {PENDING.partition(': ')[2]}"
    if unsupported:
        commonest = sorted(unsupported.items(), key=lambda item: (-item[1], item[0]))
        kinds = [f"{one_line(name) or 'no extension'} ({number:,})" for name, number in commonest]
        yield f"Other files, which have no nodes: {first(kinds, _NAMED_EXTENSIONS)}"


def hooks_line(hooks: HookStatus) -> str:
    if hooks.complete:
        return f"installed in {shown(hooks.folder)}/, with the merge driver"
    state = "incomplete" if hooks.registered else "not installed"
    return f"{state}; run `graphify hook install`"


def shown(path: Path) -> str:
    """Return the relative or the absolute path, whichever is shorter."""
    try:
        relative = os.path.relpath(path)
    except ValueError:  # Another drive.
        relative = str(path)
    return one_line(min(relative, str(path), key=len))


def first(items: Sequence[str], limit: int) -> str:
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more
