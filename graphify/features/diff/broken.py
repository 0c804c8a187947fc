"""References that led somewhere in the base, and lead nowhere in the head."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphify.features.diff.sides import Sides
from graphify.model import graph, ids
from graphify.model.graph import AMBIGUOUS, IMPORTING, OWNERSHIP, Edge, FileGraph, Node, Unresolved
from graphify.query.matching import owner_id

#: The linker looked in the right place and found nothing. Other reasons leave room for doubt.
_MISSING = frozenset({graph.UNKNOWN_NAME, graph.MISSING_MEMBER, graph.MISSING_MODULE})
#: Files that go by the name of their folder.
_ENTRIES = frozenset({"__init__", "index", "mod", "init"})


class Broken(NamedTuple):
    path: str
    lines: tuple[int, ...]
    source: str
    #: The base's id of what was meant.
    target: str
    #: As the source spells it.
    name: str
    relation: str
    #: `removed`, `moved`, or `unreachable` if it is where it was, but no longer imported.
    cause: str
    #: The target's new id, if it moved.
    moved_to: str = ""


def broken_references(sides: Sides) -> list[Broken]:
    gone: dict[str, list[Node]] = defaultdict(list)
    for node in sides.base.nodes.values():
        if sides.is_gone(node.id) and not node.is_prose:
            gone[_spelling(node)].append(node)
    found = []
    for file in sides.head.files.values():
        suspects = _Suspects(sides, file, gone)
        for use in suspects.fresh_uses():
            target = suspects.former_target(use) or suspects.namesake(use)
            if target and not suspects.was_pushed_down(use, target):
                moved_to = sides.moves.get(target.id, "")
                cause = "removed" if sides.is_gone(target.id) else "unreachable"
                facts = (use.source, target.id, use.name, use.relation)
                found.append(
                    Broken(file.path, use.lines, *facts, "moved" if moved_to else cause, moved_to)
                )
    return sorted(found)


class _Suspects:
    """One file of the head beside what it was in the base."""

    def __init__(self, sides: Sides, file: FileGraph, gone: dict[str, list[Node]]) -> None:
        self._sides, self._file, self._gone = sides, file, gone
        self._old = sides.base.file(sides.then(file.path))
        self._unedited = sides.base.blobs.get(self._old.path) == sides.head.blobs[file.path]
        present = {(edge.source, edge.target, edge.relation): edge for edge in file.edges}
        #: Source -> its edges of the base that have fewer use sites now.
        self._lost: dict[str, list[Edge]] = defaultdict(list)
        for edge in self._old.edges:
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
        if not targets and self._unedited and use.reason in _MISSING:  # Under an alias.
            targets = [n for e, n in lost if e.lines == use.lines and self._sides.is_gone(n.id)]
            targets = [node for node in targets if (node.kind == "file") == _names_module(use)]
        return next((node for node in targets if self._is_broken(use, node)), None)

    def namesake(self, use: Unresolved) -> Node | None:
        """Return what a new use means, if that has just gone: two branches' changes have met."""
        if use.reason not in _MISSING:
            return None
        name = _split(use.name)[-1] if _names_module(use) else use.name
        for node in self._gone.get(name, ()):
            is_member = "." in ids.split_id(node.id)[1]
            if (node.kind == "file") == _names_module(use) and (
                use.reason == graph.MISSING_MEMBER or not is_member
            ):
                return node
        return None

    def _is_broken(self, use: Unresolved, target: Node) -> bool:
        if use.reason in _MISSING:
            return True
        # What is `dynamic` is bound, if only to a field that took a method's place.
        if not self._sides.is_gone(target.id) or use.reason == graph.DYNAMIC:
            return False
        if use.reason == graph.EXTERNAL:
            return not self._leads_outside(use, target)
        # A receiver whose type is no longer known may well have the member that moved.
        return target.id not in self._sides.moves or not self._was_edited(use.source)

    def was_pushed_down(self, use: Unresolved, target: Node) -> bool:
        """Whether a class still uses a member that each of its subclasses has just gained."""
        sides, owner = self._sides, owner_id(self._sides.head.node(use.source))
        if use.relation in IMPORTING or not all(
            ids.split_id(id)[1] for id in (owner, owner_id(target))
        ):
            return False
        links = sides.head.graph.incoming([owner])
        heirs = [edge.source for _, edge in links if edge.relation in graph.SUBTYPING]
        members = [f"{heir}.{target.name}" for heir in heirs]
        return bool(members) and all(
            id in sides.head.nodes and id not in sides.base.nodes for id in members
        )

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
        owner = self._sides.head.find(self._sides.now(owner_id(target)))
        if "." in ids.split_id(target.id)[1] and (owner is None or self._has_outside_base(owner)):
            return True
        imported = {
            each.name
            for file in (self._file, self._sides.head.file(self._sides.now(path)))
            for each in file.unresolved
            if each.reason == graph.EXTERNAL and each.relation == "imports"
        }
        return use.name in imported or (bool(imported) and self._was_edited(use.source))

    def _has_outside_base(self, owner: Node) -> bool:
        """Whether a class may inherit from a library, directly or through its own bases."""
        file = self._sides.head.file(ids.split_id(owner.id)[0])
        links: list[Edge | Unresolved] = [*file.edges, *file.unresolved]
        return any(link.source == owner.id and link.relation in graph.SUBTYPING for link in links)

    def _was_edited(self, id: str) -> bool:
        old, new = self._sides.base.node(self._sides.then(id)), self._sides.head.node(id)
        return not self._unedited and (new.kind == "file" or old.digest != new.digest)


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
