"""A call that fits no declaration of what it calls."""

from __future__ import annotations

from graphify.features.diff.breaks.program import Program
from graphify.languages.checks import Checks, Fault, Site
from graphify.model.graph import STRONG


def at_site(program: Program, checks: Checks, site: Site) -> Fault | None:
    if site.arguments is None:
        return None
    faults = []
    for callee in program.meant(site):
        signatures = checks.signatures(program, site, callee)
        if signatures is None:
            return None
        function, declarations, proven = signatures
        reasons = [checks.mismatch(program, site, function, each) for each in declarations]
        if not all(reasons):
            return None
        detail = reasons[0] if len(set(reasons)) == 1 else "has no overload for these arguments"
        faults.append(Fault(function, detail, proven and callee.score >= STRONG))
    return faults[0] if faults else None
