"""`graphify extract`, `graphify update` and `graphify PATH`."""

from __future__ import annotations

import os
from typing import Annotated

import typer

from graphify.analysis.communities import DEFAULT_RESOLUTION
from graphify.cli import options, summary, terminal
from graphify.cli.progress import progress
from graphify.workflows.project import Effort
from graphify.workflows.reports import Clustering
from graphify.workflows.update import update


def command(
    path: options.Root = None,
    code_only: options.CodeOnly = None,
    exclude: options.Exclude = None,
    gitignore: options.Gitignore = None,
    out: Annotated[
        str | None,
        typer.Option("--out", "--output", metavar="FOLDER", help="Write FOLDER/graphify-out/."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Parse every file again, cached or not.")
    ] = False,
    cluster: Annotated[
        bool,
        typer.Option(
            "--cluster/--no-cluster",
            help="Whether to find communities and write GRAPH_REPORT.md and graph.html.",
        ),
    ] = True,
    resolution: options.Resolution = None,
    no_viz: options.NoViz = False,
    max_workers: options.Workers = None,
) -> None:
    """Build the graph, parsing only what has changed.

    `extract` and `update` are the same. A local graph is of the work tree, and remembers
    --code-only, --exclude and --no-gitignore; --exclude "" forgets the patterns. A tracked graph
    is of the staged tree, and takes its scope from .graphifyrc.
    """
    force = force or os.environ.get("GRAPHIFY_FORCE", "").lower() in ("1", "true", "yes")
    choices = options.choices(code_only, exclude, gitignore)
    clustering = Clustering(resolution or DEFAULT_RESOLUTION, not no_viz) if cluster else None
    with options.open_project(path, out) as project, progress() as show:
        outcome = update(project, choices, Effort(force, max_workers, show), clustering)
    terminal.say("\n".join(summary.outcome_lines(outcome)))
