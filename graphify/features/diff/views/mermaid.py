"""A small picture of a diff: what changed, and what uses it directly."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from graphify.features.diff.comparison import Diff
from graphify.features.diff.views import focus
from graphify.model import ids
from graphify.model.graph import IMPORTING, OWNERSHIP
from graphify.model.ids import short_name
from graphify.pages.markup import printable
from graphify.query.matching import owner_id

_NODES = 12
_ARROWS = 16
#: So that one much-used symbol does not fill the picture.
_ARROWS_PER_TARGET = 4
_ALONE = 4
_LABEL = 56
#: Text has its own colour, since GitHub's themes would make it white on these.
_STYLES = {
    "added": "fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "changed": "fill:#fff8c5,stroke:#9a6700,color:#1f2328",
    "moved": "fill:#ddf4ff,stroke:#0969da,color:#1f2328",
    "renamed": "fill:#ddf4ff,stroke:#0969da,color:#1f2328",
    "removed": "fill:#ffebe9,stroke:#cf222e,color:#1f2328",
}


def picture(diff: Diff) -> str:
    """Return a fenced Mermaid block; "" if no symbol outside tests changed."""
    marks = {
        **{
            node.id: "moved" if pair.old.name == pair.new.name else "renamed"
            for pair in diff.moved
            for node in pair[:2]
        },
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
    # What changed is shown even if nothing uses it.
    named = (*chain(*focus.edits(diff).values()), *(p.new for p in focus.own_moves(diff.moved)))
    alone = [n.id for n in named if n.id not in names and focus.is_code(diff, n)]
    for id in alone[: min(_ALONE, _NODES - len(names))]:
        names.setdefault(id, f"n{len(names)}")
    if not names:
        return ""
    lines = ["```mermaid", "flowchart LR"]
    spellings = Counter(map(short_name, names))
    for id, name in names.items():
        label = _caption(id, spellings[short_name(id)])
        note, style = (f"<br>({marks[id]})", f":::{marks[id]}") if id in marks else ("", "")
        lines.append(f'  {name}["{label}{note}"]{style}')
    used = sorted({marks[id] for id in names if id in marks})
    lines += [*arrows.values(), *(f"  classDef {mark} {_STYLES[mark]}" for mark in used), "```"]
    return "\n".join(lines)


def _arrows(diff: Diff) -> Iterator[tuple[str, str, str]]:
    """Yield (source, arrow, target), the most telling first."""
    for broken in diff.broken:
        if broken.target not in ("", broken.source):
            yield broken.source, "-. broken .->", broken.target
    for cycle in diff.new_cycles:
        for source, target in pairwise((*cycle.loop, cycle.loop[0])):
            yield source, "== cycle ==>", target
    for _, use in diff.forbidden:
        yield use.edge.source, "== forbidden ==>", use.edge.target
    new = {(edge.source, edge.target) for _, edge in diff.added_edges}
    loose = focus.retouched(diff)
    # A new class stands for its members.
    added = {node.id for node in diff.added if node.kind != "file"}
    owners = {node.id: owner_id(node) for node in diff.added if owner_id(node) in added}
    named = {node.id for nodes in focus.edits(diff).values() for node in nodes}
    for link in sorted(diff.impact.links, key=lambda link: link not in new):
        source, target = (owners.get(id, id) for id in link)
        if source != target and target not in loose and {source, target} <= named:
            yield source, "-- new -->" if link in new else "-->", target
    for each in focus.dependants(diff):
        if each.depth == 1 and each.origin not in loose:
            yield each.node.id, "-->", each.origin
    made = {edge.target for _, edge in diff.added_edges if edge.relation == "instantiates"}
    for path, edge in diff.added_edges:
        source, target = (owners.get(id, id) for id in (edge.source, edge.target))
        telling = edge.relation not in OWNERSHIP | IMPORTING and edge.source not in diff.test_code
        telling = telling and path not in diff.documents
        holder = target.rpartition(".")[0]  # A class stands for its constructor.
        if telling and source not in (target, holder) and holder not in made:
            yield source, "-- new -->", target


def _caption(id: str, namesakes: int) -> str:
    """A bare or a shared name says little without its file."""
    path, name = ids.split_id(id)
    if not name or not path:
        return _label(name or id)
    place = "/".join(path.split("/")[-2:])
    return _label(name) + (f"<br>{_label(place)}" if namesakes > 1 or "." not in name else "")


def _label(name: str) -> str:
    """Spell all but plain letters as entities: Mermaid reads HTML and Markdown in a label."""
    text = printable(name)
    text = text if len(text) <= _LABEL else f"…{text[-_LABEL:]}"
    return re.sub(r"[^\w./ …-]|_(?![^\W_])|(?<![^\W_])_", lambda c: f"#{ord(c[0])};", text)
