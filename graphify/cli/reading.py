"""What the commands that ask the graph share: opening it, finding a name, and printing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Option
from graphify.cli.progress import progress
from graphify.features.ask.budget import BUDGET, within
from graphify.model.errors import GraphifyError
from graphify.model.text import one_line
from graphify.project.project import Project
from graphify.project.reader import Reader, read_graph
from graphify.query.names import NameNotResolved

Budget = Annotated[
    int | None, Option("--budget", f"At most this many tokens; by default {BUDGET}.", "N", least=1)
]


def open_reader(
    as_json: bool, graph_file: str | None = None, at: str | None = None
) -> AbstractContextManager[Reader]:
    """Open the graph to ask. What is imported before entering it costs no time: git is at work."""
    if graph_file is None:
        _refuse_home()
    stack = ExitStack()
    graph = read_graph(".", graph_file, at, stack.enter_context(progress()))

    @contextmanager
    def opened() -> Iterator[Reader]:
        from graphify.features.hooks.managers import restore_hooks

        with stack, offering_names(as_json), graph as reader:
            repo = reader.project.repo if reader.project else None
            if repo and (note := restore_hooks(repo)):
                terminal.warn(note)
            yield reader

    return opened()


def _refuse_home() -> None:
    """Keep a query that is run in the home folder from indexing all of it."""
    if os.getcwd() == os.path.realpath(os.path.expanduser("~")):
        with Project.find() as project:
            if project.repo is None and not project.out.exists():
                raise GraphifyError(
                    "This is your home folder, which has no graph. Go to a project's folder, "
                    "or run `graphify .` first to read everything here."
                )


@contextmanager
def offering_names(as_json: bool) -> Iterator[None]:
    """List the candidates if a name matches several nodes or none."""
    try:
        yield
    except NameNotResolved as error:
        from graphify.features.ask import records, text

        if as_json:
            terminal.say_json(records.name_not_resolved(error))
        else:
            error.args = (_joined(text.name_not_resolved(error)),)
        raise


def say_lines(lines: Iterable[str], budget: int | None = None) -> None:
    terminal.say(_joined(lines if budget is None else within([*lines], budget)))


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(map(one_line, lines))
