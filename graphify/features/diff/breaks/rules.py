"""Runs every rule, and keeps one finding for each use."""

from __future__ import annotations

from graphify.features.diff.breaks.faults import new_faults
from graphify.features.diff.breaks.findings import Finding, Findings
from graphify.features.diff.breaks.program import Program, Version
from graphify.features.diff.breaks.routes import unanswered
from graphify.features.diff.breaks.spellings import still_spelled
from graphify.features.diff.breaks.tables import unmapped
from graphify.features.diff.breaks.vanished import vanished
from graphify.features.diff.sides import Sides


def findings(sides: Sides, before: Version, after: Version) -> Findings:
    base, head = Program(before), Program(after)
    found: dict[Finding, set[int]] = {}
    taken: set[tuple[str, str, int]] = set()
    for rule in (
        vanished(sides, base, head),
        unanswered(sides),
        unmapped(sides),
        new_faults(sides, base, head),
        still_spelled(sides, base, head, after),
    ):
        fresh = [(f, n) for f in rule for n in f.lines if (f.path, f.name, n) not in taken]
        for finding, line in fresh:
            found.setdefault(finding._replace(lines=()), set()).add(line)
            taken.add((finding.path, finding.name, line))
    merged = sorted(each._replace(lines=tuple(sorted(lines))) for each, lines in found.items())
    return Findings([f for f in merged if not f.doubt], [f for f in merged if f.doubt])
