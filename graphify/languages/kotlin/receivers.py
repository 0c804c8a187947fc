"""The implicit receivers at a place: those of extensions and lambdas, and a smart-cast `this`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator

from graphify.languages.syntax import Builder
from graphify.model.expressions import Expr

#: A lambda's receiver is spelled with those around it, so its size doubles with each level.
MAX_DEPTH = 6


class Frame:
    """A stretch of source with a receiver of its own. That of a class hides those around it."""

    def __init__(self, start: int, end: int, receiver: Callable[[], Expr] | None, label: str):
        self.start, self.end, self.label = start, end, label
        self.is_class = receiver is None
        self.outer: Frame | None = None
        self.depth = 0
        self._pending = receiver
        self._receiver: Expr = None

    def receiver(self) -> Expr:
        pending, self._pending = self._pending, None
        if pending and self.depth < MAX_DEPTH:
            self._receiver = pending()
        return self._receiver


def enter(
    b: Builder, start: int, end: int, receiver: Callable[[], Expr] | None, label: str = ""
) -> None:
    """Record a frame. Frames must be entered in source order."""
    frame = Frame(start, end, receiver, label)
    frame.outer = next(around(b, start), None)
    frame.depth = frame.outer.depth + 1 if frame.outer and receiver else 0
    b.memory.setdefault("frames", []).append(frame)


def around(b: Builder, position: int) -> Iterator[Frame]:
    """The frames that hold a position, innermost first."""
    frames: list[Frame] = b.memory.get("frames", [])
    index = bisect_right(frames, position, key=lambda frame: frame.start)
    frame = frames[index - 1] if index else None
    while frame:
        if position < frame.end:
            yield frame
        frame = frame.outer


def at(b: Builder, position: int) -> tuple[Expr, ...]:
    """The receivers that come before the innermost class's own."""
    found = []
    for frame in around(b, position):
        if frame.is_class:
            break
        if receiver := frame.receiver():
            found.append(receiver)
    return tuple(found)
