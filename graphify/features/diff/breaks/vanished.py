"""References that led somewhere in the base, and lead nowhere in the head."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from graphify.features.diff.breaks.findings import MOVED, REMOVED, UNREACHABLE, Finding
from graphify.features.diff.breaks.lost_members import LostMembers, holder_id
from graphify.features.diff.breaks.program import Program
from graphify.features.diff.sides import Sides, key
from graphify.model import graph, ids
from graphify.model.graph import (
    AMBIGUOUS,
    IMPORTING,
    MISSING,
    OWNERSHIP,
    Edge,
    FileGraph,
    Node,
    Unresolved,
)

#: Files that go by the name of their folder.
_ENTRIES = frozenset({"__init__", "index", "mod", "init"})


def vanished(sides: Sides, base: Program, head: Program) -> Iterator[Finding]:
    gone: dict[str, list[Node]] = defaultdict(list)
    for node in sides.base.nodes.values():
        if sides.is_gone(node.id) and not node.is_prose:
            gone[_spelling(node)].append(node)
    members = LostMembers(sides, base, head)
    for file in sides.head.files.values():
        changes = _FileChanges(sides, file, gone)
        for use in changes.fresh_uses():
            target = changes.former_target(use) or changes.namesake(use, members)
            if target is None or members.is_still_answered(use, target):
                continue
            moved_to = sides.moves.get(target.id, "")
            cause = MOVED if moved_to else REMOVED if sides.is_gone(target.id) else UNREACHABLE
            lines = members.lines_seeking(file.path, use, target) or use.lines
            facts = (file.path, lines, use.source, target.id, use.name, use.relation)
            yield Finding(*facts, cause, moved_to, doubt=members.doubt(file.path, use, target))


class _FileChanges:
    """One file of the head beside what it was in the base."""

    def __init__(self, sides: Sides, file: FileGraph, gone: dict[str, list[Node]]) -> None:
        self._sides, self._file, self._gone = sides, file, gone
        self._old = sides.base.file(sides.then(file.path))
        self._unedited = sides.base.blobs.get(self._old.path) == sides.head.blobs[file.path]
        present = {key(edge): edge for edge in (*file.edges, *file.accesses)}
        #: Source -> its edges of the base that have fewer use sites now.
        self._lost: dict[str, list[Edge]] = defaultdict(list)
        for edge in (*self._old.edges, *self._old.accesses):
            now = present.get(sides.key_now(edge))
            certain = edge.relation not in OWNERSHIP and edge.score > AMBIGUOUS
            if certain and (now is None or len(now.lines) < len(edge.lines)):
                self._lost[sides.now(edge.source)].append(edge)

    def fresh_uses(self) -> Iterator[Unresolved]:
        """Yield the unresolved uses that the base had not, or had fewer of."""
        before: Counter[tuple[str, ...]] = Counter()
        for use in self._old.unresolved:
            before[self._sides.now(use.source), use.name, use.relation] += len(use.lines)
        after: Counter[tuple[str, ...]] = Counter()
        for use in self._file.unresolved:
            after[use[:3]] += len(use.lines)
        return (use for use in self._file.unresolved if after[use[:3]] > before[use[:3]])

    def former_target(self, use: Unresolved) -> Node | None:
        """Return what the same source reached under this name in the base."""
        lost = [
            (edge, self._sides.base.node(edge.target))
            for edge in self._lost.get(use.source, ())
            if not ids.is_external(edge.target)
        ]
        targets = [node for _, node in lost if _spelling(node) in _words(use, node)]
        if not targets and self._unedited and use.reason in MISSING:  # Under an alias.
            targets = [n for e, n in lost if e.lines == use.lines and self._sides.is_gone(n.id)]
            targets = [node for node in targets if (node.kind == "file") == _names_module(use)]
        return next((node for node in targets if self._is_broken(use, node)), None)

    def namesake(self, use: Unresolved, members: LostMembers) -> Node | None:
        """Return what a new use means, if that has just gone: two branches' changes have met."""
        if use.reason not in MISSING:
            return None
        name = _split(use.name)[-1] if _names_module(use) else use.name
        for node in self._gone.get(name, ()):
            is_member = "." in ids.split_id(node.id)[1]
            if (node.kind == "file") == _names_module(use) and (
                not is_member or members.lines_seeking(self._file.path, use, node)
            ):
                return node
        return None

    def _is_broken(self, use: Unresolved, target: Node) -> bool:
        if use.reason in MISSING:
            return True
        # What is `dynamic` is bound, if only to a field that took a method's place.
        if not self._sides.is_gone(target.id) or use.reason == graph.DYNAMIC:
            return False
        if use.reason == graph.EXTERNAL:
            return not self._leads_outside(use, target)
        # A receiver whose type is no longer known may well have the member that moved, or be of
        # a class that took the place of the member's own. Uses of that one's name tell the rest.
        sides = self._sides
        owner = holder_id(sides, target) if "." in ids.split_id(target.id)[1] else ""
        if owner and sides.is_gone(owner):
            return False
        return target.id not in sides.moves or not sides.was_edited(use.source)

    def _leads_outside(self, use: Unresolved, target: Node) -> bool:
        """Tell a library that took the target's place from a name that nothing binds.

        Both are `external`: a deleted module looks like a package, and in C or PHP any unknown
        function may be a library's.
        """
        path = ids.split_id(target.id)[0]
        packages = {
            ids.split_id(e.target)[1] for e in self._file.edges if ids.is_external(e.target)
        }
        known = {ids.split_id(e.target)[1] for e in self._old.edges if ids.is_external(e.target)}
        if self._sides.is_gone(path):
            former = {*path.split("/")[:-1], _spelling(self._sides.base.node(path))}
            if former & (packages - known) or self._unedited:
                return False
        if "." in ids.split_id(target.id)[1]:
            return self._sides.head.find(self._sides.now(holder_id(self._sides, target))) is None
        imported = {
            each.name
            for file in (self._file, self._sides.head.file(self._sides.now(path)))
            for each in file.unresolved
            if each.reason == graph.EXTERNAL and each.relation == "imports"
        }
        return use.name in imported or (bool(imported) and self._sides.was_edited(use.source))


def _names_module(use: Unresolved) -> bool:
    return use.reason == graph.MISSING_MODULE or use.relation in ("imports_from", "includes")


def _words(use: Unresolved, target: Node) -> list[str]:
    if target.kind == "file" or use.relation in IMPORTING:
        return [use.name, *_split(use.name)]
    return [use.name]


def _split(module: str) -> list[str]:
    return re.split(r"[./\\:]+", module)


def _spelling(node: Node) -> str:
    """Return the word by which source code mentions a node."""
    if node.kind != "file":
        return node.name
    stem, folders = node.name.partition(".")[0], node.id.split("/")[:-1]
    return folders[-1] if stem in _ENTRIES and folders else stem
