"""Arguments that several commands take, and what they stand for."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.workflows.choices import Choices
from graphify.workflows.project import Project

Root = Annotated[
    str | None,
    typer.Argument(
        metavar="PATH",
        help="The graph's root. By default the nearest graph, or the top of the repository.",
        show_default=False,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CodeOnly = Annotated[
    bool | None,
    typer.Option(
        "--code-only/--no-code-only", help="Leave out documents and media.", show_default=False
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(
        "--exclude",
        metavar="PATTERN",
        help="Leave out what matches, in .gitignore's syntax. May be repeated.",
    ),
]
Gitignore = Annotated[
    bool | None,
    typer.Option(
        "--gitignore/--no-gitignore",
        help="Whether .gitignore hides untracked files, as it does by default.",
        show_default=False,
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(
        "--max-workers", min=1, metavar="N", help="Use at most N processes. By default, all cores."
    ),
]
NoViz = Annotated[bool, typer.Option("--no-viz", help="Do not write graph.html.")]
GraphFile = Annotated[
    str | None,
    typer.Option("--graph", metavar="FILE", help="Read this graph.json, ours or Graphify's."),
]
At = Annotated[
    str | None, typer.Option("--at", metavar="REV", help="Read the graph of this revision.")
]


def _above_zero(resolution: float | None) -> float | None:
    if resolution is not None:
        from graphify.analysis.communities import check_resolution

        check_resolution(resolution)
    return resolution


Resolution = Annotated[
    float | None,
    typer.Option(
        "--resolution",
        metavar="NUMBER",
        callback=_above_zero,
        help="Above 1 gives more and smaller communities, below 1 fewer.",
    ),
]


def open_project(root: str | None, out: str | None = None) -> Project:
    """Return the project at the folder that was named, or else the one around us."""
    return Project.find(".", out) if root is None else Project.at(root, out)


def choices(code_only: bool | None, exclude: list[str] | None, gitignore: bool | None) -> Choices:
    # `--exclude ""` is how the remembered patterns are forgotten.
    return Choices(code_only, tuple(filter(None, exclude)) if exclude else None, gitignore)
