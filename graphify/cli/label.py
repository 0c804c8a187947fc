"""`graphify label`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import models, scope, summary, terminal
from graphify.cli.plain import Option
from graphify.cli.progress import progress
from graphify.features.report.writing import Clustering
from graphify.features.update.update import update
from graphify.model.errors import UsageError
from graphify.project.choices import Choices
from graphify.project.project import Effort, Project


def command(
    path: Annotated[str | None, scope.ROOT] = None,
    backend: Annotated[str | None, models.BACKEND] = None,
    model: Annotated[str | None, models.MODEL] = None,
    force: Annotated[bool, Option("--force", "Also rename those that a model has named.")] = False,
    dry_run: Annotated[bool, models.DRY_RUN] = False,
    max_tokens: Annotated[int | None, models.MAX_TOKENS] = None,
    batch_size: Annotated[int | None, models.BATCH_SIZE] = None,
    max_concurrency: Annotated[int | None, models.CONCURRENCY] = None,
    api_timeout: Annotated[int | None, models.TIMEOUT] = None,
    resolution: Annotated[float | None, scope.RESOLUTION] = None,
    no_viz: Annotated[bool, scope.NO_VIZ] = False,
) -> None:
    """Have a model name the communities, from the names of their files and symbols.

    The names show in reports and answers for as long as a community stays mostly the same.
    """
    flags = models.Flags(backend, model, dry_run, max_tokens, max_concurrency, api_timeout)
    with scope.open_project(path) as project:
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
    """Name communities and write the reports; or else return why not, as `chosen` does."""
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
