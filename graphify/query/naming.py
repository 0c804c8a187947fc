"""Names for communities: where one lies, and the words that set it apart."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from graphify.model import kinds
from graphify.query.network import Network, folder_of

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
#: Words that say nothing of a subject.
_EMPTY = frozenset(
    """add all and are base can class cls create does for from func get has impl index init into
    its lib main make mixin mod new non none not only self set should spec src test tests that the
    this use util utils when with without""".split()  # noqa: SIM905
)
_WORDS = 3
#: A name counts by its node's edges, up to this many.
_LOUDEST = 30
#: A file or a folder is a community's home if it holds this share of the nodes.
_HOME = 0.6


def names(network: Network, groups: list[list[str]], used: Iterable[str] = ()) -> list[str]:
    """Return a different name for each group of node ids, such as `db/models: query, lookup`."""
    split = cache(_words)
    homes, vocabularies = [], []
    for members in groups:
        words: Counter[str] = Counter()
        speakers = _speakers(network, members)
        home = _home(Counter([network.paths[id] for id in speakers]))
        for id in speakers:
            if home and not f"{network.paths[id]}/".startswith(f"{home}/"):
                continue
            node, weight = network.nodes[id], min(network.degrees[id] + 1, _LOUDEST)
            headline = node.kind == "file" or node.kind in kinds.CONTAINERS
            for word in split(node.name.rsplit(".", 1)[0] if node.kind == "file" else node.name):
                words[word] += weight * (2 if headline else 1)
        homes.append(home)
        vocabularies.append(words)
    overall: Counter[str] = Counter()
    for words in vocabularies:
        overall.update(words)
    taken = Counter(used)
    found = []
    for home, words in zip(homes, vocabularies, strict=True):
        name = ": ".join(filter(None, (home, _distinctive(words, overall, home)))) or "top level"
        taken[name] += 1
        found.append(name if taken[name] == 1 else f"{name} ({taken[name]})")
    return found


def _speakers(network: Network, members: list[str]) -> list[str]:
    """Return the members to name a group after: its tests only if it is nearly all tests."""
    subjects = [id for id in members if network.paths[id] not in network.tests]
    return subjects if len(subjects) * 10 >= len(members) else members


def _words(name: str) -> list[str]:
    words = (word.lower() for word in _WORD.findall(name))
    return [word for word in words if len(word) > 2 and word not in _EMPTY]


def _home(places: Counter[str]) -> str:
    """Return the deepest file or folder that holds most of the nodes."""
    totals: Counter[str] = Counter()
    for path, weight in places.items():
        while path:
            totals[path] += weight
            path = folder_of(path)
    enough = places.total() * _HOME
    home = max((path for path in totals if totals[path] >= enough), key=len, default="")
    # A bare `src` tells nothing, so look one level further for a folder with a good part.
    if "/" not in home and home not in places:
        below = [path for path in totals if folder_of(path) == home and totals[path] >= enough / 3]
        home = max(below, key=lambda path: (totals[path], path), default=home)
    return home


def _distinctive(words: Counter[str], overall: Counter[str], home: str) -> str:
    """Choose the words that are frequent here and mostly here, and that the home does not say."""
    said = {word[:5].rstrip("s") for word in _words(home)}
    chosen: list[str] = []
    for word in sorted(words, key=lambda w: (-words[w] * math.sqrt(words[w] / overall[w]), w)):
        if (stem := word[:5].rstrip("s")) not in said:
            said.add(stem)
            chosen.append(word)
        if len(chosen) == _WORDS:
            break
    return ", ".join(chosen)
