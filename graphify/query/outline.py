"""What to say about a community: its main files and symbols, and which others it uses."""

from __future__ import annotations

from collections import Counter

from graphify.model.graph import OWNERSHIP
from graphify.query.communities import Community, Partition
from graphify.query.network import Network


def key_symbols(network: Network, community: Community) -> list[str]:
    """Return its members, the best connected first, but symbols before files and tests last."""
    return sorted(
        community.members,
        key=lambda id: (network.paths[id] in network.tests, network.nodes[id].kind == "file"),
    )


def main_files(network: Network, community: Community) -> list[str]:
    """Return its members' files, those with the most members first, but tests last."""
    counts = Counter([network.paths[id] for id in community.members])
    return sorted(counts, key=lambda path: (path in network.tests, -counts[path], path))


def edges_between(network: Network, partition: Partition) -> list[Counter[int]]:
    """For each community, count its edges to each other one."""
    place = partition.membership.get
    uses: list[Counter[int]] = [Counter() for _ in partition.communities]
    for source, target, relation, *_ in network.edges:
        one, other = place(source), place(target)
        if one != other and one is not None and other is not None and relation not in OWNERSHIP:
            uses[one][other] += 1
    return uses
