"""Places that still spell a removed or reshaped name, and that the graph could not bind."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.features.diff.breaks.findings import ARGUMENTS, MOVED, REMOVED, Finding
from graphify.features.diff.breaks.program import Program, Version
from graphify.features.diff.sides import Sides
from graphify.languages.checks import Site
from graphify.languages.registry import LANGUAGES
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.graph import DYNAMIC, UNKNOWN_RECEIVER, FileGraph, Node
from graphify.model.roles import is_test
from graphify.query.flow.graph import FlowGraph
from graphify.query.matching import owner_id
from graphify.query.mentions import (
    holder,
    is_comment,
    is_compound,
    is_in_string,
    may_hold_code,
    meanings,
)

_NAMED_IN_TEXT = kinds.CLASSES | kinds.ROUTINES | kinds.VARIABLES
_LOGS = re.compile(
    r"(?i)(?:^|/)(?:change(?:log|s)|history|news|release)|\.(?:lock|log|map|snap|patch)$"
)


class _Name(NamedTuple):
    node: Node
    #: What code that means this very symbol also spells; "" if its own name is enough.
    context: str


def still_spelled(
    sides: Sides, base: Program, head: Program, version: Version
) -> Iterator[Finding]:
    names: dict[str, list[_Name]] = {}
    before = FlowGraph(sides.base.graph)
    for node in sides.base.nodes.values():
        if _was_withdrawn(sides, node):
            names.setdefault(node.name, []).append(_Name(node, _context(sides, node)))
    for path in sorted(version.search(names)) if names else ():
        info = head.graph.file(path)
        if info is None or not may_hold_code(path) or _LOGS.search(path):
            continue
        language = LANGUAGES.get(info.language)
        if not language or not language.is_prose or language.host:
            is_code = bool(language and language.grammar and not language.host)
            yield from _in_file(sides, before, head, path, names, is_code and head.is_whole(path))
    yield from _unbound_calls(sides, base, head)


def _was_withdrawn(sides: Sides, node: Node) -> bool:
    """Whether a name that other code could use no longer leads to its symbol."""
    if node.kind not in _NAMED_IN_TEXT or node.kind == "constructor" or node.is_prose:
        return False
    owner = sides.base.node(owner_id(node))
    if not sides.is_gone(node.id) or is_test(ids.split_id(node.id)[0]):
        return False
    if owner.kind == "file":
        return True
    if owner.kind in kinds.ROUTINES or sides.is_gone(owner.id):
        return False
    inherited = node.id in sides.moves and sides.head.node(sides.now(node.id)).name == node.name
    return not inherited


def _context(sides: Sides, node: Node) -> str:
    graph = sides.head.graph
    namesakes = (*graph.nodes_named(node.name), *graph.fields_named(node.name))
    if is_compound(node.name) and all(other.name != node.name for other in namesakes):
        return ""
    return sides.base.node(owner_id(node)).name.partition(".")[0]


def _in_file(
    sides: Sides,
    before: FlowGraph,
    head: Program,
    path: str,
    names: dict[str, list[_Name]],
    is_code: bool,
) -> Iterator[Finding]:
    text, file = head.text(path), sides.head.file(path)
    for name in (name for name in names if name in text):
        word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        rows = {n: row for n, row in enumerate(text.split("\n"), 1) if word.search(row)}
        bound, unbound = _lines_of(file, name)
        for node, context in names[name]:
            is_member = sides.base.node(owner_id(node)).kind != "file"
            related = not context or context in text
            doubts: dict[str, list[int]] = {}
            for number, row in rows.items():
                if number in bound or is_comment(row):
                    continue
                if number in unbound:
                    meant = is_member and (related or path in _flowed_to(before, node))
                    doubt = "its receiver's type is not known" if meant else ""
                elif context and not _is_qualified(row, name, context):
                    doubt = ""
                elif is_code:
                    doubt = "it is in a string" if is_in_string(row, name) else ""
                else:
                    doubt = "the file is not read as code"
                if doubt:
                    doubts.setdefault(doubt, []).append(number)
            moved_to = sides.moves.get(node.id, "")
            for doubt, lines in doubts.items():
                use = (path, tuple(lines), holder(file, lines[0]), node.id, name, "mentions")
                yield Finding(*use, MOVED if moved_to else REMOVED, moved_to, doubt=doubt)


def _flowed_to(graph: FlowGraph, method: Node) -> set[str]:
    return {path for path, edge in graph.calls_of(method.name) if edge.target == method.id}


def _lines_of(file: FileGraph, name: str) -> tuple[set[int], set[int]]:
    """Return the lines on which a name means something known, and those where it is not bound."""
    meant, doubts = meanings(file, name), {UNKNOWN_RECEIVER, DYNAMIC}
    return {n for n in meant if meant[n] - doubts}, {n for n in meant if meant[n] & doubts}


def _is_qualified(row: str, name: str, context: str) -> bool:
    """`order.total`, `Order::total` and `orders#total` all name the `total` of an `Order`."""
    owner = "_?".join(map(re.escape, re.findall("[A-Z]?[^A-Z_]+|[A-Z]", context)))
    return bool(re.search(rf"(?i:{owner})s?\W{{1,12}}{re.escape(name)}\b", row))


def _unbound_calls(sides: Sides, base: Program, head: Program) -> Iterator[Finding]:
    """Yield the calls on unknown receivers that fitted a method before, and would not now."""
    for node in sides.head.nodes.values():
        old = sides.base.nodes.get(node.id)
        if node.kind != "method" or old is None or old.signature == node.signature:
            continue
        context = _context_of_method(sides, node)
        uses = head.graph.unresolved(node.name)
        unbound = {(p, n) for p, u in uses if u.reason == UNKNOWN_RECEIVER for n in u.lines}
        for path in sorted({path for path, _ in unbound}):
            for site in head.sites(path) if not context or context in head.text(path) else ():
                if ex.last_name(site.named) == node.name and (path, site.lines[0]) in unbound:
                    detail = _mismatch(head, site, node.id)
                    if detail and not _mismatch(base, site, node.id):
                        use = (path, site.lines, site.source, node.id, node.name, site.relation)
                        doubt = "its receiver's type is not known"
                        yield Finding(*use, ARGUMENTS, "", detail, doubt)


def _context_of_method(sides: Sides, method: Node) -> str:
    alone = len(sides.head.graph.nodes_named(method.name)) == 1
    return "" if alone and is_compound(method.name) else sides.head.node(owner_id(method)).name


def _mismatch(program: Program, site: Site, method: str) -> str:
    symbol = program.find(method)
    checks = program.checks(ids.split_id(method)[0])
    if (
        not symbol
        or not checks
        or site.arguments is None
        or program.checks(site.path) is not checks
    ):
        return ""
    reasons = [checks.mismatch(program, site, symbol, each) for each in symbol.declarations]
    return reasons[0] if all(reasons) else ""
