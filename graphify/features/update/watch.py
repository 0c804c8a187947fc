"""`watch`: keep a graph current while its files are edited.

An event only says when to look. What has changed, and whether it is in scope, is the snapshot's
business, so a watched graph obeys the same ignore rules as any other.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from graphify.model.errors import GraphifyError
from graphify.project import layout, local
from graphify.project.folder import BACKUP, holds_foreign_graph
from graphify.project.project import Project
from graphify.project.tracked import TrackedFiles
from graphify.snapshot.staging import staged_entries
from graphify.store.graph import Counts

_TICK_MS = 250
#: Between attempts after a failure, and between looks where the system gives no events.
_RETRY_SECONDS = 2.0


class Refreshed(NamedTuple):
    counts: Counts
    #: The files that changed in the output folder. None if git tracks it, so that none may.
    written: list[str] | None


#: A sentence is a remark for the user.
Event = Refreshed | GraphifyError | OSError | str


class Watcher:
    """Decides, at each tick, whether there is work, and does it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        #: When to refresh next; None if nothing is waiting.
        self._due: float | None = 0.0
        #: The state of the files as we left them; None if they are not ours to write.
        self._left: str | None = None
        self._last: Refreshed | None = None
        self._trouble = ""

    def tick(self, changed: bool) -> Iterator[Event]:
        """Yield what the user should be told. Raises only if there is nothing left to watch."""
        project = self._project
        if not project.root.is_dir():
            raise GraphifyError(f"{project.root} no longer exists, so there is nothing to watch.")
        # A hook writes HEAD's graph, which lacks whatever is not committed.
        if changed or (self._left is not None and self._left != local.written_from(project.out)):
            self._due, self._left = 0.0, None
        if self._due is None or time.monotonic() < self._due:
            return
        try:
            # Opened anew, since the store may be deleted at any time.
            with Project(project.root, project.repo, project.prefix, project.out) as fresh:
                events = self._refresh(fresh)
        except (GraphifyError, OSError) as error:
            self._due, self._left = time.monotonic() + _RETRY_SECONDS, None
            events = [] if str(error) == self._trouble else [error]
            self._trouble = str(error)
        yield from events

    def _refresh(self, project: Project) -> list[Event]:
        notes: list[Event] = []
        with project.index.lock():
            store = project.current()
            # Asked only now, because a checkout may have begun during the build.
            written: list[str] | None = None if _belongs_to_git(project) else []
            if written is not None and local.written_from(project.out) != store.state:
                if _git_is_busy(project):
                    return self._wait_for_git()
                if holds_foreign_graph(project.out):
                    notes.append(f"The graph.json that another tool wrote is kept as {BACKUP}.")
                written = local.write(project, store, verify=self._last is None)
            now = Refreshed(store.counts(), written)
            self._left = None if written is None else store.state
        is_news = self._trouble or written or self._last != now
        self._due, self._trouble = None, ""
        self._last = now._replace(written=None if written is None else [])
        return [now, *notes] if is_news else notes

    def _wait_for_git(self) -> list[Event]:
        """Wait for git's lock, silently the first time: most locks last a moment."""
        if not self._due:
            self._due = time.monotonic() + _RETRY_SECONDS
            return []
        raise GraphifyError("waiting for git. If none is running, remove its index.lock.")


def watch(project: Project) -> Iterator[Event]:
    """Refresh the graph now and after every change, without end."""
    if project.repo:
        project.repository(work_tree=True)
    watcher = Watcher(project)
    while True:
        started = False
        try:
            with closing(_ticks(project)) as ticks:
                for changed in ticks:
                    # The first refresh runs after watching has started, so that no edit is missed.
                    yield from watcher.tick(changed or not started)
                    started = True
        # A folder that vanishes, or a name that is not UTF-8, can end the stream of events.
        except (OSError, RuntimeError) as error:
            if not started:
                yield f"No file events ({error}), so looking every {_RETRY_SECONDS:g} seconds."
                break
    while True:
        yield from watcher.tick(True)
        time.sleep(_RETRY_SECONDS)


def may_matter(project: Project) -> Callable[[str], bool]:
    """Return a filter that rejects changes to the output and to git's internal files."""
    # The index says which ignored files are tracked all the same, and whether the graph is.
    index = project.repo.git_dir / "index" if project.repo else None

    def test(name: str) -> bool:
        path = Path(name)
        if path == index or not path.is_relative_to(project.root):
            return True
        parts = path.relative_to(project.root).parts
        return not (path.is_relative_to(project.out) or {".git", layout.FOLDER} & {*parts})

    return test


def _ticks(project: Project) -> Generator[bool, None, None]:
    """Yield, a few times a second, whether anything has changed."""
    import watchfiles

    matters = may_matter(project)
    # Filtering here rather than in watchfiles keeps the ticks coming while only output changes.
    for changes in watchfiles.watch(
        project.root,
        watch_filter=None,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        yield any(matters(path) for _, path in changes)


def _belongs_to_git(project: Project) -> bool:
    """Whether the output is tracked: here, or on the other branches of one older than the graph."""
    if project.settings.track:
        return True
    if project.repo is None or project.out != project.root / layout.FOLDER:
        return False
    tracked = TrackedFiles(project)
    if tracked.names(staged_entries(project.repo, tracked.folder)):
        return True
    return tracked.remembered() and not local.exists(project.out)


def _git_is_busy(project: Project) -> bool:
    """A checkout under way may be putting tracked files where a local graph was."""
    return project.repo is not None and (project.repo.git_dir / "index.lock").exists()
