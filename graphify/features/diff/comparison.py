"""The diff of two graphs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.features.diff import contracts, dependencies
from graphify.features.diff.breaks.findings import Finding
from graphify.features.diff.breaks.program import Version
from graphify.features.diff.breaks.rules import findings
from graphify.features.diff.dependencies import Dependency, Forbidden, IneffectiveRule, Use
from graphify.features.diff.hyperedges import Regrouping, regrouping
from graphify.features.diff.impact import Impact, impact
from graphify.features.diff.sides import Sides, key
from graphify.features.diff.whitespace import changed_by_whitespace
from graphify.model import ids
from graphify.model.graph import ALTERS, OWNERSHIP, Node
from graphify.model.secrets import without_literals
from graphify.model.settings import Settings
from graphify.query import matching
from graphify.query.cycles import Cycle
from graphify.query.testing import Tests
from graphify.query.unused.symbols import left_unused

#: In `Diff.unread`, a file of no language that can be read.
UNSUPPORTED = "unsupported"


class Pair(NamedTuple):
    """One file or symbol in the base and in the head."""

    old: Node
    new: Node
    #: `signature`, `body`, or "" if it only moved.
    edit: str

    @property
    def signatures(self) -> tuple[str, str]:
        """The old and the new one, safe to publish in a comment."""
        old, new = (without_literals(n.signature, path_of(n)) for n in (self.old, self.new))
        return old, new


class Diff(NamedTuple):
    """Every list is sorted. Ids are the head's, except for what was removed."""

    added: list[Node]
    removed: list[Node]
    #: Every node whose id changed, those that went along with their file or class included.
    moved: list[Pair]
    #: The symbols whose own text changed, moved or not.
    changed: list[Pair]
    #: An edge that only followed a move is in neither list.
    added_edges: list[Use]
    removed_edges: list[Use]
    hyperedges: Regrouping
    #: Routes, tables, columns and settings.
    contracts: list[contracts.Change]
    #: The files of the graph whose content or path differs.
    files: list[str]
    #: The files, among those compared, that are not code.
    documents: set[str]
    #: The files and symbols, among those compared or affected, that are tests or serve them.
    test_code: set[str]
    new_folder_dependencies: list[Dependency]
    new_packages: list[Dependency]
    dropped_packages: list[str]
    broken: list[Finding]
    #: What may be broken, though that cannot be proved.
    to_check: list[Finding]
    #: The symbols that lost their last use.
    left_unused: list[Node]
    new_cycles: list[Cycle]
    forbidden: list[Forbidden]
    ineffective_rules: list[IneffectiveRule]
    impact: Impact
    #: Path -> why, for the differing files that were not read in full on one side or both.
    unread: dict[str, str]


def compare(base: Version, head: Version, paths: set[str], settings: Settings, depth: int) -> Diff:
    """Compare two graphs, which may differ only in `paths`. Follow dependants for `depth` steps."""
    sides = Sides(base.graph, head.graph, paths)
    respaced = set(changed_by_whitespace(sides, base.tree, head.tree))
    before, after = sides.base.nodes, sides.head.nodes
    pairs = [
        Pair(old, new, "body" if id in respaced else matching.edit(old, new))
        for id, old in sorted(before.items())
        if (new := after.get(sides.now(id)))
        and (old.id != new.id or old.digest != new.digest or id in respaced)
    ]
    changed = sorted((pair for pair in pairs if pair.edit), key=lambda pair: pair.new.id)
    added = [after[id] for id in sorted(after) if sides.then(id) not in before]
    removed = [before[id] for id in sorted(before) if sides.now(id) not in after]
    kept = {sides.key_now(edge) for _, edge in sides.base.edges}
    present = {key(edge) for _, edge in sides.head.edges}
    new_edges = sorted(Use(p, e) for p, e in sides.head.edges if key(e) not in kept)
    lost = sorted(Use(p, e) for p, e in sides.base.edges if sides.key_now(e) not in present)
    broken, to_check = findings(sides, base, head)
    new_packages, dropped_packages = dependencies.packages(sides)
    edited = {path for path, _ in sides.base.blobs.items() ^ sides.head.blobs.items()}
    # A migration changes what another file defines.
    altered = {use.edge.target for use in new_edges if use.edge.relation == ALTERS}
    touched = {*(pair.new for pair in changed), *map(sides.head.node, altered)}
    tests, old_tests = Tests(head.graph), Tests(base.graph)
    reach = impact(sides.head.with_flow(), head, tests, sorted(touched), added, broken, depth)
    seen = (*after, *sides.head.blobs, *(each.node.id for each in reach.affected))
    return Diff(
        added=added,
        removed=removed,
        contracts=contracts.changes(added, removed, (pair[:2] for pair in pairs)),
        moved=[pair for pair in pairs if pair.old.id != pair.new.id],
        changed=changed,
        added_edges=new_edges,
        removed_edges=lost,
        hyperedges=regrouping(sides),
        files=sorted(edited - sides.moves.keys()),
        documents={
            node.id
            for node in (*before.values(), *after.values())
            if node.kind == "file" and node.file_type != "code"
        },
        test_code={id for id in seen if id in tests}
        | {id for id in (*before, *sides.base.blobs) if id not in after and id in old_tests},
        new_folder_dependencies=dependencies.between_folders(
            sides, [use for use in new_edges if use.edge.source not in tests]
        ),
        new_packages=new_packages,
        dropped_packages=dropped_packages,
        broken=broken,
        to_check=to_check,
        left_unused=_left_unused(sides, head, lost),
        new_cycles=dependencies.new_cycles(sides),
        forbidden=dependencies.forbidden(sides, settings.forbid),
        ineffective_rules=dependencies.ineffective_rules(sides.head.graph, settings),
        impact=reach,
        unread=dict(_unread(sides)),
    )


def _left_unused(sides: Sides, head: Version, lost: list[Use]) -> list[Node]:
    targets = {sides.now(use.edge.target) for use in lost if use.edge.relation not in OWNERSHIP}
    nodes = filter(None, map(sides.head.find, sorted(targets)))

    def read(paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        return head.tree.read([path for path in paths if path in head.tree.files])

    return left_unused(head.graph, nodes, read, head.search)


def path_of(node: Node) -> str:
    return ids.split_id(node.id)[0]


def _unread(sides: Sides) -> Iterator[tuple[str, str]]:
    for path in sides.paths:
        files = [side.graph.file(path) for side in (sides.head, sides.base)]
        if files[0] and files[1] and files[0].blob == files[1].blob != "":
            continue
        for file in filter(None, files):
            if file.status != "parsed":
                yield path, file.problem or UNSUPPORTED
                break
