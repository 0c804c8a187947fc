"""A symbol's log as lines of text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphify.features.history.log import Event, Log


def record(found: Log) -> dict[str, Any]:
    events = [*map(_event, found.events)]
    return {**_ends(found.subject), "shallow": found.cut_off, "events": events}


def _ends(ids: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(("symbol", "target"), ids, strict=False))


def _event(event: Event) -> dict[str, Any]:
    return {
        **event.commit.record(),
        "change": event.change,
        "before": _ends(event.before) or None,
        "after": _ends(event.after) or None,
        "relations": event.relations,
    }


def lines(found: Log) -> Iterator[str]:
    yield f"History of {' -> '.join(found.subject)}"
    if not found.events:
        yield "No such dependency was found. A reference that could not be resolved makes none."
    for commit, change, before, after, relations in found.events:
        yield ""
        yield f"{commit.time.date()}  {commit.id[:8]}  {commit.subject}"
        how = f" [{', '.join(relations)}]" if relations else ""
        yield f"  {change:<8}  {' -> '.join(after or before)}{how}"
        if before and after:
            yield f"      from  {' -> '.join(before)}"
