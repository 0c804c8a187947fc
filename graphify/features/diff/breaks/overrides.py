"""A member that is marked as an override, and overrides nothing."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.diff.breaks.program import Program
from graphify.languages.checks import Checks, Fault
from graphify.languages.values import AS_CALLEE, AS_VALUE, Symbol


def at_definition(program: Program, checks: Checks, symbol: Symbol) -> Iterator[Fault]:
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
