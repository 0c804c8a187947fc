"""`graphify report` and `graphify cluster-only`."""

from __future__ import annotations

from typing import Annotated

from graphify.cli import models, options, summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.progress import progress
from graphify.features.report.writing import Clustering, output_folder, subject_of, write_reports
from graphify.model.errors import UsageError
from graphify.model.text import json_path
from graphify.project import layout
from graphify.project.choices import Choices
from graphify.project.project import Effort
from graphify.project.reader import Reader, load_file, project_of, read_graph


def command(
    path: options.Root = None,
    resolution: options.Resolution = None,
    no_viz: options.NoViz = False,
    as_json: Json = False,
    graph_file: GraphFile = None,
    at: At = None,
) -> None:
    """Write GRAPH_REPORT.md and graph.html, and leave the graph's own files as they are."""
    with progress() as show, read_graph(path or ".", graph_file, at, show) as reader:
        _report(reader, Clustering(resolution, not no_viz), as_json)


def cluster_only(
    path: options.Root = None,
    resolution: options.Resolution = None,
    no_viz: options.NoViz = False,
    no_label: Annotated[bool, Option("--no-label", "Call communities by their numbers.")] = False,
    graph_file: GraphFile = None,
    backend: models.BackendName = None,
    model: models.Model = None,
    batch_size: models.BatchSize = None,
    max_concurrency: models.Concurrency = None,
) -> None:
    """Find communities, and write them to the report, the page and a local graph.json.

    A graph file that was not built from this project gets its report beside it, and stays as it is.
    With --backend or --model, this is `label`.
    """
    from graphify.cli.label import label
    from graphify.features.update.update import update
    from graphify.query.communities import DEFAULT_RESOLUTION

    how = Clustering(resolution or DEFAULT_RESOLUTION, not no_viz, not no_label)
    by_model = (backend or model) and backend != "none" and not no_label
    project = None
    if graph_file is None:
        project = options.open_project(path)
        file = project.out / layout.GRAPH
        graph_file = str(file) if file.exists() else None
    if graph_file is not None and (project := project_of(graph_file)) is None:
        if by_model:
            raise UsageError(
                f"{graph_file} was not built from this project, so a model's names for it could "
                "not be kept. Run `graphify extract` and then `graphify label`."
            )
        _report(load_file(graph_file), how, as_json=False)
        return
    assert project is not None
    with project:
        if by_model:
            flags = models.Flags(backend, model, False, None, max_concurrency, None)
            if (refusal := label(project, flags, how.resolution, no_viz, batch_size)) is None:
                return
            terminal.warn(models.no_model(refusal))
        with progress() as show:
            outcome = update(project, Choices(None, None, None), Effort(progress=show), how)
    terminal.say("\n".join(summary.outcome_lines(outcome)))


def _report(reader: Reader, how: Clustering, as_json: bool) -> None:
    subject, out = subject_of(reader, how), output_folder(reader)
    written = write_reports(out, subject, how)
    found = len(subject.partition.communities)
    if as_json:
        report = json_path(out / layout.REPORT)
        terminal.say_json({"report": report, "communities": found, "written": written})
    else:
        terminal.say(summary.communities_line(found, out))
