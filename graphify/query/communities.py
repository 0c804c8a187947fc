"""Community detection: groups of nodes with more edges among them than to the rest."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from graphify.model.errors import UsageError
from graphify.model.graph import EXTRACTED, OWNERSHIP
from graphify.query import naming
from graphify.query.network import Network, folder_of

DEFAULT_RESOLUTION = 1.0
#: Raised whenever the same graph would get other communities or names.
REVISION = 5

_LEIDEN: dict[str, Any] = {"iterations": 2, "seed": 1}
#: A member is tied to its owner more firmly than to anything that it uses.
_OWNED = 2.0
#: What everything uses, such as a settings object, says little about its users. Beyond this many
#: edges to a target, they share their weight.
_POPULAR = 8
#: Enough to gather the files that nothing else connects, too little to outweigh a real edge.
_SAME_FOLDER = 0.25


class Community(NamedTuple):
    #: Its place by size, from 0; those of documents come after those of code.
    id: int
    name: str
    #: Of the edges within the project that touch it, the share with both ends inside.
    cohesion: float
    #: Node ids, the best connected first.
    members: list[str]


class Partition(NamedTuple):
    """Every file and symbol is in one community. An outside package is in none."""

    communities: list[Community]
    #: Node id -> index into `communities`.
    membership: dict[str, int]
    resolution: float

    @staticmethod
    def of(found: list[Community], resolution: float) -> Partition:
        membership = {id: community.id for community in found for id in community.members}
        return Partition(found, membership, resolution)

    def community_of(self, id: str) -> Community | None:
        number = self.membership.get(id)
        return None if number is None else self.communities[number]

    def unnamed(self) -> Partition:
        """Return the same communities, called by their numbers."""
        plain = [each._replace(name=f"Community {each.id}") for each in self.communities]
        return self._replace(communities=plain)


def check_resolution(resolution: float) -> None:
    if not (math.isfinite(resolution) and resolution > 0):
        raise UsageError(f"--resolution is {resolution}. Give it a number above 0, such as 1.5.")


def communities(network: Network, resolution: float = DEFAULT_RESOLUTION) -> Partition:
    """Run Leiden. A higher resolution gives more and smaller communities."""
    check_resolution(resolution)
    # Outside packages would tie together everything that imports `os`.
    inside = sorted(id for id, path in network.paths.items() if path)
    rows: list[tuple[str, float, list[str]]] = []
    # Documents are grouped on their own, so that writing about code never regroups it.
    for prose in (False, True):
        part = [id for id in inside if network.nodes[id].is_prose == prose]
        tests = [id for id in part if network.paths[id] in network.tests]
        rest = [id for id in part if network.paths[id] not in network.tests]
        groups = _joined(network, *(_groups(network, ids, resolution) for ids in (rest, tests)))
        for members in groups:
            members.sort(key=lambda id: (-network.degrees[id], id))
        groups.sort(key=lambda members: (-len(members), members[0]))
        if groups:
            names = naming.names(network, groups, [name for name, _, _ in rows])
            rows += zip(names, _cohesions(network, groups), groups, strict=True)
    return Partition.of([Community(number, *row) for number, row in enumerate(rows)], resolution)


def _joined(network: Network, groups: list[list[str]], tests: list[list[str]]) -> list[list[str]]:
    """Add each group of tests to the group that has most of its uses, if one does.

    Tests are grouped apart and then follow the code that they test, so they never regroup it.
    """
    subject, tester = (
        {id: number for number, members in enumerate(side) for id in members}
        for side in (groups, tests)
    )
    uses = [Counter[int]() for _ in tests]
    for edge in network.edges:
        if edge.source in tester and edge.target in subject:
            uses[tester[edge.source]][subject[edge.target]] += 1
    for members, used in zip(tests, uses, strict=True):
        if found := [number for number in used if 2 * used[number] > used.total()]:
            groups[found[0]] += members
        else:
            groups.append(members)
    return groups


def _groups(network: Network, inside: list[str], resolution: float) -> list[list[str]]:
    from graspologic_native import leiden

    weights = _weights(network, {id: number for number, id in enumerate(inside)})
    # The seed repeats a result only if the edges come in the same order.
    edges = [(str(one), str(other), weights[one, other]) for one, other in sorted(weights)]
    found = leiden(edges, resolution=resolution, **_LEIDEN)[1] if edges else {}
    groups = defaultdict(list)
    for number, id in enumerate(inside):
        groups[found.get(str(number), -1 - number)].append(id)
    return list(groups.values())


def _weights(network: Network, numbers: dict[str, int]) -> dict[tuple[int, int], float]:
    """Return the undirected graph to cluster. Folders are extra nodes, numbered last."""
    weights: dict[tuple[int, int], float] = defaultdict(float)
    users = Counter([edge.target for edge in network.edges if edge.source in numbers])
    for source, target, relation, score, _, _ in network.edges:
        one, other = numbers.get(source), numbers.get(target)
        if one is not None and other is not None and one != other:
            weight = _OWNED
            if relation not in OWNERSHIP:
                weight = max(score, 1) / EXTRACTED * math.sqrt(min(1, _POPULAR / users[target]))
            weights[(one, other) if one < other else (other, one)] += weight
    folders: dict[str, int] = {}
    for path in sorted(file.path for file in network.files):
        below = numbers.get(path)
        while path and below is not None:
            path = folder_of(path)
            known = path in folders
            above = folders.setdefault(path, len(numbers) + len(folders))
            weights[below, above] = _SAME_FOLDER
            below = None if known else above
    return weights


def _cohesions(network: Network, groups: list[list[str]]) -> list[float]:
    place = {id: number for number, members in enumerate(groups) for id in members}.get
    pairs = Counter([(place(edge.source), place(edge.target)) for edge in network.edges])
    touching = [0] * len(groups)
    for (one, other), count in pairs.items():
        if one is not None and other is not None:
            for number in {one, other}:
                touching[number] += count
    return [
        round(pairs[number, number] / count, 2) if count else 0.0
        for number, count in enumerate(touching)
    ]
