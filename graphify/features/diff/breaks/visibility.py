"""A use of something that is private, or otherwise hidden from its user."""

from __future__ import annotations

from graphify.features.diff.breaks.program import Program
from graphify.languages.checks import Checks, Fault, Site
from graphify.model import kinds
from graphify.model.graph import STRONG


def at_site(program: Program, checks: Checks, site: Site) -> Fault | None:
    meant = program.meant(site)
    if len(meant) != 1:
        return None
    makes = site.is_call and meant[0].symbol.kind in kinds.CLASSES
    for used in (*meant, *(program.constructor(meant[0]) if makes else ())):
        hidden = not used.symbol.outside and any(d.visibility for d in used.symbol.declarations)
        if hidden and (fault := checks.denied(program, site, used)):
            return fault._replace(proven=fault.proven and used.score >= STRONG)
    return None
