"""The layout: symbols within files, within communities. No simulation and nothing random."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from graphify.pages.packing import pack
from graphify.query.communities import Community, Partition
from graphify.query.network import Network
from graphify.query.product import PRODUCT

#: The colours of the communities, by number and then over again. They suit both themes.
PALETTE = (
    "#4c8df6", "#f08c3a", "#2fb68a", "#e5609a", "#9a72ee", "#d4ad21",
    "#25aecb", "#e8615a", "#7db53c", "#6d78e0", "#c569d0", "#b98a5e",
)  # fmt: skip


class Disc(NamedTuple):
    centre: complex
    radius: float


class Part(NamedTuple):
    """What one file has in one community."""

    #: An index into the atlas's communities.
    community: int
    path: str
    disc: Disc
    #: Node ids, the best connected first.
    members: list[str]


class Atlas(NamedTuple):
    communities: list[Disc]
    parts: list[Part]
    #: For each community, how many edges it shares with each other one.
    ties: list[Counter[int]]


def caption(name: str) -> str:
    """Of `src/flask/json: provider, dumps`, a picture has room for `json: provider`."""
    return re.sub("^[^: ]*/", "", name).partition(", ")[0]


def of_product(partition: Partition, roles: Mapping[str, str]) -> list[Community]:
    """Return the communities with their product code alone; whole, if no community has any."""
    found = [
        each._replace(members=members)
        for each in partition.communities
        if (members := [id for id in each.members if roles[id] == PRODUCT])
    ]
    return found or partition.communities


def lay_out(network: Network, communities: list[Community]) -> Atlas:
    files: list[dict[str, list[str]]] = []
    home: dict[str, tuple[int, int]] = {}
    for number, community in enumerate(communities):
        files.append({})
        for id in community.members:
            files[number].setdefault(network.paths[id], []).append(id)
        for part, members in enumerate(files[number].values()):
            home.update(dict.fromkeys(members, (number, part)))

    between = [Counter[int]() for _ in files]
    within = [[Counter[int]() for _ in each] for each in files]
    pairs = Counter([(home.get(edge.source), home.get(edge.target)) for edge in network.edges])
    for (one, other), count in pairs.items():
        if one and other and one != other:
            ties, level = (within[one[0]], 1) if one[0] == other[0] else (between, 0)
            ties[one[level]][other[level]] += count
            ties[other[level]][one[level]] += count

    radii = [[math.sqrt(len(members)) + 0.7 for members in each.values()] for each in files]
    packed = [pack([r + 0.4 for r in row], ties) for row, ties in zip(radii, within, strict=True)]
    gap = 1 + max((reach for _, reach in packed), default=0) / 12
    middles, _ = pack([reach + 0.5 + gap for _, reach in packed], between)
    atlas = Atlas([], [], between)
    for number, (middle, (offsets, reach)) in enumerate(zip(middles, packed, strict=True)):
        atlas.communities.append(Disc(middle, reach + 0.5))
        for (path, ids), offset, r in zip(
            files[number].items(), offsets, radii[number], strict=True
        ):
            atlas.parts.append(Part(number, path, Disc(middle + offset, r), ids))
    return atlas
