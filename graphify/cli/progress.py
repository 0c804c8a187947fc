"""A progress bar on a terminal, and nothing anywhere else."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

#: Work that ends sooner shows no bar and does not import rich. Also the time between redraws.
_SECONDS = 0.1
_STAGES = {"parse": "Parsing", "link": "Linking", "replay": "Replaying", "ask": "Asking"}


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """Yield a function of (stage, done, total) that draws the bar, which is erased at the end."""
    due = time.monotonic() + _SECONDS

    def draw(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            bar, name = started(), _STAGES.get(stage, stage)
            bar.update(bar.task_ids[0], description=name, completed=done, total=total, refresh=True)
            due = time.monotonic() + _SECONDS

    with ExitStack() as stack:
        started = cache(lambda: stack.enter_context(_bar()))
        yield draw if sys.stderr.isatty() else None


def _bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    console = Console(stderr=True)
    bar = Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        console=console,
        disable=console.is_dumb_terminal,
        transient=True,
        auto_refresh=False,  # Its thread would make forking the workers unsafe.
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    return bar
