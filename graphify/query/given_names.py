"""Names that `label` gave to communities, and which current communities they apply to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from graphify.query.communities import Community, Partition

_SAMPLE = 48
_LONGEST = 60


class GivenName(NamedTuple):
    """Numbers change with every edit, so a community is known by its size and some members."""

    name: str
    size: int
    sample: list[str]

    @staticmethod
    def of(community: Community, name: str) -> GivenName:
        members = sorted(community.members)
        return GivenName(name, len(members), members[:: -(-len(members) // _SAMPLE)])


def clean(name: object) -> str:
    """Return an untrusted name as one short line without markup; "" if nothing is left."""
    if not isinstance(name, str):
        return ""
    kept = (c if c.isprintable() and c not in "<>[]`|\\" else " " for c in name[: _LONGEST * 4])
    line = " ".join("".join(kept).split())[:_LONGEST].strip()
    return line if any(map(str.isalpha, line)) else ""


def assign_names(partition: Partition, names: Iterable[GivenName]) -> dict[int, GivenName]:
    """Give each name to the community that has most of its members and consists mostly of them."""
    found = {}
    for given in names:
        places = Counter(partition.membership.get(id) for id in given.sample)
        for number, hits in places.most_common(1):
            shared = given.size * hits / len(given.sample)
            if number is not None:
                size = len(partition.communities[number].members)
                if shared * 2 > max(given.size, size):
                    found[number] = given
    return found


def renamed(partition: Partition, names: Iterable[GivenName]) -> Partition:
    """Return the partition with the given names, and still with no name twice."""
    given = assign_names(partition, names)
    taken = {each.name for each in partition.communities if each.id not in given}
    found = list(partition.communities)
    for number in sorted(given):
        name, copy = given[number].name, 1
        while name in taken:
            copy += 1
            name = f"{given[number].name} ({copy})"
        taken.add(name)
        found[number] = found[number]._replace(name=name)
    return partition._replace(communities=found)
