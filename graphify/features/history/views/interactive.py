"""history.html: one offline page."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import Any

import orjson

from graphify.features.history.views.series import COLOURS, History, Row, layers
from graphify.model.ids import split_id
from graphify.pages.page import asset, page

_JUMPS = 10
_MEASURES = ("nodes", "edges", "files")
_KEPT = ("date", "time", "commit", "subject", *_MEASURES, "cycles", "files_in_cycles")


def html(history: History) -> bytes:
    rows = sorted(history.checkpoints, key=lambda row: row["time"])
    views = [(split, measure) for split in ("folders", "languages") for measure in _MEASURES]
    data = {
        "title": history.title,
        "every": history.every,
        "rows": [
            {key: row[key] for key in (*_KEPT, "unknown_share", "not_parsed")} for row in rows
        ],
        "tags": history.tags,
        "stacks": {
            f"{split} {measure}": [layer._asdict() for layer in layers(rows, split, measure)]
            for split, measure in (*views, ("relations", "edges"))
        },
        "hubs": _hubs(rows),
        "jumps": _jumps(history.checkpoints),
    }
    text = orjson.dumps(data).decode().replace("<", "\\u003c")
    scripts, libraries = ("dom.js", "history.js"), ("vendor/charts/chart.umd.min.js",)
    title = f"History of {history.title}"
    return page(title, asset("history.html"), scripts, libraries, text, ["history.css"])


def _hubs(rows: list[Row]) -> list[dict[str, Any]]:
    """Today's three largest hubs and the largest over time, with gaps outside the top ten."""
    degrees = _under_last_ids([{hub["id"]: hub["degree"] for hub in row["hubs"]} for row in rows])
    weights: Counter[str] = Counter()
    for found in degrees:
        weights.update(found)
    chosen = dict.fromkeys([*list(degrees[-1])[:3], *(id for id, _ in weights.most_common())])
    return [
        {"name": id, "colour": colour, "values": [found.get(id) for found in degrees]}
        for id, colour in zip(chosen, COLOURS, strict=False)
    ]


def _under_last_ids(degrees: list[dict[str, int]]) -> list[dict[str, int]]:
    """Join the series of a hub that moved to another file, under its last id."""
    last: dict[str, str] = {}
    renamed = degrees[-1:]
    for later, earlier in pairwise(reversed(degrees)):
        came = {split_id(id)[1]: id for id in later if id not in earlier}
        heirs = {id: id if id in later else came.pop(split_id(id)[1], id) for id in earlier}
        last = {id: last.get(heir, heir) for id, heir in heirs.items()}
        renamed.append({last[id]: degree for id, degree in earlier.items()})
    return renamed[::-1]


def _jumps(rows: list[Row]) -> list[dict[str, Any]]:
    """The steps that changed the number of nodes most, each with the folders behind it."""
    steps = sorted(pairwise(rows), key=lambda pair: -abs(pair[1]["nodes"] - pair[0]["nodes"]))
    jumps = []
    for old, new in steps[:_JUMPS]:
        folders = Counter({name: part["nodes"] for name, part in new["folders"].items()})
        folders.subtract({name: part["nodes"] for name, part in old["folders"].items()})
        moved = sorted(filter(folders.get, folders), key=lambda name: -abs(folders[name]))
        if moved:
            jumps.append(
                {
                    **{key: new[key] for key in ("date", "time", "commit", "subject")},
                    **{measure: new[measure] - old[measure] for measure in _MEASURES},
                    "after": old["commit"],
                    "folders": [(name, folders[name]) for name in moved[:3]],
                }
            )
    return jumps
