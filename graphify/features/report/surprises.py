"""Surprising connections: uses between parts of the project that are otherwise separate."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from graphify.model.graph import AMBIGUOUS, EXTRACTED, IMPORTING, OWNERSHIP, Edge
from graphify.query.communities import Partition
from graphify.query.network import Network, folder_of

#: With more uses than this between two communities, none of them is surprising.
_RARE = 3
#: Code whose purpose is to use the rest of the project, so its uses are expected.
_ILLUSTRATION = re.compile(r"(?i)(^|/)(examples?|samples?|demos?|docs?|bench(es|marks?)?)/")


class Surprise(NamedTuple):
    edge: Edge
    #: The file that holds the edge's lines.
    path: str
    #: How many uses join the two communities, in either direction, this one included.
    crossings: int
    #: How many uses run the other way between the two folders where the files' paths part.
    against: int
    #: Those two folders, or files.
    sides: tuple[str, str]


def surprises(network: Network, partition: Partition, top: int = 10) -> list[Surprise]:
    """Return the most unexpected uses, at most one for a pair of communities or a source file.

    A use ranks high if it is a rare link between large communities, runs against the usual
    direction between two folders, and leads to something that little else uses. Tests, examples,
    documents, imports and ambiguous edges never count, nor do uses within one subfolder.
    """
    place = partition.membership
    uses = _uses(network)
    flow = Counter(sides for _, _, sides in uses)
    users = Counter(edge.target for _, edge, _ in uses)
    sizes = Counter(place[id] for id in place if network.paths[id] not in network.tests)
    between = defaultdict(list)
    for path, edge, sides in uses:
        if place[edge.source] != place[edge.target]:
            between[frozenset((place[edge.source], place[edge.target]))].append((path, edge, sides))

    def rank(found: Surprise) -> tuple[float, Edge]:
        edge = found.edge
        reach = math.log2(1 + min(sizes[place[edge.source]], sizes[place[edge.target]]))
        upstream = 1 + math.log2(1 + found.against / flow[found.sides])
        rarity = found.crossings * users[edge.target]
        return -reach * upstream * edge.score / EXTRACTED / rarity, edge

    best = [
        min((Surprise(e, path, len(links), flow[s[::-1]], s) for path, e, s in links), key=rank)
        for links in between.values()
        if len(links) <= _RARE
    ]
    by_file: dict[str, Surprise] = {}
    for found in sorted(best, key=rank):
        by_file.setdefault(found.path, found)
    return [*by_file.values()][:top]


def _uses(network: Network) -> list[tuple[str, Edge, tuple[str, str]]]:
    found = []
    for file in network.files:
        if file.path in network.tests or _ILLUSTRATION.search(file.path):
            continue
        for edge in file.edges:
            if edge.relation in OWNERSHIP or edge.relation in IMPORTING or edge.score <= AMBIGUOUS:
                continue
            other = network.paths[edge.target]
            if (
                not other
                or folder_of(other) == folder_of(file.path) != ""
                or other == file.path
                or other in network.tests
            ):
                continue
            ends = (network.nodes[edge.source], network.nodes[edge.target])
            if network.paths[edge.source] and all(end.file_type == "code" for end in ends):
                found.append((file.path, edge, _sides(file.path, other)))
    return found


def _sides(one: str, other: str) -> tuple[str, str]:
    """Cut two paths after the first part in which they differ."""
    left, right = one.split("/"), other.split("/")
    shared = next((n for n, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), 0)
    return "/".join(left[: shared + 1]), "/".join(right[: shared + 1])
