"""history.html: one offline page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import orjson

from graphify.features.history.views.series import COLOURS, History, Row, layers
from graphify.model.ids import split_id
from graphify.pages.page import asset, page

_MEASURES = ("nodes", "edges", "files")
_STACKS = [
    *((split, measure) for split in ("folders", "languages") for measure in _MEASURES),
    ("relations", "edges"),
]
#: The page has these as series.
_LEFT_OUT = ("folders", "languages", "relations", "hubs", "references")
_SCRIPTS = ("dom.js", "history-charts.js", "history-changes.js", "history.js")
_LEADERS = 6


def html(history: History) -> bytes:
    rows = history.checkpoints
    hubs = [{hub["id"]: hub["degree"] for hub in row["hubs"]} for row in rows]
    spots = [{s["path"]: s["changes"] * s["dependants"] for s in row["hot_spots"]} for row in rows]
    data = {
        "title": history.title,
        "every": history.every,
        "rows": [{key: row[key] for key in row if key not in _LEFT_OUT} for row in rows],
        "hasRules": history.has_rules,
        "steps": history.steps,
        "jumps": history.jumps,
        "tags": history.tags,
        "stacks": {
            f"{split} {measure}": [layer._asdict() for layer in layers(rows, split, measure)]
            for split, measure in _STACKS
        },
        "hubs": _leaders(hubs, lambda id: split_id(id)[1]),
        "hotSpots": _leaders(spots, lambda path: path.rpartition("/")[2]),
    }
    text = orjson.dumps(data).decode().replace("<", "\\u003c")
    title, libraries = f"History of {history.title}", ["vendor/charts/chart.umd.min.js"]
    return page(title, asset("history.html"), _SCRIPTS, libraries, text, ["history.css"])


def _leaders(rankings: list[dict[str, int]], name: Callable[[str], str]) -> list[Row]:
    """Today's first three and the highest over time, with gaps where they were not ranked."""
    rankings = _under_last_ids(rankings, name)
    weights: Counter[str] = Counter()
    for found in rankings:
        weights.update(found)
    chosen = dict.fromkeys([*list(rankings[-1])[:3], *(id for id, _ in weights.most_common())])
    return [
        {"name": id, "colour": colour, "values": [found.get(id) for found in rankings]}
        for id, colour in zip(chosen, COLOURS[:_LEADERS], strict=False)
    ]


def _under_last_ids(
    rankings: list[dict[str, int]], name: Callable[[str], str]
) -> list[dict[str, int]]:
    """Join the series of what moved and kept its name, under its last id."""
    last: dict[str, str] = {}
    renamed = rankings[-1:]
    for later, earlier in pairwise(reversed(rankings)):
        came = {name(id): id for id in later if id not in earlier}
        heirs = {id: id if id in later else came.pop(name(id), id) for id in earlier}
        last = {id: last.get(heir, heir) for id, heir in heirs.items()}
        renamed.append({last[id]: value for id, value in earlier.items()})
    return renamed[::-1]
