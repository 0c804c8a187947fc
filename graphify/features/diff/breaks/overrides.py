"""A member that is marked as an override, and overrides nothing."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.breaks.program import Program
from graphify.languages.checks import Checks, Fault
from graphify.languages.values import AS_CALLEE, AS_VALUE, Symbol
from graphify.model import kinds


def at_definition(program: Program, checks: Checks, symbol: Symbol) -> Iterator[Fault]:
    yield from _overriding_nothing(program, checks, symbol)
    # A C++ method that is defined outside its class is marked only on its prototype, with no node.
    for member in program.members(symbol) if symbol.kind in kinds.CLASSES else ():
        for fault in () if member.id else _overriding_nothing(program, checks, member):
            yield Fault(symbol, f"declares `{member.name}`, which {fault.detail}", fault.proven)


def _overriding_nothing(program: Program, checks: Checks, symbol: Symbol) -> Iterator[Fault]:
    marked = [each for each in symbol.declarations if "override" in each.flags]
    owner = program.owner(symbol) if marked and checks.checks_overrides else None
    if owner is None or symbol.name in program.rules(symbol.path).universal_members:
        return
    inherited = [
        declaration
        for want in (AS_CALLEE, AS_VALUE)
        for other in program.namesakes(owner, symbol.name, want)
        if (other.path, other.key) != (symbol.path, symbol.key)
        for declaration in other.declarations
    ]
    if not all(any(checks.overrides(own, other) for other in inherited) for own in marked):
        whole = all(program.is_whole(each.symbol.path) for each in program.ancestors(owner))
        proven = whole and not checks.may_have_unseen(program, owner, symbol.name)
        yield Fault(symbol, "overrides nothing", proven)
