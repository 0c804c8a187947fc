"""What others outside the code rely on, and a change adds, removes or alters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphify.model.graph import Node

KINDS = ("route", "table", "column", "setting", "env")


class Change(NamedTuple):
    """One of `old` and `new` is None for what was added or removed."""

    old: Node | None
    new: Node | None

    @property
    def node(self) -> Node:
        found = self.new or self.old
        assert found is not None
        return found

    @property
    def verb(self) -> str:
        return "changed" if self.old and self.new else "added" if self.new else "removed"


def changes(
    added: Iterable[Node], removed: Iterable[Node], pairs: Iterable[tuple[Node, Node]]
) -> list[Change]:
    """Return those of the `KINDS`. A route that only went to another file has not changed."""
    came, went = ([n for n in nodes if n.kind in KINDS] for nodes in (added, removed))
    stayed = {n.name for n in came if n.kind == "route"} & {n.name for n in went}
    found = [Change(None, node) for node in came if node.name not in stayed]
    found += [Change(node, None) for node in went if node.name not in stayed]
    found += [
        Change(old, new)
        for old, new in pairs
        if new.kind in KINDS and (old.name != new.name or old.digest != new.digest)
    ]
    return sorted(
        found, key=lambda each: (KINDS.index(each.node.kind), each.node.name, each.node.id)
    )
