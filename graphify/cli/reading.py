"""What the commands that ask the graph share: opening it, finding a name, and printing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from graphify.cli import terminal
from graphify.cli.progress import progress
from graphify.model.graph import Node
from graphify.model.ids import SEPARATOR
from graphify.query import records, text
from graphify.query.graph import Graph
from graphify.query.names import NameNotResolved, resolve
from graphify.snapshot.paths import escaped
from graphify.workflows.project import Project


class Reader(NamedTuple):
    graph: Graph
    root: Path

    def node(self, name: str) -> Node:
        """Resolve a name, whose path may be absolute or start at the current folder."""
        path, separator, symbol = name.partition(SEPARATOR)
        if os.path.isabs(path) and (inside := self._from_root(path)):
            return resolve(self.graph, f"{inside}{separator}{symbol}")
        return resolve(self.graph, name, escaped(self._from_root(".")))

    def _from_root(self, path: str) -> str:
        whole = Path(os.path.realpath(path))
        return whole.relative_to(self.root).as_posix() if whole.is_relative_to(self.root) else ""


@contextmanager
def open_reader(as_json: bool) -> Iterator[Reader]:
    """Yield the work tree's graph. A name that is not one node ends the command, with offers."""
    try:
        with Project.find() as project, progress() as show, project.reading(show) as store:
            yield Reader(store, project.root)
    except NameNotResolved as error:
        if as_json:
            terminal.say_json(records.name_not_resolved(error))
        else:
            error.args = (_joined(text.name_not_resolved(error)),)
        raise


def say_lines(lines: Iterable[str]) -> None:
    terminal.say(_joined(lines))


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(map(terminal.one_line, lines))
