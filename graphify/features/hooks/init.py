"""`init`: start tracking a graph."""

from __future__ import annotations

from typing import NamedTuple

from graphify.features.hooks import installation
from graphify.features.semantic.carry_over import carry_over
from graphify.features.update.update import Outcome, write_tracked
from graphify.index import Update
from graphify.model.settings import SETTINGS_FILE, Settings, parse_settings, set_keys
from graphify.model.text import decode_edited
from graphify.project import layout, output
from graphify.project.choices import Choices
from graphify.project.folder import BACKUP, holds_foreign_graph, replace_file
from graphify.project.orphans import tidy
from graphify.project.project import Effort, Project
from graphify.project.stored_inputs import stage_unnamed
from graphify.project.tracked import TrackedFiles
from graphify.snapshot import staging
from graphify.store import GraphStore

#: A larger graph.json is left out of git, unless the user says otherwise.
LARGE_GRAPH_BYTES = 20_000_000

#: Graphify's reports and state, which some projects committed. Its reports bear our names.
_NEVER_TRACKED = ("GRAPH_REPORT.md", "graph.html", "manifest.json", "cache/", ".graphify_")


class Started(NamedTuple):
    outcome: Outcome
    hooks: installation.HookStatus


def init(project: Project, track: str, choices: Choices, effort: Effort) -> Started:
    """Write the settings and the graph, stage both, and install the hooks.

    `track` is `graph`, `shards`, or "" to keep an earlier choice or else go by size.
    """
    repo, tracked = project.repository(work_tree=True), TrackedFiles(project)
    text = decode_edited(project.settings_text())
    before = parse_settings(text.encode())
    if not before.track:
        choices = choices.over(project.choices)
    text = set_keys(text, choices.lines(before))
    track = track or before.track

    # Whatever may fail comes before the first change.
    tree, settings = repo.write_tree(), parse_settings(text.encode())
    tracked.held_by(tree)
    update, size = _measure(project, tree, settings._replace(track="graph"), effort)
    notes = []
    if not track and size > LARGE_GRAPH_BYTES:
        track = "shards"
        notes.append(f"graph.json has {size / 1e6:.0f} MB, so git tracks only the shards.")
    if holds_foreign_graph(tracked.on_disk):
        notes += [f"The graph.json that another tool wrote is kept as {BACKUP}."]
        notes += _untrack_reports(project)

    content = set_keys(text, {"track": track or "graph"}).encode()
    file = str(project.root / SETTINGS_FILE)
    replace_file(file, content)
    staging.stage(repo, {project.prefix + SETTINGS_FILE: content})
    settings = parse_settings(content)
    if not settings.code_only:  # What a local graph has stored is not to be made again.
        notes += carry_over(project)
        stage_unnamed(project, settings)
        tidy(project, project.tree(repo.write_tree(), settings), settings)
    outcome = write_tracked(project, repo.write_tree(), settings, Effort(), stage=True)
    tracked.drop_local_graph()
    return Started(outcome._replace(update=update, notes=notes), install_hooks(project))


def install_hooks(project: Project) -> installation.HookStatus:
    """Have the hooks serve this graph, as the kind of graph that it is today."""
    repo = project.repository(work_tree=True)
    is_tracked = bool(project.settings.track)
    status = installation.install(repo, project.prefix)
    TrackedFiles(project).remember(is_tracked)
    return status


def _measure(project: Project, tree: str, settings: Settings, effort: Effort) -> tuple[Update, int]:
    """Build the graph, and return the size of its graph.json too."""

    def measure(store: GraphStore, update: Update) -> tuple[Update, int]:
        output.refresh(store, output.TRACKED, project.blob_id)
        return update, len(output.graph_json(store, output.TRACKED))

    return project.build(project.tree(tree, settings), settings, measure, effort)


def _untrack_reports(project: Project) -> list[str]:
    repo, folder = project.repository(), TrackedFiles(project).folder
    starts = tuple(folder + name for name in _NEVER_TRACKED)
    paths = [path for path in staging.staged_entries(repo, folder) if path.startswith(starts)]
    staging.stage(repo, dict.fromkeys(paths))
    note = f"git no longer tracks the reports and state in {layout.FOLDER}/. They stay on disk."
    return [note] if paths else []
