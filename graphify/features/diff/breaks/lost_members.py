"""Whether something else may answer for a member that a class has lost."""

from __future__ import annotations

from graphify.features.diff.breaks.program import Program
from graphify.features.diff.sides import Sides
from graphify.languages.values import AS_CALLEE, AS_VALUE, Symbol
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.graph import EXTERNAL, IMPORTING, WRITES, Node, Unresolved
from graphify.query.matching import owner_id

_MAY_BE_OUTSIDE = "a class outside the project may have it too"


class LostMembers:
    def __init__(self, sides: Sides, base: Program, head: Program) -> None:
        self._sides, self._base, self._head = sides, base, head

    def is_still_answered(self, use: Unresolved, member: Node) -> bool:
        """Whether the language gives every object the member, or each subclass now has its own."""
        owner = self._owner(member)
        checks = self._head.checks(owner.path) if owner else self._base.checks(_path_of(member))
        if checks and use.reason == EXTERNAL and member.name in checks.built_ins:
            return True
        if owner is None or use.relation in IMPORTING:
            return False
        if member.name in self._head.rules(owner.path).universal_members:
            return True
        heirs = [] if checks and checks.compiled else self._head.subtypes(owner)
        leaves = [heir for heir in heirs if not self._head.subtypes(heir)]
        return bool(leaves) and all(self._has(leaf, member.name) for leaf in leaves)

    def lines_seeking(self, path: str, use: Unresolved, member: Node) -> tuple[int, ...]:
        """Return the lines of a use that read from the member's former class, or a subclass."""
        owner, head = self._owner(member), self._head
        checks = head.checks(path)
        lines: set[int] = set()
        for site in head.sites(path) if owner else ():
            named = site.named
            if site.source == use.source and named and named[0] == ex.MEMBER:
                may_declare = site.context == "write" and not (checks and checks.compiled)
                is_read = named[2] == use.name and not may_declare
                for receiver in head.resolve(path, named[1]) if is_read else ():
                    if any(each.symbol is owner for each in head.ancestors(receiver.symbol)):
                        lines.update(site.lines)
        return tuple(sorted(lines))

    def doubt(self, path: str, use: Unresolved, target: Node) -> str:
        """Return why a use of something that is gone may still work; "" if it cannot."""
        home = self._sides.now(ids.split_id(target.id)[0])
        if not self._head.is_whole(home):
            return f"{home} could not be read in full"
        if target.kind == "env":
            return "the variable may be set elsewhere, or have a default"
        owner = self._owner(target)
        if owner is None:
            # A base or a trait that went whole may have stood in for an outside class.
            former = (
                self._base.find(holder_id(self._sides, target)) if use.reason == EXTERNAL else None
            )
            return _MAY_BE_OUTSIDE if former and self._base.subtypes(former) else ""
        checks = self._head.checks(owner.path)
        if use.reason == EXTERNAL and (not checks or self._may_be_inherited(owner, target)):
            return _MAY_BE_OUTSIDE
        moved = target.id in self._sides.moves
        if checks and (reason := checks.may_survive(self._head, owner, target.name, renamed=moved)):
            return reason
        if checks and not checks.compiled and self._was_written(path, use, target):
            return "an assignment makes the field anew"
        return ""

    def _owner(self, member: Node) -> Symbol | None:
        """Return the head's class of which a node of the base was a member."""
        holder = holder_id(self._sides, member)
        owner = self._head.find(self._sides.now(holder)) if holder else None
        return owner if owner and owner.kind in kinds.CONTAINERS else None

    def _has(self, type: Symbol, name: str) -> bool:
        return any(self._head.namesakes(type, name, want) for want in (AS_CALLEE, AS_VALUE))

    def _may_be_inherited(self, owner: Symbol, member: Node) -> bool:
        """Whether there is any sign that an outside ancestor has a member of this name."""
        old, old_owner = map(self._base.find, (member.id, holder_id(self._sides, member)))
        if old is None or old_owner is None:
            return True
        outside = _outside_ancestors(self._head, owner)
        if outside - _outside_ancestors(self._base, old_owner) or self._overrode(old):
            return True
        if member.id in self._sides.moves:  # Nobody renames an override.
            return False
        graph = self._head.graph
        for other in (*graph.nodes_named(member.name), *graph.fields_named(member.name)):
            holder = self._head.find(owner_id(other)) if other.name == member.name else None
            if holder and outside & _outside_ancestors(self._head, holder):
                # Fields that two classes declare alike, such as columns, are each one's own.
                found = self._head.find(other.id)
                if found is None or not _is_declared_field(found):
                    return True
        return False

    def _overrode(self, member: Symbol) -> bool:
        if member.flagged("override"):
            return True
        for site in self._base.sites(member.path):
            named = site.named
            if site.source == member.id and named:
                receiver = named[1] if named[0] == ex.MEMBER and named[2] == member.name else named
                if receiver and receiver[0] == ex.SUPER:
                    return True
        return False

    def _was_written(self, path: str, use: Unresolved, field: Node) -> bool:
        accesses = self._sides.base.file(self._sides.then(path)).accesses
        source = self._sides.then(use.source)
        return {e.relation for e in accesses if (e.source, e.target) == (source, field.id)} == {
            WRITES
        }


def holder_id(sides: Sides, member: Node) -> str:
    """Return the id of what held a node in the base. A method's type may lie in another file."""
    path = _path_of(member)
    edges = sides.base.file(path).edges
    types = (e.source for e in edges if e.target == member.id and e.relation == "method")
    return next((id for id in types if id != path), owner_id(member))


def _path_of(node: Node) -> str:
    return ids.split_id(node.id)[0]


def _is_declared_field(symbol: Symbol) -> bool:
    first = symbol.declarations[0]
    return symbol.kind == "field" and bool(
        first.type or (first.value and first.value[0] == ex.CALL)
    )


def _outside_ancestors(program: Program, type: Symbol) -> set[tuple[str, str]]:
    ancestors = (ancestor.symbol for ancestor in program.ancestors(type))
    return {(each.path, each.key) for each in ancestors if each.outside}
