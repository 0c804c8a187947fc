"""Pull requests and branches, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from graphify.features.diff.prs.triage import Entry, Overlap, Proposal, Queue, dependants, risk
from graphify.features.diff.views import records, text, verdict
from graphify.model.text import count
from graphify.pages.markup import printable

_NAMED = 3
_OVERLAPS = 5


def lines(queue: Queue) -> Iterator[str]:
    yield from map(printable, queue.notes)
    what = "Unmerged local branches" if queue.local else "Open pull requests"
    if not queue.entries:
        yield f"{what}: none."
        return
    yield f"{what} ({len(queue.entries)}){', the riskiest first' if queue.analysed else ''}:"
    for entry in queue.entries:
        yield from ("", *_heading(entry.proposal))
        if queue.analysed:
            yield from (f"  {printable(line)}" for line in _assessment(entry))


def impact(entry: Entry) -> Iterator[str]:
    yield from _heading(entry.proposal)
    if entry.diff:
        yield from (f"  Risk: {risk(entry.diff)}.", "", *text.lines(entry.diff))
    else:
        yield from (f"  {printable(line)}" for line in _assessment(entry))
        yield from ("", "Files:", *(f"  {printable(path)}" for path in entry.proposal.files))


def queue_record(queue: Queue) -> dict[str, Any]:
    return {
        "source": "branches" if queue.local else "pull_requests",
        "entries": [_record(entry, queue.analysed) for entry in queue.entries],
        "notes": queue.notes,
    }


def impact_record(entry: Entry) -> dict[str, Any]:
    fields = {key: value for key, value in _record(entry, True).items() if key != "overlaps"}
    return fields | {"diff": entry.diff and records.record(entry.diff)}


def _record(entry: Entry, analysed: bool) -> dict[str, Any]:
    proposal, diff = entry.proposal, entry.diff
    optional = ("number", "author", "url", "checks", "review")
    fields = {name: getattr(proposal, name) for name in ("title", "branch", "base", "draft")}
    fields |= {name: getattr(proposal, name) or None for name in optional}
    if not analysed:
        return fields
    return fields | {
        "risk": risk(diff),
        "not_analysed": entry.problem or None,
        "dependants": diff and dependants(diff),
        "problems": diff and [*verdict.problems(diff)],
        "overlaps": [overlap._asdict() for overlap in entry.overlaps],
    }


def _heading(proposal: Proposal) -> Iterator[str]:
    facts = (
        f"{proposal.branch} -> {proposal.base}",
        proposal.author and f"by {proposal.author}",
        "draft" if proposal.draft else "",
        proposal.checks and f"checks {proposal.checks}",
        proposal.review,
    )
    yield printable(f"{proposal.name}: {proposal.title}")
    yield printable(f"  {', '.join(filter(None, facts))}")


def _assessment(entry: Entry) -> Iterator[str]:
    if (diff := entry.diff) is None:
        yield f"Risk: {risk(None)}. Not analysed: {entry.problem}"
    else:
        problems = verdict.verdict(diff) if verdict.problems(diff) or diff.to_check else ""
        unread = f"Not analysed: {count(len(diff.unread), 'file')}." if diff.unread else ""
        parts = f"Risk: {risk(diff)}.", problems, verdict.summary(diff, printable), unread
        yield " ".join(filter(None, parts))
    closest = sorted(entry.overlaps, key=lambda each: (not each.undermined, not each.symbols))
    yield from map(_overlap, closest[:_OVERLAPS])
    if rest := closest[_OVERLAPS:]:
        yield f"Also overlaps {', '.join(each.other for each in rest)}."


def _overlap(overlap: Overlap) -> str:
    parts = []
    if overlap.undermined:
        parts.append(f"one starts to use {_some(overlap.undermined)}, which the other alters")
    if shared := overlap.symbols or overlap.files:
        parts.append(f"both edit {_some(shared)}")
    return f"Overlaps {overlap.other}: {'; '.join(parts)}."


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
