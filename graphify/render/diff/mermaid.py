"""A small picture of a diff: what changed, and what uses it directly."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from graphify.analysis.diff import Diff
from graphify.analysis.matching import owner_id
from graphify.model import ids, kinds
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
    spellings = Counter(map(short, names))
    for id, name in names.items():
        label = _label(short(id) if spellings[short(id)] == 1 else id)
        note, style = (f"<br>({marks[id]})", f":::{marks[id]}") if id in marks else ("", "")
        lines.append(f'  {name}["{label}{note}"]{style}')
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
    classes = {pair.new.id for pair in diff.changed if pair.new.kind in kinds.CONTAINERS}
    direct = [e for e in diff.impact.affected if e.depth == 1 and not _in_test(e.node.id)]
    yield from ((each.node.id, "-->", each.origin) for each in direct if each.origin not in classes)
    # A new class stands for its members, and a class for its constructor.
    added = {node.id for node in diff.added if node.kind != "file"}
    owners = {node.id: owner_id(node) for node in diff.added if owner_id(node) in added}
    made = {edge.target for _, edge in diff.added_edges if edge.relation == "instantiates"}
    for path, edge in diff.added_edges:
        source, target = (owners.get(id, id) for id in (edge.source, edge.target))
        telling = edge.relation not in OWNERSHIP | IMPORTING and not is_test(path)
        if telling and source != target and target.rpartition(".")[0] not in made:
            yield source, "-- new -->", target
    yield from ((each.node.id, "-->", each.origin) for each in direct if each.origin in classes)


def _in_test(id: str) -> bool:
    return is_test(ids.split_id(id)[0])


def _label(name: str) -> str:
    """Spell all but plain letters as entities: Mermaid reads HTML and Markdown in a label."""
    text = printable(name)
    text = text if len(text) <= _LABEL else f"…{text[-_LABEL:]}"
    return re.sub(r"[^\w./ …-]|_(?![^\W_])|(?<![^\W_])_", lambda c: f"#{ord(c[0])};", text)
