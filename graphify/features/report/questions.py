"""Questions that this graph raises and can answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphify.features.report.gaps import Gaps
from graphify.features.report.surprises import Surprise
from graphify.model.ids import short_name
from graphify.model.text import count
from graphify.query.cycles import Cycle
from graphify.query.hubs import Hub


class Question(NamedTuple):
    #: With `{}` for each of `names`, so that a page can mark those up.
    template: str
    names: tuple[str, ...]
    why: str
    #: The arguments of the `graphify` command to start with.
    command: tuple[str, ...]

    def worded(self, mark: Callable[[str], str] = str) -> str:
        return self.template.format(*map(mark, self.names))

    @property
    def text(self) -> str:
        return self.worded()


def suggested_questions(
    hubs: Sequence[Hub], surprises: Sequence[Surprise], cycles: Sequence[Cycle], gaps: Gaps
) -> list[Question]:
    found = [
        Question(
            "What would a change to {} break?",
            (short_name(hub.node.id),),
            f"It has {count(hub.degree, 'edge')}.",
            ("affected", hub.node.id),
        )
        for hub in hubs[:2]
    ]
    found += [
        Question(
            "Why does {} need {}?",
            (short_name(edge.source), short_name(edge.target)),
            "Little else joins their communities.",
            ("explain", edge.source),
        )
        for edge, *_ in surprises[:2]
    ]
    found += [
        Question(
            "Could {} do without {}?",
            (loop[-1], loop[0]),
            "That import closes a cycle.",
            ("explain", loop[-1]),
        )
        for _, loop, _ in cycles[:1]
    ]
    found += [
        Question(
            "Is {} still needed?",
            (node.name,),
            "Nothing in the project is known to use it.",
            ("affected", node.id),
        )
        for node in gaps.unused[:1]
    ]
    return found
