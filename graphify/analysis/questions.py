"""Questions that this graph raises and can answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graphify.analysis.cycles import Cycle
from graphify.analysis.gaps import Gaps
from graphify.analysis.hubs import Hub
from graphify.analysis.surprises import Surprise
from graphify.model import ids


class Question(NamedTuple):
    text: str
    why: str
    #: The arguments of the `graphify` command to start with.
    command: tuple[str, ...]


def suggested_questions(
    hubs: Sequence[Hub], surprises: Sequence[Surprise], cycles: Sequence[Cycle], gaps: Gaps
) -> list[Question]:
    found = [
        Question(
            f"What would a change to {_name(hub.node.id)} break?",
            f"It has {hub.degree:,} edge{'s' * (hub.degree != 1)}.",
            ("affected", hub.node.id),
        )
        for hub in hubs[:2]
    ]
    found += [
        Question(
            f"Why does {_name(edge.source)} need {_name(edge.target)}?",
            "Little else joins their communities.",
            ("explain", edge.source),
        )
        for edge, *_ in surprises[:2]
    ]
    found += [
        Question(
            f"Could {loop[-1]} do without {loop[0]}?",
            "That import closes a cycle.",
            ("explain", loop[-1]),
        )
        for _, loop, _ in cycles[:1]
    ]
    found += [
        Question(
            f"Is {node.name} still needed?",
            "Nothing in the project is known to use it.",
            ("affected", node.id),
        )
        for node in gaps.unused[:1]
    ]
    return found


def _name(id: str) -> str:
    return ids.split_id(id)[1] or id
