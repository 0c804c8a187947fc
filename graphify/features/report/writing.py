"""Writing GRAPH_REPORT.md and graph.html, which git never sees and no hook writes."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphify.features.report.exports import FORMATS
from graphify.model.collector import without_gc
from graphify.model.errors import GraphifyError
from graphify.project import layout
from graphify.project.folder import write_files
from graphify.project.local import REPORT_STATE
from graphify.snapshot.paths import escaped

if TYPE_CHECKING:
    from graphify.features.report.subject import Subject
    from graphify.project.project import Project
    from graphify.project.reader import Reader
    from graphify.query.network import Network

#: Following more untyped calls than this would double a build's time. `export html` follows all.
_FLOW_LIMIT = 1000


class Clustering(NamedTuple):
    #: None for the one that was last used.
    resolution: float | None = None
    #: Whether to write graph.html.
    viz: bool = True
    #: Whether communities get names, or only numbers.
    label: bool = True
    #: False if nobody asked for it, so that a build may leave it out for a very large graph.
    asked: bool = True


@without_gc()
def subject_of(
    reader: Reader, how: Clustering, source: str = "work tree", network: Network | None = None
) -> Subject:
    """Load a whole graph with its communities. `source` names the tree that the store holds."""
    from graphify.features.memory import recall
    from graphify.features.report.subject import Subject
    from graphify.project import clusters
    from graphify.query.network import load

    network, project = network or load(reader.graph), reader.project
    keeper = None if reader.revision else project
    found = clusters.partition(keeper, reader.graph, network, how.resolution)
    home = reader.root.parent if reader.root.name == layout.FOLDER else reader.root
    return Subject(
        escaped(home.name),
        reader.graph,
        network,
        found if how.label else found.unnamed(),
        _origin(reader, source),
        from_file=project is None,
        settings=project.settings if project else None,
        memory=recall.whole(reader),
        project=project,
        revision=reader.revision,
    )


@without_gc()
def write_reports(out: Path, subject: Subject, how: Clustering) -> list[str]:
    """Write the report and the page, and return the names of those that changed."""
    from graphify.features.report.markdown import report

    files = {layout.REPORT: report(subject)}
    if how.viz and (viewer := FORMATS.get("html")):
        page = viewer.render(subject, _FLOW_LIMIT)
        assert isinstance(page, bytes)
        files[viewer.name] = page
    written = write_files(out, files)
    if not subject.from_file:
        write_files(out, {REPORT_STATE: subject.graph.state.encode()})
    return written


def output_folder(reader: Reader) -> Path:
    """Return where a graph's reports go: its graphify-out/, hidden from git, or beside its file."""
    project = reader.project
    if project is None:
        return reader.root
    hide_output(project)
    return project.out


def hide_output(project: Project) -> None:
    """Make sure that git will not see a report or any state that is written now."""
    if not (project.out / layout.IGNORE).exists():
        track = project.settings.track
        rules = layout.tracked_ignore(track != "shards") if track else layout.LOCAL_IGNORE
        write_files(project.out, {layout.IGNORE: rules})


def _origin(reader: Reader, source: str) -> str:
    from graphify.pages.markup import code

    if reader.project is None:
        return "a graph file"
    if (repo := reader.project.repo) is None:
        return "a folder outside git"
    tree = f"the revision {code(reader.revision)}" if reader.revision else f"the {source}"
    with suppress(GraphifyError):  # There is no commit yet, or the revision is a tree.
        commit = repo.resolve(reader.revision or "HEAD", "commit")
        return f"{tree}, {'which is' if reader.revision else 'on top of'} commit `{commit[:12]}`"
    return tree
