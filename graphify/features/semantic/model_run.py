"""What every use of a model goes through: its options, the notice, the lock and the ledger."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from graphify.features.report.writing import hide_output
from graphify.features.semantic.backends.caller import Caller, Usage
from graphify.features.semantic.backends.providers import Backend
from graphify.model.errors import GraphifyError
from graphify.project import layout
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project
from graphify.store.lock import FileLock

LEDGER = layout.USAGE
_TIMEOUT = 600


class Limits(NamedTuple):
    """None stands for the default."""

    max_tokens: int | None = None
    concurrency: int | None = None
    timeout: int | None = None


class Notice(NamedTuple):
    """What is about to be sent."""

    #: The files or the communities, each with about how many tokens it takes.
    items: dict[str, int]
    requests: int


class Result(NamedTuple):
    #: The files or the communities that are finished, and that failed, with the reason.
    done: list[str]
    failed: dict[str, str]
    #: Why the run ended early, if it did.
    stopped: str
    usage: Usage


class Run:
    """A caller whose usage goes into the ledger as it grows, so that a killed run is there too."""

    def __init__(self, project: Project, backend: Backend, command: str, caller: Caller) -> None:
        self.caller = caller
        caller.meanwhile = self.record
        self.done: list[str] = []
        self.failed: dict[str, str] = {}
        self._out = project.out
        earlier = (read_file(project.out, LEDGER) or b"").rstrip(b"\n")
        self._earlier = earlier and earlier + b"\n"
        self._head = {
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "command": command,
            "backend": backend.name,
            "url": backend.url,
            "model": backend.model,
        }

    def record(self, ending: str = "interrupted") -> None:
        counts = {"done": len(self.done), "failed": len(self.failed), "ending": ending}
        line = json.dumps({**self._head, **asdict(self.caller.usage), **counts})
        write_files(self._out, {LEDGER: self._earlier + line.encode() + b"\n"})

    def result(self) -> Result:
        return Result(self.done, self.failed, self.caller.stopped, self.caller.usage)


@contextmanager
def running(
    project: Project, backend: Backend, limits: Limits, command: str, announce: Callable[[], None]
) -> Iterator[Run]:
    """Run the checks that need no request, print the notice, and then allow requests."""
    client = backend.connect(limits.timeout or _TIMEOUT)
    concurrency = limits.concurrency or backend.provider.concurrency
    caller = Caller(backend, client, concurrency, limits.max_tokens)
    with _alone(state_file(project, "model.lock")):
        hide_output(project)
        run = Run(project, backend, command, caller)
        run.record()
        announce()
        try:
            yield run
        except BaseException:
            caller.stop("interrupted")
            run.record()
            raise
        run.record("stopped" if caller.stopped else "finished")


def state_file(project: Project, name: str) -> Path:
    if file := project.cache_file(name):
        return file
    raise GraphifyError(
        f"Cannot write {project.state_file(name)}, so replies would be lost. Check its permissions."
    )


@contextmanager
def _alone(lock: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(str(lock)).hold(0))
        except sqlite3.OperationalError:
            raise GraphifyError(
                "Another run is calling a model for this graph, and this one would pay for the "
                "same again. Wait for it to end."
            ) from None
        yield
