"""One line of progress on a terminal, and nothing anywhere else."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: Work that ends sooner shows nothing, and the line changes no more often than this.
_SECONDS = 0.1
_WIDTH = 24
_STAGES = {"parse": "Parsing", "link": "Linking", "replay": "Replaying", "ask": "Asking"}


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """Yield a function of (stage, done, total) that draws the line, which is erased at the end."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield None
        return
    due, shown = time.monotonic() + _SECONDS, 0

    def draw(stage: str, done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            bar = "#" * (_WIDTH * done // max(total, 1))
            line = f"{_STAGES.get(stage, stage)} [{bar:<{_WIDTH}}] {done:,}/{total:,}"
            due, shown = time.monotonic() + _SECONDS, max(shown, len(line))
            _replace_line(line.ljust(shown))

    try:
        yield draw
    finally:
        if shown:
            _replace_line(" " * shown + "\r")


def _replace_line(text: str) -> None:
    sys.stderr.write(f"\r{text}")
    sys.stderr.flush()
