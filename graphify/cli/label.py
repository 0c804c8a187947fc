"""`graphify label`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import models, options, summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.progress import progress
from graphify.features.report.writing import Clustering
from graphify.features.update.update import update
from graphify.model.errors import UsageError
from graphify.project.choices import Choices
from graphify.project.project import Effort, Project


def command(
    path: options.Root = None,
    backend: models.BackendName = None,
    model: models.Model = None,
    force: Annotated[bool, Option("--force", "Also rename those that a model has named.")] = False,
    dry_run: models.DryRun = False,
    max_tokens: models.MaxTokens = None,
    batch_size: models.BatchSize = None,
    max_concurrency: models.Concurrency = None,
    api_timeout: models.Timeout = None,
    resolution: options.Resolution = None,
    no_viz: options.NoViz = False,
) -> None:
    """Have a model name the communities, from the names of their files and symbols.

    The names show in reports and answers for as long as a community stays mostly the same.
    """
    flags = models.Flags(backend, model, dry_run, max_tokens, max_concurrency, api_timeout)
    with options.open_project(path) as project:
        if (refusal := label(project, flags, resolution, no_viz, batch_size, force)) is not None:
            raise UsageError(models.no_model(refusal))


def label(
    project: Project,
    flags: models.Flags,
    resolution: float | None,
    no_viz: bool,
    batch_size: int | None,
    again: bool = False,
) -> str | None:
    """Name communities and write the reports. If no backend may be used, return the reason."""
    backend = models.chosen(project, project.settings, flags)
    if isinstance(backend, str):
        return backend
    from graphify.features.semantic.label import Labelling

    with progress() as show:
        work = Labelling(project, resolution, batch_size, again, show)
    problem = models.name_communities(backend, flags, work)
    if not flags.dry_run:
        how = Clustering(work.resolution, not no_viz)
        with progress() as show:
            outcome = update(project, Choices(), Effort(progress=show), how)
        terminal.say("\n".join(summary.outcome_lines(outcome)))
    models.fail_if(problem)
    return None
