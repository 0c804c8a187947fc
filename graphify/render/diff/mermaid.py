"""A small picture of a diff: what changed, and what uses it directly."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from graphify.analysis.diff import Diff
from graphify.model.graph import IMPORTING, OWNERSHIP
from graphify.model.roles import is_test
from graphify.render.diff.outline import short
from graphify.render.markup import printable

_NODES = 12
_ARROWS = 16
#: So that one much-used symbol does not fill the picture.
_ARROWS_PER_TARGET = 4
_LABEL = 48
#: Text has its own colour, since GitHub's themes would make it white on these.
_STYLES = {
    "added": "fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "changed": "fill:#fff8c5,stroke:#9a6700,color:#1f2328",
    "moved": "fill:#ddf4ff,stroke:#0969da,color:#1f2328",
    "removed": "fill:#ffebe9,stroke:#cf222e,color:#1f2328",
}


def picture(diff: Diff) -> str:
    """Return a fenced Mermaid block; "" if no symbol outside tests changed."""
    marks = {
        **{pair.old.id: "moved" for pair in diff.moved},
        **{pair.new.id: "moved" for pair in diff.moved},
        **{pair.new.id: "changed" for pair in diff.changed},
        **{node.id: "added" for node in diff.added},
        **{node.id: "removed" for node in diff.removed},
    }
    names: dict[str, str] = {}
    arrows: dict[tuple[str, str], str] = {}
    crowd: Counter[str] = Counter()
    for source, arrow, target in _arrows(diff):
        fits = len({*names, source, target}) <= _NODES and len(arrows) < _ARROWS
        if fits and (source, target) not in arrows and crowd[target] < _ARROWS_PER_TARGET:
            crowd[target] += 1
            first, second = (names.setdefault(id, f"n{len(names)}") for id in (source, target))
            arrows[source, target] = f"  {first} {arrow} {second}"
    if not arrows:
        alone = (
            *(p.new for p in diff.changed),
            *diff.added,
            *diff.removed,
            *(p.new for p in diff.moved),
        )
        shown = [n.id for n in alone if n.kind != "file" and not _in_test(n.id)][
            :_ARROWS_PER_TARGET
        ]
        names = {id: f"n{number}" for number, id in enumerate(dict.fromkeys(shown))}
    if not names:
        return ""
    lines = ["```mermaid", "flowchart LR"]
    for id, name in names.items():
        note, style = (f"<br>({marks[id]})", f":::{marks[id]}") if id in marks else ("", "")
        lines.append(f'  {name}["{_label(id)}{note}"]{style}')
    used = sorted({marks[id] for id in names if id in marks})
    lines += [*arrows.values(), *(f"  classDef {mark} {_STYLES[mark]}" for mark in used), "```"]
    return "\n".join(lines)


def _arrows(diff: Diff) -> Iterator[tuple[str, str, str]]:
    """Yield (source, arrow, target), the most telling first."""
    for broken in diff.broken:
        yield broken.source, "-. broken .->", broken.target
    for cycle in diff.new_cycles:
        for source, target in pairwise((*cycle.loop, cycle.loop[0])):
            yield source, "== cycle ==>", target
    for _, use in diff.forbidden:
        yield use.edge.source, "== forbidden ==>", use.edge.target
    for each in diff.impact.affected:
        if each.depth == 1 and not _in_test(each.node.id):
            yield each.node.id, "-->", each.origin
    for path, edge in diff.added_edges:
        if edge.relation not in OWNERSHIP | IMPORTING and not is_test(path):
            yield edge.source, "-- new -->", edge.target


def _in_test(id: str) -> bool:
    return is_test(id.partition("::")[0])


def _label(id: str) -> str:
    """Spell all but plain letters as entities: Mermaid reads HTML and Markdown in a label."""
    text = printable(short(id))
    text = text if len(text) <= _LABEL else f"…{text[-_LABEL:]}"
    return re.sub(r"[^\w./ …-]|_(?![^\W_])|(?<![^\W_])_", lambda c: f"#{ord(c[0])};", text)
