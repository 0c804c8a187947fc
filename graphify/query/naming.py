"""Names a community after its main file or folder and its most distinctive words."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from graphify.model import kinds
from graphify.query.network import Network, folder_of
from graphify.query.product import PRODUCT, TESTS, roles

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
#: Words that say nothing of a subject.
_STOP_WORDS = frozenset(
    """add all and are base can class cls create does for from func get has impl index init into
    its lib main make mixin mod new non none not only self set should spec src test tests that the
    this use util utils when with without""".split()  # noqa: SIM905
)
_WORDS = 3
#: A word's weight is its node's number of edges, up to this many.
_MAX_WEIGHT = 30
#: A community is named after a file or a folder that holds this share of its nodes.
_MAIN_SHARE = 0.6


def names(network: Network, groups: list[list[str]], used: Iterable[str] = ()) -> list[str]:
    """Return a different name for each group of node ids, such as `db/models: query, lookup`."""
    split, role = cache(_words), roles(network)
    main_places, vocabularies = [], []
    for members in groups:
        words: Counter[str] = Counter()
        sample = _representatives(role, members)
        place = _main_place(Counter([network.paths[id] for id in sample]))
        for id in sample:
            if place and not f"{network.paths[id]}/".startswith(f"{place}/"):
                continue
            node, weight = network.nodes[id], min(network.degrees[id] + 1, _MAX_WEIGHT)
            headline = node.kind == "file" or node.kind in kinds.CONTAINERS
            for word in split(node.name.rsplit(".", 1)[0] if node.kind == "file" else node.name):
                words[word] += weight * (2 if headline else 1)
        main_places.append(place)
        vocabularies.append(words)
    overall: Counter[str] = Counter()
    for words in vocabularies:
        overall.update(words)
    taken = Counter(used)
    found = []
    for place, words in zip(main_places, vocabularies, strict=True):
        name = ": ".join(filter(None, (place, _distinctive(words, overall, place)))) or "top level"
        taken[name] += 1
        found.append(name if taken[name] == 1 else f"{name} ({taken[name]})")
    return found


def _representatives(role: dict[str, str], members: list[str]) -> list[str]:
    """Return the members to name a group after: its product code, and its tests only if it must."""
    subjects = [id for id in members if role[id] != TESTS] or members
    return [id for id in subjects if role[id] == PRODUCT] or subjects


def _words(name: str) -> list[str]:
    words = (word.lower() for word in _WORD.findall(name))
    return [word for word in words if len(word) > 2 and word not in _STOP_WORDS]


def _main_place(places: Counter[str]) -> str:
    """Return the deepest file or folder that holds most of the nodes."""
    totals: Counter[str] = Counter()
    for path, weight in places.items():
        while path:
            totals[path] += weight
            path = folder_of(path)
    enough = places.total() * _MAIN_SHARE
    place = max((path for path in totals if totals[path] >= enough), key=len, default="")
    # A bare `src` tells nothing, so look one level further for a folder with many nodes.
    if "/" not in place and place not in places:
        below = [path for path in totals if folder_of(path) == place and totals[path] >= enough / 3]
        place = max(below, key=lambda path: (totals[path], path), default=place)
    return place


def _distinctive(words: Counter[str], overall: Counter[str], place: str) -> str:
    """Choose the words that are frequent here and mostly here, and are not in its place."""
    said = {word[:5].rstrip("s") for word in _words(place)}
    chosen: list[str] = []
    for word in sorted(words, key=lambda w: (-words[w] * math.sqrt(words[w] / overall[w]), w)):
        if (stem := word[:5].rstrip("s")) not in said:
            said.add(stem)
            chosen.append(word)
        if len(chosen) == _WORDS:
            break
    return ", ".join(chosen)
