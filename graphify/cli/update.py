"""`graphify extract`, `graphify update` and `graphify PATH`."""

from __future__ import annotations

import os
from typing import Annotated

from graphify.analysis.communities import DEFAULT_RESOLUTION
from graphify.cli import scope, summary, terminal
from graphify.cli.plain import Option
from graphify.cli.progress import progress
from graphify.workflows.project import Effort
from graphify.workflows.reports import Clustering
from graphify.workflows.update import update


def command(
    path: Annotated[str | None, scope.ROOT] = None,
    code_only: Annotated[bool | None, scope.CODE_ONLY] = None,
    exclude: Annotated[list[str] | None, scope.EXCLUDE] = None,
    gitignore: Annotated[bool | None, scope.GITIGNORE] = None,
    out: Annotated[
        str | None,
        Option("--out --output", metavar="FOLDER", help="Write FOLDER/graphify-out/."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Parse every file again, cached or not.")
    ] = False,
    cluster: Annotated[
        bool,
        Option(
            "--cluster/--no-cluster",
            help="Whether to find communities and write GRAPH_REPORT.md and graph.html.",
        ),
    ] = True,
    resolution: Annotated[float | None, scope.RESOLUTION] = None,
    no_viz: Annotated[bool, scope.NO_VIZ] = False,
    max_workers: Annotated[int | None, scope.WORKERS] = None,
) -> None:
    """Build the graph, parsing only what has changed.

    `extract` and `update` are the same. A local graph is of the work tree, and remembers
    --code-only, --exclude and --no-gitignore; --exclude "" forgets the patterns. A tracked graph
    is of the staged tree, and takes its scope from .graphifyrc.
    """
    force = force or os.environ.get("GRAPHIFY_FORCE", "").lower() in ("1", "true", "yes")
    choices = scope.choices(code_only, exclude, gitignore)
    clustering = Clustering(resolution or DEFAULT_RESOLUTION, not no_viz) if cluster else None
    with scope.open_project(path, out) as project, progress() as show:
        outcome = update(project, choices, Effort(force, max_workers, show), clustering)
    terminal.say("\n".join(summary.outcome_lines(outcome)))
