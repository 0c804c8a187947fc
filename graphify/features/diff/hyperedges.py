"""The hyperedges that differ, each as a whole."""

from __future__ import annotations

from typing import NamedTuple

from graphify.features.diff.sides import Side, Sides
from graphify.model.hyperedges import Group, groups


class Regrouping(NamedTuple):
    added: list[Group]
    removed: list[Group]
    #: As the head has them. One that only followed a move is not among them.
    changed: list[Group]


def regrouping(sides: Sides) -> Regrouping:
    before = {sides.now(id): group for id, group in _groups(sides.base).items()}
    after = _groups(sides.head)
    return Regrouping(
        [group for id, group in after.items() if id not in before],
        [group for id, group in before.items() if id not in after],
        [
            new
            for id, new in after.items()
            if (old := before.get(id))
            and ({*map(sides.now, old.members)}, old.relation) != ({*new.members}, new.relation)
        ],
    )


def _groups(side: Side) -> dict[str, Group]:
    return {group.node.id: group for file in side.files.values() for group in groups(file)}
