"""A lesson about one node, and how answers show it. Every answer loads this, so it is light."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from graphify.model.graph import Node

if TYPE_CHECKING:
    from graphify.features.memory.results import Result

PREFERRED, TENTATIVE, CONTESTED = STATUSES = ("preferred", "tentative", "contested")

_SHOWN = 3
_LONGEST = 200


class Citation(NamedTuple):
    result: Result
    #: Whether the node's code has changed since; None if the result does not record it.
    stale: bool | None


class Lesson(NamedTuple):
    node: Node
    status: str
    score: float
    #: The sign of the score, however small: `useful`, `against`, or "" for a tie.
    leaning: str
    #: How many results count for the node, and how many against it.
    useful: int
    against: int
    stale: bool | None
    #: Newest first.
    citations: tuple[Citation, ...]


#: By node id.
Lessons = Mapping[str, Lesson]
NO_LESSONS: Lessons = MappingProxyType({})


def mark(lesson: Lesson) -> str:
    """Return `preferred`, or as much as `contested, leaning against, stale`."""
    words = [lesson.status]
    if lesson.status == CONTESTED and lesson.leaning:
        words.append(f"leaning {lesson.leaning}")
    return ", ".join([*words, "stale"] if lesson.stale else words)


def suffix(lessons: Lessons, id: str) -> str:
    """Return what to put after a node's line: its mark, if it has one."""
    return f" [memory: {mark(lessons[id])}]" if id in lessons else ""


def tally(lesson: Lesson) -> str:
    return f"{lesson.useful} useful, {lesson.against} against, score {lesson.score:+z.2f}"


def details(lesson: Lesson | None) -> Iterator[str]:
    """Yield the lines for a node that an answer is about."""
    if lesson is None:
        return
    yield f"Memory: {mark(lesson)} ({tally(lesson)})"
    if lesson.stale:
        yield "  Its code has changed since these results were saved."
    elif lesson.stale is None:
        yield "  Whether its code has changed since is not known."
    for result, stale in lesson.citations[:_SHOWN]:
        correction = f" -> {shortened(result.correction)}" if result.correction else ""
        outcome = f"{result.outcome}{' (earlier code)' if stale else ''}"
        yield f"  {result.date.date()} {outcome}: {shortened(result.question)}{correction}"
    if len(lesson.citations) > _SHOWN:
        yield f"  and {len(lesson.citations) - _SHOWN:,} more, which --json lists."


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def records(lessons: Lessons) -> dict[str, Any]:
    return {id: record(lesson) for id, lesson in lessons.items()}


def record(lesson: Lesson) -> dict[str, Any]:
    return {
        "status": lesson.status,
        "score": round(lesson.score, 6) or 0.0,
        "leaning": lesson.leaning,
        "uses": lesson.useful,
        "against": lesson.against,
        "stale": lesson.stale,
        "provenance": [
            {
                "file": result.file,
                "date": result.date.isoformat(),
                "question": result.question,
                "outcome": result.outcome,
                "correction": result.correction,
                "stale": stale,
            }
            for result, stale in lesson.citations
        ],
    }
