"""The call-flow page: for each community, where calls start and what they reach. No scripts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from graphify.features.report.subject import Subject
from graphify.model import ids
from graphify.model.graph import EXTERNAL, EXTRACTED, Edge
from graphify.pages.atlas import of_product
from graphify.pages.page import page, text
from graphify.query.network import Network
from graphify.query.product import roles

_SECTIONS, _FLOWS, _DEPTH, _ROWS = 15, 2, 3, 8
_BOX, _COLUMN, _ROW = 225, 290, 50

_Calls = dict[str, list[Edge]]


def callflow(subject: Subject) -> bytes:
    network = subject.network
    calls: _Calls = defaultdict(list)
    for edge in network.edges:
        in_test = network.paths[edge.source] in network.tests
        if edge.relation == "calls" and network.paths[edge.target] and not in_test:
            calls[edge.source].append(edge)
    uses = (use for file in network.files for use in file.unresolved if use.reason != EXTERNAL)
    unknown = Counter(use.source for use in uses if use.relation == "calls")
    sections: list[str] = []
    product = of_product(subject.partition, roles(network))
    for community in sorted(product, key=lambda each: -len(each.members)):
        if len(sections) < _SECTIONS and (flows := _flows(community.members, calls)):
            figures = "".join(_figure(network, columns, calls, unknown) for columns in flows)
            sections.append(f"<h3>{text(community.name)}</h3>\n{figures}")
    about = (
        f"The widest call flows of the largest communities, without tests, to depth {_DEPTH} and "
        f"{_ROWS} callees a step. Calls run from left to right; dashed ones are inferred. "
        "+3 on a box stands for three callees with no line from it. Its unresolved calls are "
        "counted beside its place."
        if sections
        else "No calls outside tests were resolved."
    )
    title = f"Call flows of {subject.title}"
    head = f'<body class="document"><article><h1>{text(title)}</h1><p class="uses">{about}</p>'
    return page(title, "\n".join([head, *sections, "</article>"]))


def _flows(members: list[str], calls: _Calls) -> list[list[list[str]]]:
    """Return the flows that reach most, leaving out one that mostly repeats another."""
    flows = [_columns(id, calls) for id in members if id in calls]
    chosen: list[list[list[str]]] = []
    shown: set[str] = set()
    for columns in sorted(flows, key=lambda columns: -sum(map(len, columns))):
        reached = {id for column in columns for id in column}
        if len(chosen) < _FLOWS and len(columns) > 1 and 2 * len(reached & shown) < len(reached):
            chosen.append(columns)
            shown |= reached
    return chosen


def _columns(start: str, calls: _Calls) -> list[list[str]]:
    columns, seen = [[start]], {start}
    for _ in range(_DEPTH):
        edges = (e for id in columns[-1] for e in sorted(calls.get(id, ()), key=lambda e: e.lines))
        column = [*dict.fromkeys(edge.target for edge in edges if edge.target not in seen)][:_ROWS]
        if not column:
            break
        columns.append(column)
        seen.update(column)
    return columns


def _figure(
    network: Network, columns: list[list[str]], calls: _Calls, unknown: Counter[str]
) -> str:
    height = max(map(len, columns)) * _ROW
    places = {
        id: (1 + depth * _COLUMN, height // 2 + (2 * row + 1 - len(column)) * _ROW // 2)
        for depth, column in enumerate(columns)
        for row, id in enumerate(column)
    }
    shapes = "\n".join(_shapes(network, places, calls, unknown))
    width = _DEPTH * _COLUMN + _BOX + 10
    return (
        f'<figure tabindex="0"><svg width="{width}" height="{height}">\n{shapes}\n</svg></figure>'
    )


def _shapes(
    network: Network, places: dict[str, tuple[int, int]], calls: _Calls, unknown: Counter[str]
) -> Iterator[str]:
    for id, (x, y) in places.items():
        left_out = []
        for edge in calls.get(id, ()):
            to_x, to_y = places.get(edge.target, (0, 0))
            if to_x == x + _COLUMN:
                bend = (x + _BOX + to_x) // 2
                kind = "extracted" if edge.score == EXTRACTED else "inferred"
                curve = f"M{x + _BOX},{y}C{bend},{y} {bend},{to_y} {to_x},{to_y}"
                yield f'<path class="{kind}" d="{curve}"/>'
            else:
                left_out.append(ids.short_name(edge.target))
        node = network.nodes[id]
        place = network.paths[id] + (f":{node.line}" if node.line else "")
        place += f", {unknown[id]} unresolved" if unknown[id] else ""
        yield (
            f"<g><title>{text(id)}</title>"
            f'<rect x="{x}" y="{y - 20}" width="{_BOX}" height="40" rx="8"/>'
            f'<text x="{x + 10}" y="{y - 3}">{_tail(ids.split_id(id)[1] or node.name, 30)}</text>'
            f'<text x="{x + 10}" y="{y + 12}">{_tail(place, 38)}</text></g>'
        )
        if left_out:
            yield (
                f'<g class="omitted"><title>Also calls {text(", ".join(left_out))}</title>'
                f'<rect x="{x + _BOX - 26}" y="{y - 24}" width="34" height="15" rx="7"/>'
                f'<text x="{x + _BOX - 9}" y="{y - 13}">+{len(left_out)}</text></g>'
            )


def _tail(name: str, most: int) -> str:
    return text(name if len(name) <= most else f"…{name[1 - most :]}")
