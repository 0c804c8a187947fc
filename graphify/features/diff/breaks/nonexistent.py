"""A name that should be the project's, and that nothing declares."""

from __future__ import annotations

from graphify.features.diff.breaks.program import Program
from graphify.languages.checks import Checks, Fault, Site
from graphify.model import expressions as ex
from graphify.model.graph import STRONG


def at_site(program: Program, checks: Checks, site: Site) -> Fault | None:
    named = site.named
    while named and named[0] in (ex.INSTANCE, ex.CALLABLE, ex.REFINED):
        named = named[1]
    name = ex.last_name(named)
    if not named or not name or named[0] in (ex.LOCAL, ex.FOREIGN):
        return None
    meant = program.meant(site)
    if named[0] != ex.MEMBER:
        undefined = not meant and checks.is_undefined(program, site, name)
        return Fault(None, "does not exist") if undefined else None
    if any(value.symbol.kind != "external" for value in meant):
        return None
    receivers = program.resolve(site.path, named[1])
    if len(receivers) != 1 or receivers[0].score < STRONG or receivers[0].symbol.outside:
        return None
    holder = receivers[0].symbol
    if name in program.rules(site.path).universal_members or not all(
        program.is_whole(ancestor.symbol.path) for ancestor in program.ancestors(holder)
    ):
        return None
    lacks = checks.lacks_member(program, site, receivers[0], name)
    if lacks and holder.kind == "package":  # It has no node to be named by.
        return Fault(None, "does not exist")
    return Fault(holder, f"has no `{name}`") if lacks else None
