"""`graphify extract`, `graphify update` and `graphify PATH`."""

from __future__ import annotations

import os
from typing import Annotated

from graphify.cli import models, options, summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.progress import progress
from graphify.features.report.writing import Clustering
from graphify.features.update.update import settings_for, update
from graphify.model.errors import UsageError
from graphify.project.project import Effort
from graphify.query.communities import DEFAULT_RESOLUTION


def command(
    path: options.Root = None,
    code_only: options.CodeOnly = None,
    exclude: options.Exclude = None,
    gitignore: options.Gitignore = None,
    out: Annotated[
        str | None,
        Option("--out --output", metavar="FOLDER", help="Write FOLDER/graphify-out/."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Parse every file again, cached or not.")
    ] = False,
    cluster: Annotated[
        bool | None,
        Option(
            "--cluster/--no-cluster",
            help="Whether to find communities and write GRAPH_REPORT.md and graph.html. "
            "By default, up to three million edges.",
        ),
    ] = None,
    resolution: options.Resolution = None,
    no_viz: options.NoViz = False,
    max_workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    whisper_model: options.WhisperModel = None,
    backend: models.BackendName = None,
    model: models.Model = None,
    mode: models.Mode = None,
    dry_run: models.DryRun = False,
    max_tokens: models.MaxTokens = None,
    token_budget: models.TokenBudget = None,
    max_concurrency: models.Concurrency = None,
    api_timeout: models.Timeout = None,
    postgres: Annotated[
        str | None, Option("--postgres", "Store this database's schema as an input.", "DSN")
    ] = None,
    cargo: Annotated[bool, Option("--cargo", "Has no effect: Cargo.toml is always read.")] = False,
    to_global: Annotated[bool, Option("--global", "Then add it to your global graph.")] = False,
    name: Annotated[str | None, Option("--as", "Its name in the global graph.", "NAME")] = None,
) -> None:
    """Build the graph, parsing only what has changed.

    `extract` and `update` are the same. A local graph is of the work tree, and remembers
    --code-only, --exclude and --no-gitignore; --exclude "" forgets the patterns. A tracked graph
    is of the staged tree, and takes its scope from .graphifyrc.

    If --backend, GRAPHIFY_BACKEND or your own `git config graphify.backend` names a model, it then
    reads the documents and images that it has not read yet.
    """
    if name is not None and not to_global:
        raise UsageError("--as names a repository in the global graph. Add --global.")
    deep = models.is_deep(mode)
    flags = models.Flags(backend, model, dry_run, max_tokens, max_concurrency, api_timeout)
    force = force or os.environ.get("GRAPHIFY_FORCE", "").lower() in ("1", "true", "yes")
    choices = options.choices(code_only, exclude, gitignore)
    how = Clustering(resolution or DEFAULT_RESOLUTION, not no_viz, asked=bool(cluster))
    clustering = None if cluster is False else how
    converting = options.converting(whisper_model)
    with options.open_project(path, out) as project:
        settings = settings_for(project, choices)
        chosen = models.chosen(project, settings, flags)
        if postgres is not None:
            from graphify.features.update.postgres import store_schema

            schema = store_schema(project, postgres)
            terminal.say(f"Stored {schema.path} (tables: {schema.tables:,}).")
        with progress() as show:
            effort = Effort(force, max_workers, show, scheduler)
            outcome = update(project, choices, effort, clustering, converting)
        terminal.say("\n".join(summary.outcome_lines(outcome)))
        problem = ""
        if isinstance(chosen, str):
            if chosen or model or deep or dry_run:
                terminal.warn(models.no_model(chosen))
        else:
            from graphify.features.semantic.model_pass import ModelPass

            work = ModelPass(project, settings, deep, token_budget)
            problem = models.read_sources(chosen, flags, work)
            if work.stored:
                with progress() as show:
                    outcome = update(project, choices, Effort(False, max_workers, show), clustering)
                terminal.say(f"The graph now has {summary.size(outcome.counts)}.")
        if to_global:
            from graphify.cli.repositories import add_project

            add_project(project, name)
    models.fail_if(problem)
