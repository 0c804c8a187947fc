"""What the picture and the page both draw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

#: One checkpoint, as docs/history.md describes it.
Row = dict[str, Any]

#: Each is distinct from the others, on a light and on a dark page.
COLOURS = ("#4c78d8", "#f0913a", "#3fae8c", "#d9596b", "#9673d3", "#d4b43c", "#4db2d6", "#c97bb4")
GREY = "#98a2b3"


class History(NamedTuple):
    title: str
    every: str
    checkpoints: list[Row]
    #: The tagged commits in the same period, whether or not they are checkpoints.
    tags: list[Row]
    #: For each checkpoint, what changed since the one before.
    steps: Sequence[Row] = ()
    #: The largest of those steps, with the commits that made them.
    jumps: Sequence[Row] = ()
    #: Whether there are `forbid` rules to violate.
    has_rules: bool = False


class Layer(NamedTuple):
    name: str
    colour: str
    values: list[int]


def layers(rows: list[Row], split: str, measure: str) -> list[Layer]:
    """Return a split's largest parts in order of appearance, and then the sum of the rest."""
    parts = [
        {name: part if split == "relations" else part[measure] for name, part in row[split].items()}
        for row in rows
    ]
    weights: Counter[str] = Counter()
    for part in parts:
        weights.update(part)
    largest = dict(zip(dict(weights.most_common()), COLOURS, strict=False))
    found = [
        Layer(_label(split, name), largest[name], [part.get(name, 0) for part in parts])
        for name in filter(largest.get, weights)
    ]
    rest = [sum(n for name, n in part.items() if name not in largest) for part in parts]
    return [*found, Layer("others", GREY, rest)] if any(rest) else found


def _label(split: str, name: str) -> str:
    if split != "folders":
        return name
    return "top level" if name == "." else f"{name}/"
