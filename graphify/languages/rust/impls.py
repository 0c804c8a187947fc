"""Whether an `impl` agrees with its trait, and whether attributes may change an item."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.checks import Fault, Program, Site
from graphify.languages.rust import tags
from graphify.languages.rust.names import INERT_ATTRIBUTES, INERT_DERIVES
from graphify.languages.values import AS_TYPE, Symbol, Values
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

_ATTRIBUTE = re.compile(r"#\[(?:\w+::)*(\w+)(?:\(([^\]]*))?")


def faults(program: Program, site: Site) -> Iterator[tuple[str, Fault]]:
    """Yield what is wrong with the `impl` blocks that an `implements` site stands for."""
    _, trait_name, subject, _ = site.target or (None,) * 4
    for key, name, implemented in program.notes(site.path, "impls"):
        if implemented == trait_name and name in (ex.last_name(subject), tags.BLANKET):
            traits = trait_of(program, site.path, key)
            if len(traits) == 1 and traits[0].symbol.kind == "trait" and traits[0].symbol.id:
                impl = program.declared(site.path, key, AS_TYPE)[0].symbol
                yield from _compare(program, impl, name, traits[0].symbol)


def trait_of(program: Program, path: str, key: str) -> Values:
    """The trait of the `impl` with this key, if it is one."""
    for impl in program.declared(path, key, AS_TYPE) if key else ():
        if impl.symbol.kind == "extension":
            for _, trait in impl.symbol.declarations[0].bases:
                return program.resolve(path, trait)
    return ()


def is_plain(symbol: Symbol, *, derives: bool = True) -> bool:
    """Whether an item is what it says. A derive may add functions, but never changes the item."""
    for attribute in _attributes(symbol):
        name = _name(attribute)
        if name == "derive" and attribute and attribute[0] == ex.CALL:
            if derives and not {*map(_name, attribute[2])} <= INERT_DERIVES:
                return False
        elif name not in INERT_ATTRIBUTES:
            return False
    return True


def is_conditional(symbol: Symbol) -> bool:
    return "cfg" in map(_name, _attributes(symbol))


def has_generating_attribute(text: str) -> bool:
    return any(
        not {*re.findall(r"(\w+)\s*(?:[,)]|$)", listed)} <= INERT_DERIVES
        if name == "derive"
        else name not in INERT_ATTRIBUTES
        for name, listed in _ATTRIBUTE.findall(text)
    )


def _compare(
    program: Program, impl: Symbol, name: str, trait: Symbol
) -> Iterator[tuple[str, Fault]]:
    offered = {each.name: each for each in program.members(impl) if each.name[0] != "@"}
    wanted = {each.name: each for each in program.members(trait)}
    proven = is_plain(impl) and is_plain(trait) and program.is_whole(trait.path)
    for member, declared in wanted.items():
        own = offered.get(member)
        if own is None and declared.flagged("abstract") and not is_conditional(declared):
            is_whole = not impl.flagged(tags.HAS_MACROS)
            target = declared if declared.id else trait
            detail = "does not implement" if declared.id else f"implements without `{member}`"
            yield "abstract", Fault(target, f"`{name}` {detail}", proven and is_whole)
        elif own is not None and _counts(own).isdisjoint(_counts(declared)):
            yield "override", Fault(declared, f"`{name}` implements with other parameters", proven)
    for member in sorted(offered.keys() - wanted.keys()):
        is_whole = not trait.flagged(tags.HAS_MACROS)
        yield "override", Fault(trait, f"has no `{member}`", proven and is_whole)


def _counts(function: Symbol) -> set[int]:
    return {len(declaration.parameters) for declaration in function.declarations}


def _attributes(symbol: Symbol) -> list[Expr]:
    return [each for declaration in symbol.declarations for each in declaration.decorators]


def _name(attribute: Expr) -> str:
    return ex.last_name(attribute[1] if attribute and attribute[0] == ex.CALL else attribute)
