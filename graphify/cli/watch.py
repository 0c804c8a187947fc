"""`graphify watch`."""

from __future__ import annotations

import sys
import time
from contextlib import suppress

from graphify.cli import options, summary, terminal
from graphify.features.update.watch import Event, Refreshed, watch
from graphify.model.errors import describe_os_error
from graphify.model.text import count, one_line


def command(path: options.Root = None) -> None:
    """Keep a local graph current as files are saved, until Ctrl-C.

    A tracked graph's files are left to commits; only the store behind the answers is kept ready.
    """
    with suppress(KeyboardInterrupt), options.open_project(path) as project:
        terminal.say(f"Watching {one_line(str(project.root))}. Ctrl-C ends it.")
        sys.stdout.flush()
        for event in watch(project):
            _tell(event, f"{summary.shown(project.out)}/")
            sys.stdout.flush()


def _tell(event: Event, out: str) -> None:
    if isinstance(event, OSError):
        terminal.warn(describe_os_error(event))
    elif not isinstance(event, Refreshed):
        terminal.warn(str(event))
    else:
        if event.written is None:
            files = f"Answers are current; {out} is tracked, so it is left to commits."
        elif event.written:
            files = f"Updated {count(len(event.written), 'file')} in {out}"
        else:
            files = f"No change in {out}"
        terminal.say(f"{time.strftime('%H:%M:%S')} {summary.size(event.counts)}. {files}")
