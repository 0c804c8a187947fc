"""Arguments that several commands take, in typer's terms."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import scope
from graphify.cli.plain import note
from graphify.cli.scope import choices as choices
from graphify.cli.scope import open_project as open_project

Root = Annotated[str | None, note(scope.ROOT)]
CodeOnly = Annotated[bool | None, note(scope.CODE_ONLY)]
Exclude = Annotated[list[str] | None, note(scope.EXCLUDE)]
Gitignore = Annotated[bool | None, note(scope.GITIGNORE)]
Workers = Annotated[int | None, note(scope.WORKERS)]
NoViz = Annotated[bool, note(scope.NO_VIZ)]
Resolution = Annotated[float | None, note(scope.RESOLUTION)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
GraphFile = Annotated[
    str | None,
    typer.Option("--graph", metavar="FILE", help="Read this graph.json, ours or Graphify's."),
]
At = Annotated[
    str | None, typer.Option("--at", metavar="REV", help="Read the graph of this revision.")
]
