"""Proposed changes: how risky each is, and which get in each other's way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graphify.features.diff.comparison import Diff
from graphify.model.graph import OWNERSHIP

#: In the order of a ranking. What could not be analysed is not taken for harmless.
RISKS = HIGH, UNKNOWN, MEDIUM, LOW = "high", "unknown", "medium", "low"
_MANY_DEPENDANTS = 10


class Proposal(NamedTuple):
    """A pull request, or a local branch, which has the number 0."""

    number: int
    title: str
    branch: str
    base: str
    #: Commit ids. That of the base is "" where it is not known.
    head_id: str
    base_id: str = ""
    author: str = ""
    url: str = ""
    draft: bool = False
    #: `passing`, `failing`, `pending`, `unknown`, or "" if there are none.
    checks: str = ""
    #: `approved`, `changes requested`, `review required` or "".
    review: str = ""
    files: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"#{self.number}" if self.number else self.branch


class Overlap(NamedTuple):
    other: str
    #: What one removes, moves or gives a new signature, and the other starts to use. Git merges
    #: such a pair without a conflict, and the result may not run.
    undermined: list[str]
    #: What both edit.
    symbols: list[str]
    files: list[str]


class Entry(NamedTuple):
    proposal: Proposal
    diff: Diff | None = None
    #: Why there is no diff, if one was wanted.
    problem: str = ""
    overlaps: Sequence[Overlap] = ()


class Queue(NamedTuple):
    entries: list[Entry]
    #: Whether these are local branches.
    local: bool
    analysed: bool
    #: Sentences for the user.
    notes: list[str]


def dependants(diff: Diff) -> int:
    return sum(each.node.id not in diff.test_code for each in diff.impact.affected)


def risk(diff: Diff | None) -> str:
    if diff is None:
        return UNKNOWN
    if diff.broken or diff.new_cycles or diff.forbidden:
        return HIGH
    users = dependants(diff)
    signature = any(pair.edit == "signature" for pair in diff.changed)
    if diff.to_check or diff.impact.untested or users >= _MANY_DEPENDANTS or (signature and users):
        return MEDIUM
    return LOW


def ranked(entries: Sequence[Entry]) -> list[Entry]:
    """Add the overlaps, and sort: by risk, then by overlap, then by reach."""
    prints = [(entry, _footprint(entry)) for entry in entries]
    found = []
    for entry, mine in prints:
        pairs = (
            _overlap(other.proposal.name, mine, theirs)
            for other, theirs in prints
            if other is not entry
        )
        found.append(entry._replace(overlaps=[pair for pair in pairs if any(pair[1:])]))
    return sorted(found, key=_order)


class _Footprint(NamedTuple):
    """Ids are those of the base, which is what two proposals have in common."""

    edited: set[str]
    withdrawn: set[str]
    newly_used: set[str]
    files: set[str]


def _footprint(entry: Entry) -> _Footprint:
    diff, files = entry.diff, set(entry.proposal.files)
    if diff is None:
        return _Footprint(set(), set(), set(), files)
    gone = [*diff.removed, *(pair.old for pair in diff.moved)]
    touched = (*gone, *diff.added, *(pair.old for pair in diff.changed))
    return _Footprint(
        {node.id for node in touched if node.kind != "file"},
        {node.id for node in gone} | {p.old.id for p in diff.changed if p.edit == "signature"},
        {use.edge.target for use in diff.added_edges if use.edge.relation not in OWNERSHIP},
        files | {*diff.files, *diff.unread} | {node.id for node in gone if node.kind == "file"},
    )


def _overlap(name: str, one: _Footprint, other: _Footprint) -> Overlap:
    # A branch that is built on another makes the same change, and so knows of it.
    undermined = (one.withdrawn - other.withdrawn) & other.newly_used
    undermined |= (other.withdrawn - one.withdrawn) & one.newly_used
    shared = undermined, one.edited & other.edited, one.files & other.files
    return Overlap(name, *map(sorted, shared))


def _order(entry: Entry) -> tuple[object, ...]:
    return (
        RISKS.index(risk(entry.diff)),
        -sum(bool(each.undermined) for each in entry.overlaps),
        -sum(bool(each.symbols) for each in entry.overlaps),
        -len(entry.overlaps),
        -dependants(entry.diff) if entry.diff else 0,
        entry.proposal.number,
        entry.proposal.branch,
    )
