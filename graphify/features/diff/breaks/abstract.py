"""A type that does not implement an abstract or interface method."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.breaks.program import Program
from graphify.languages.checks import Checks, Fault, Site
from graphify.languages.values import AS_CALLEE, AS_VALUE, STATIC, Symbol
from graphify.model import kinds
from graphify.model.facts import Declaration


def at_site(program: Program, checks: Checks, site: Site) -> Fault | None:
    if not site.is_call or not checks.abstract_when_instantiated:
        return None
    meant = program.meant(site)
    if len(meant) != 1 or meant[0].mode != STATIC or meant[0].symbol.outside:
        return None
    return next(_unimplemented(program, checks, meant[0].symbol), None)


def at_definition(program: Program, checks: Checks, symbol: Symbol) -> Iterator[Fault]:
    for fault in _unimplemented(program, checks, symbol):
        if not checks.abstract_when_instantiated:
            yield fault
        elif fault.target not in program.members(symbol) and not program.subtypes(symbol):
            # It may be meant as a base, or be made by a framework.
            yield fault._replace(proven=False)


def _unimplemented(program: Program, checks: Checks, type: Symbol) -> Iterator[Fault]:
    if type.kind not in kinds.CONTAINERS or not checks.is_concrete(program, type):
        return
    ancestors = [ancestor.symbol for ancestor in program.ancestors(type)]
    own = [each for each in ancestors if each.declarations and not each.outside]
    proven = not checks.may_inherit_code(program, type) and not checks.is_open(program, type)
    proven &= all(program.is_whole(each.path) for each in own)
    for ancestor in own:
        for member in program.members(ancestor):
            if member.name in program.rules(type.path).universal_members:
                continue
            abstract = (d for d in member.declarations if checks.is_abstract(ancestor, d))
            if not all(_is_implemented(program, checks, type, member, d) for d in abstract):
                yield Fault(member, f"`{type.name}` does not implement", proven)


def _is_implemented(
    program: Program, checks: Checks, type: Symbol, member: Symbol, abstract: Declaration
) -> bool:
    for want in (AS_CALLEE, AS_VALUE):
        for found in program.namesakes(type, member.name, want):
            owner = program.owner(found) or type
            for each in found.declarations:
                if not checks.is_abstract(owner, each) and checks.overrides(each, abstract):
                    return True
    return False
