"""Questions that this graph raises and can answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphify.analysis.cycles import Cycle
from graphify.analysis.gaps import Gaps
from graphify.analysis.hubs import Hub
from graphify.analysis.surprises import Surprise
from graphify.model import ids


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
            (_name(hub.node.id),),
            f"It has {hub.degree:,} edge{'s' * (hub.degree != 1)}.",
            ("affected", hub.node.id),
        )
        for hub in hubs[:2]
    ]
    found += [
        Question(
            "Why does {} need {}?",
            (_name(edge.source), _name(edge.target)),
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


def _name(id: str) -> str:
    return ids.split_id(id)[1] or id
