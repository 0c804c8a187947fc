"""Runs the rules on both sides, and keeps the faults that the change brought in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graphify.features.diff.breaks import abstract, arguments, nonexistent, overrides, visibility
from graphify.features.diff.breaks.findings import (
    ABSTRACT,
    ARGUMENTS,
    DEFINES,
    NONEXISTENT,
    OVERRIDE,
    PRIVATE,
    Finding,
)
from graphify.features.diff.breaks.program import Program
from graphify.features.diff.breaks.suspects import Suspects
from graphify.features.diff.sides import Sides
from graphify.languages.checks import Checks, Fault, Site
from graphify.link.memo import TooComplex
from graphify.model import expressions as ex
from graphify.model.graph import MISSING, Node

_AT_SITES = {
    NONEXISTENT: nonexistent.at_site,
    PRIVATE: visibility.at_site,
    ARGUMENTS: arguments.at_site,
    ABSTRACT: abstract.at_site,
}
_AT_DEFINITIONS = {ABSTRACT: abstract.at_definition, OVERRIDE: overrides.at_definition}


def new_faults(sides: Sides, base: Program, head: Program) -> Iterator[Finding]:
    suspects = Suspects(sides, base, head)
    for path in suspects.paths:
        if not head.checks(path) or not head.is_whole(path):
            continue
        sites = suspects.sites(path, head.sites(path))
        if found := [*_faults(head, path, sites, suspects.definitions(path))]:
            yield from _not_in_base(sides, base, path, found)


def _faults(
    program: Program, path: str, sites: Iterable[Site], definitions: Iterable[Node]
) -> Iterator[Finding]:
    checks = program.checks(path)
    if checks is None:
        return
    for site in sites:
        for cause, fault in _bounded(program, _at_site(program, checks, site))[:1]:
            use = Finding(path, site.lines, site.source, "", _name(site), site.relation, cause)
            yield _completed(use, fault)
    for node in definitions:
        for cause, fault in _bounded(program, _at_definition(program, checks, node)):
            use = Finding(path, (node.line,), node.id, "", node.name, DEFINES, cause)
            yield _completed(use, fault)


def _at_site(program: Program, checks: Checks, site: Site) -> Iterator[tuple[str, Fault]]:
    for cause, rule in _AT_SITES.items():
        if fault := rule(program, checks, site):
            yield cause, fault
    yield from checks.further_faults(program, site)


def _at_definition(program: Program, checks: Checks, node: Node) -> Iterator[tuple[str, Fault]]:
    if symbol := program.find(node.id):
        for cause, rule in _AT_DEFINITIONS.items():
            yield from ((cause, fault) for fault in rule(program, checks, symbol))


def _bounded(program: Program, faults: Iterable[tuple[str, Fault]]) -> list[tuple[str, Fault]]:
    """The bound on linking holds for each check anew, and one that passes it proves nothing."""
    try:
        return list(faults)
    except TooComplex:
        return []
    finally:
        program.take_reads()


def _completed(use: Finding, fault: Fault) -> Finding:
    symbol = fault.target
    target = "" if symbol is None else symbol.path if symbol.kind == "file" else symbol.id
    doubt = "" if fault.proven else "code that cannot be seen may make up for it"
    return use._replace(target=target, detail=fault.detail, doubt=doubt)


def _not_in_base(sides: Sides, base: Program, path: str, found: list[Finding]) -> Iterator[Finding]:
    """What cannot be proved is worth a look only if the same use was sound before."""
    old = sides.base.file(sides.then(path))
    names = {each.name for each in found}
    sites = [s for s in base.sites(old.path) if _name(s) in names] if old.nodes else []
    nodes = [node for node in old.nodes if node.name in names]
    existed = {(sides.now(site.source), _name(site)) for site in sites}
    existed |= {(sides.now(node.id), node.name) for node in nodes}
    known = {*map(_kind, _faults(base, old.path, sites, nodes))}
    for each in found:
        if _kind(each) in known or (each.doubt and (each.source, each.name) not in existed):
            continue
        if each.cause != NONEXISTENT or not _was_out_of_sight(base, each.name):
            yield each


def _kind(finding: Finding) -> tuple[str, ...]:
    """A fault is the same one wherever in its file it moves, and wherever its target does."""
    lacking = finding.target.rpartition(".")[2] if finding.cause == ABSTRACT else ""
    return finding.cause, finding.name, finding.detail, lacking


def _was_out_of_sight(base: Program, name: str) -> bool:
    """A name that working code used, and that was not found, is declared where we cannot see."""
    return any(use.reason in MISSING for _, use in base.graph.unresolved(name))


def _name(site: Site) -> str:
    return ex.last_name(site.named)
