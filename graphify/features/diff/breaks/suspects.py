"""Which uses and definitions a change can have broken, so that no others need checking."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graphify.features.diff.breaks.program import Program
from graphify.features.diff.sides import Sides
from graphify.languages.checks import Site
from graphify.model import ids, kinds
from graphify.model.facts import Declaration
from graphify.model.graph import OWNERSHIP, Node
from graphify.query.dispatch import relatives
from graphify.query.matching import owner_id


class Suspects:
    def __init__(self, sides: Sides, base: Program, head: Program) -> None:
        self._sides = sides
        reshaped = {id for path in sides.edited for id in _reshaped(sides, base, head, path)}
        implicated = [
            each for path in sides.edited for each in _implicated(sides, base, head, path)
        ]
        reshaped.update(id for id, _ in implicated)
        #: The nodes in which a value may now be used as an interface that it does not fit.
        self._handlers = _handlers(sides, head, {id for id, structural in implicated if structural})
        types = {id for id in reshaped if sides.head.node(id).kind in kinds.CONTAINERS}
        #: The types whose members may differ, inherited ones included.
        self._types = types | relatives(head.graph, types, upwards=False)
        #: Path -> the lines that use something reshaped.
        self._lines: dict[str, set[int]] = {}
        for path, edge in head.graph.incoming(reshaped | self._types):
            if edge.relation not in OWNERSHIP:
                self._lines.setdefault(path, set()).update(edge.lines)
        homes = {ids.split_id(id)[0] for id in self._types | self._handlers}
        self.paths = sorted({*sides.head.files, *self._lines, *homes})

    def sites(self, path: str, sites: Iterable[Site]) -> Iterator[Site]:
        """Yield those in edited code, and those that lead to something new or reshaped."""
        sides = self._sides
        old, new = sides.base.file(sides.then(path)), sides.head.file(path)
        known = {(*sides.key_now(edge), len(edge.lines)) for edge in (*old.edges, *old.accesses)}
        known |= {(sides.now(u.source), u.name, u.reason, len(u.lines)) for u in old.unresolved}
        lines = set(self._lines.get(path, ()))
        for edge in (*new.edges, *new.accesses):
            if (edge.source, edge.target, edge.relation, len(edge.lines)) not in known:
                lines.update(edge.lines)
        for use in new.unresolved:
            if (use.source, use.name, use.reason, len(use.lines)) not in known:
                lines.update(use.lines)
        edited = {node.id for node in new.nodes if sides.was_edited(node.id)}
        edited |= self._handlers
        return (site for site in sites if site.source in edited or not lines.isdisjoint(site.lines))

    def definitions(self, path: str) -> list[Node]:
        file = self._sides.head.file(path)
        return [
            node
            for node in (*file.nodes[1:], *file.fields)
            if not self._types.isdisjoint((node.id, owner_id(node)))
            or self._sides.was_edited(node.id)
        ]


def _reshaped(sides: Sides, base: Program, head: Program, path: str) -> Iterator[str]:
    """Yield the ids of a file's declarations that differ for their users, and of their owners."""
    before, after = base.interface(sides.then(path)), head.interface(path)
    for key in before.keys() | after.keys():
        old, new = before.get(key, ()), after.get(key, ())
        if [*map(_offer, old)] != [*map(_offer, new)]:
            owners = [d for each in (*old, *new) for d in after.get(each.owner, ())]
            yield from (ids.node_id(path, d.node) for d in (*new, *owners) if d.node)
            if any(d.kind in kinds.FUNCTIONS and not d.node for d in (*old, *new)):
                # The calls that a prototype governs lead to its definition.
                yield from (node.id for node in head.graph.nodes_named(key.rpartition(".")[2]))


def _implicated(
    sides: Sides, base: Program, head: Program, path: str
) -> Iterator[tuple[str, bool]]:
    """Yield what else a file's changes concern, and whether its language is structural."""
    checks = head.checks(path) or base.checks(sides.then(path))
    before, after = base.interface(sides.then(path)), head.interface(path)
    for key in before.keys() | after.keys() if checks else ():
        old, new = before.get(key, ()), after.get(key, ())
        if checks and [*map(_offer, old)] != [*map(_offer, new)]:
            for symbol in checks.implicated(head, path, key, (old or new)[0], is_new=not old):
                if id := symbol.path if symbol.kind == "file" else symbol.id:
                    yield id, checks.structural


def _handlers(sides: Sides, head: Program, types: set[str]) -> set[str]:
    """Return the nodes that name one of these types, its methods, and the users of all those."""
    if not types:
        return set()
    graph = head.graph
    types = types | relatives(graph, types, upwards=False)
    named = {edge.source for _, edge in graph.incoming(types)}
    named |= {edge.target for _, edge in graph.outgoing(types) if edge.relation in OWNERSHIP}
    files = (sides.head.file(path) for path in {ids.split_id(id)[0] for id in named})
    fields = {field.id for file in files for field in file.fields if owner_id(field) in named}
    uses = (edge for _, edge in graph.incoming(named | fields) if edge.relation not in OWNERSHIP)
    return named | {edge.source for edge in uses}


def _offer(declaration: Declaration) -> Declaration:
    return declaration._replace(value=None)
