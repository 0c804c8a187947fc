"""`extract` and `update`: build the graph and write its files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from graphify.features.documents.preparation import Converted, Converting, prepared
from graphify.features.report.exports.node_link import community_fields
from graphify.features.report.subject import Subject
from graphify.features.report.writing import Clustering, subject_of, write_reports
from graphify.index import Update
from graphify.model.errors import GraphifyError
from graphify.model.settings import SETTINGS_FILE, Settings, parse_settings
from graphify.project import layout, local, output, stamp
from graphify.project.choices import REMEMBERED, Choices
from graphify.project.folder import (
    BACKUP,
    checked,
    holds_foreign_graph,
    read_file,
    shards_on_disk,
    write_files,
)
from graphify.project.project import Effort, Project
from graphify.project.reader import Reader
from graphify.project.tracked import Difference, TrackedFiles
from graphify.snapshot.staging import staged_entries
from graphify.store import GraphStore
from graphify.store.graph import Counts

#: Communities and the report take some 1.3 kB of memory for each edge.
MOST_EDGES = 3_000_000
_TOO_LARGE = (
    "The report and the viewer are left out: for a graph this large they take over 4 GB of memory. "
    "Add --cluster to write them."
)


class Outcome(NamedTuple):
    """What a build read and wrote."""

    out: Path
    #: `graph` or `shards`; "" for a local graph.
    track: str
    #: `work tree`, `staged tree` or `folder`.
    source: str
    update: Update
    counts: Counts
    #: The files under `out` that changed.
    written: list[str]
    #: Sentences for the user.
    notes: list[str]
    #: How many there are; 0 if they were not looked for.
    communities: int = 0
    converted: Converted = Converted()
    #: The sources that the semantic pass has yet to read, where it is in use.
    pending: Sequence[str] = ()


def update(
    project: Project,
    choices: Choices,
    effort: Effort,
    clustering: Clustering | None = None,
    converting: Converting | None = None,
) -> Outcome:
    """Write a local graph from the work tree, or a tracked one from the staged tree.

    With `clustering`, the report and the page are written from the same tree. With `converting`,
    documents and recordings first get their stored texts.
    """
    from graphify.features.semantic import readings
    from graphify.features.semantic.carry_over import carry_over

    if project.repo:
        project.repository(work_tree=True)
    checked(project.out)
    project.backup.sync()
    settings = parse_settings(project.settings_text())
    foreign = holds_foreign_graph(project.out)
    code_only = choices.apply(project.settings).code_only
    carried = [] if code_only else carry_over(project)
    if project.out != project.root / layout.FOLDER:
        outcome = _update_local(
            project, settings._replace(track=""), choices, effort, clustering, converting
        )
    elif project.repo:
        outcome = _update_in_repository(project, settings, choices, effort, clustering, converting)
    elif settings.track:
        choices.must_agree(settings)
        outcome = _update_copy(project, settings, effort, clustering, converting)
    else:
        outcome = _update_local(project, settings, choices, effort, clustering, converting)
    if foreign:
        outcome.notes.append(f"The graph.json that another tool wrote is kept as {BACKUP}.")
    outcome.notes.extend(carried)
    project.backup.sync()
    return outcome._replace(pending=readings.outstanding(project))


def settings_for(project: Project, choices: Choices) -> Settings:
    """Return the settings that `update` builds by. They have `track` if its graph is tracked."""
    settings = parse_settings(project.settings_text())
    if project.out != project.root / layout.FOLDER:
        settings = settings._replace(track="")
    elif project.repo and settings.track:
        settings = project.settings_in("")
    if settings.track:
        choices.must_agree(settings)
        return settings
    return choices.over(project.choices).apply(settings)


def write_tracked(
    project: Project,
    tree: str,
    settings: Settings,
    effort: Effort,
    *,
    stage: bool,
    clustering: Clustering | None = None,
) -> Outcome:
    """Write the graph of the staged tree, whose id is `tree`."""
    tracked = TrackedFiles(project)
    held = tracked.held_by(tree)

    def publish(store: GraphStore, update: Update) -> Outcome:
        difference = Difference(project, store, settings.track, held)
        if stage:
            written = tracked.write_and_stage(difference)
        else:
            written = tracked.write(difference.files(also=tracked.disturbed()))
        if settings.track == "shards":
            written += tracked.write({layout.GRAPH: output.graph_json(store, output.TRACKED)})
        outcome = Outcome(
            tracked.on_disk, settings.track, "staged tree", update, store.counts(), written, []
        )
        return _reported(outcome, _subject(project, store, clustering, "staged tree"), clustering)

    render = output.renderer(output.TRACKED, project.blob_id)
    return project.build(project.tree(tree, settings), settings, publish, effort, linked=render)


def _update_in_repository(
    project: Project,
    settings: Settings,
    choices: Choices,
    effort: Effort,
    clustering: Clustering | None,
    converting: Converting | None,
) -> Outcome:
    repo, tracked = project.repository(), TrackedFiles(project)
    staged = project.settings_in("")
    if staged.track:
        choices.must_agree(staged)
        _, converted = prepared(
            project, lambda: project.tree(repo.write_tree(), staged), staged, effort, converting
        )
        outcome = write_tracked(
            project, repo.write_tree(), staged, effort, stage=False, clustering=clustering
        )._replace(converted=converted)
        if settings != staged:
            outcome.notes.append(f"The changes to {SETTINGS_FILE} apply once they are staged.")
        return outcome
    if settings.track:
        raise GraphifyError(
            f"{SETTINGS_FILE} asks for a tracked graph but is not staged. Run `graphify init`."
        )
    in_git = tracked.names(staged_entries(repo, tracked.folder))
    if layout.STAMP in in_git:
        raise GraphifyError(
            f"git tracks {tracked.folder}, but {SETTINGS_FILE} has no `track` line. Run `graphify "
            f"init` to go on tracking it, or `git rm -r {layout.FOLDER}` for a local graph."
        )
    outcome = _update_local(project, settings, choices, effort, clustering, converting)
    if in_git:
        outcome.notes.append(
            f"git tracks {tracked.path(in_git[0])}, so hooks leave it alone. "
            "Run `graphify init` to have every commit keep it current."
        )
    return outcome


def _update_local(
    project: Project,
    settings: Settings,
    choices: Choices,
    effort: Effort,
    clustering: Clustering | None,
    converting: Converting | None,
) -> Outcome:
    choices = choices.over(project.choices)
    settings = choices.apply(settings)
    source = "work tree" if project.repo else "folder"

    def publish(store: GraphStore, update: Update) -> Outcome:
        subject = _subject(project, store, clustering, source)
        fields = community_fields(subject.partition) if subject else None
        written = local.write(project, store, verify=True, fields=fields)
        write_files(project.out, {REMEMBERED: choices.stored()})
        outcome = Outcome(project.out, "", source, update, store.counts(), written, [])
        return _reported(outcome, subject, clustering)

    render = output.renderer(output.LOCAL, project.blob_id)
    snapshot, converted = prepared(
        project, lambda: project.work_tree(settings), settings, effort, converting
    )
    outcome = project.build(snapshot, settings, publish, effort, linked=render)
    return outcome._replace(converted=converted)


def _update_copy(
    project: Project,
    settings: Settings,
    effort: Effort,
    clustering: Clustering | None,
    converting: Converting | None,
) -> Outcome:
    """Write a tracked graph outside git, as in an unpacked archive of the project."""
    stamp.check(read_file(project.out, layout.STAMP))

    def publish(store: GraphStore, update: Update) -> Outcome:
        difference = Difference(project, store, settings.track, {})
        files = difference.files(also=shards_on_disk(project.out))
        files[layout.GRAPH] = output.graph_json(store, output.TRACKED)
        written = write_files(project.out, files)
        outcome = Outcome(
            project.out, settings.track, "folder", update, store.counts(), written, []
        )
        return _reported(outcome, _subject(project, store, clustering, "folder"), clustering)

    snapshot, converted = prepared(
        project, lambda: project.work_tree(settings), settings, effort, converting
    )
    return project.build(snapshot, settings, publish, effort)._replace(converted=converted)


def _subject(
    project: Project, store: GraphStore, clustering: Clustering | None, source: str
) -> Subject | None:
    reader = Reader(store, project.root, project)
    if clustering is None or (not clustering.asked and store.counts().edges > MOST_EDGES):
        return None
    return subject_of(reader, clustering, source)


def _reported(outcome: Outcome, subject: Subject | None, clustering: Clustering | None) -> Outcome:
    if clustering is None:
        return outcome
    if subject is None:
        return outcome._replace(notes=[*outcome.notes, _TOO_LARGE])
    written = outcome.written + write_reports(outcome.out, subject, clustering)
    return outcome._replace(written=written, communities=len(subject.partition.communities))
