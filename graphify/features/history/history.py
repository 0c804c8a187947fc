"""A project's growth: the figures of each checkpoint, from git objects alone."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from graphify.features.history import growth
from graphify.features.history.replay import Recipe, parse_ahead, replay
from graphify.features.history.views import History, files
from graphify.index import Index
from graphify.index.fingerprint import fingerprint
from graphify.model.errors import GraphifyError, UsageError
from graphify.project import layout
from graphify.project.folder import write_files
from graphify.project.project import Effort, Project, workers_from_environment
from graphify.snapshot import timeline
from graphify.snapshot.paths import escaped
from graphify.snapshot.repository import Repository
from graphify.snapshot.timeline import Commit
from graphify.store.figures import FigureCache

FOLDER = "history"


class Request(NamedTuple):
    rev: str = "HEAD"
    every: str = "week"
    #: Both days count, in UTC.
    since: date | None = None
    until: date | None = None
    #: Files and folders, as the user named them.
    paths: Sequence[str] = ()
    code_only: bool | None = None


class Outcome(NamedTuple):
    history: History
    #: How many blobs were parsed and checkpoints replayed, not counting cached ones.
    parsed: int
    replayed: int
    #: Whether a shallow clone lacks some of what was asked for.
    cut_off: bool


def history(project: Project, request: Request, effort: Effort | None = None) -> Outcome:
    repo = project.repository().for_many_reads()
    settings, effort = project.settings, effort or Effort()
    since, until = request.since or date.min, request.until or date.max
    if since > until:
        raise UsageError("--since is later than --until. Swap them.")
    tip = repo.resolve(request.rev)
    line = timeline.first_parents(repo, tip)

    def in_range(commits: list[Commit]) -> list[Commit]:
        return [commit for commit in commits if since <= commit.time.date() <= until]

    chosen = timeline.checkpoints(in_range(line), request.every)
    if not chosen:
        raise GraphifyError(_nothing_chosen(request, line))
    recipe = Recipe(
        project.prefix,
        tuple(project.scope(settings)),
        tuple(sorted({_from_root(project, path) for path in request.paths} - {"."})),
        tuple(sorted(settings.languages.items())),
        settings.code_only if request.code_only is None else request.code_only,
    )
    trees = list(dict.fromkeys(commit.tree for commit in chosen))
    figures, parsed, new = _figures(project, repo, recipe, trees, effort)
    if recipe.only and not any(found["files"] for found in figures.values()):
        raise GraphifyError(
            f"No checkpoint has source files in {', '.join(recipe.only)}. Check --path."
        )
    rows = [{**commit.record(), **figures[commit.tree]} for commit in chosen]
    tags = [commit.record() for commit in in_range(timeline.tagged_ancestors(repo, tip))]
    name = repo.top.parent.name if repo.top.name == ".git" else project.root.name
    return Outcome(
        History(escaped(name).removesuffix(".git"), request.every, rows, tags),
        parsed,
        sum(commit.tree in new for commit in chosen),
        since <= line[0].time.date() and timeline.is_shallow_boundary(repo, line[0]),
    )


def write_history(project: Project, found: History) -> Path:
    """Write the tables, the picture and the page, and return their folder, which git ignores."""
    contents = {layout.IGNORE: b"*\n", **files(found)}
    write_files(project.out, {f"{FOLDER}/{name}": data for name, data in contents.items()})
    return project.out / FOLDER


def _figures(
    project: Project,
    repo: Repository,
    recipe: Recipe,
    trees: list[str],
    effort: Effort,
) -> tuple[dict[str, Any], int, set[str]]:
    """Return each tree's figures, how many blobs were parsed, and the trees that were replayed."""
    key = hashlib.sha256(ascii(recipe).encode()).hexdigest()[:16]
    effort = effort._replace(workers=effort.workers or workers_from_environment())
    with _caches(project) as (facts, cached):
        figures = {tree: cached.get(f"{key} {tree}") for tree in trees}
        missing = [tree for tree in trees if figures[tree] is None]
        if not missing:
            return figures, 0, set()
        with Index(facts, None) as index:
            parsed = parse_ahead(repo, index, recipe, missing, effort)
        with closing(replay(repo, str(facts), recipe, missing, effort.workers)) as results:
            for done, (tree, found) in enumerate(results, 1):
                figures[tree] = found
                cached.put(f"{key} {tree}", found)
                if effort.progress:
                    effort.progress("replay", done, len(missing))
    return figures, parsed, set(missing)


@contextmanager
def _caches(project: Project) -> Iterator[tuple[Path, FigureCache]]:
    """Yield the caches of facts and figures. Workers need a file even in a read-only clone."""
    with TemporaryDirectory() as spare:
        facts = project.facts_file or Path(spare, "facts.db")
        code = f"{fingerprint()} {growth.REVISION}"
        with closing(FigureCache(facts.with_name("history.db"), code)) as cached:
            yield facts, cached


def _from_root(project: Project, path: str) -> str:
    """Make a path relative to the graph's root. It need not exist today."""
    inside = Path.cwd().is_relative_to(project.root) and not project.repository().bare
    full = Path(os.path.normpath((Path.cwd() if inside else project.root) / path))
    if not full.is_relative_to(project.root):
        raise UsageError(f"--path {path} lies outside {project.root}. Name something in it.")
    return escaped(full.relative_to(project.root).as_posix())


def _nothing_chosen(request: Request, line: list[Commit]) -> str:
    if request.every == "tag" and not any(commit.tags for commit in line):
        return (
            f"No first-parent commit of {request.rev} has a tag. "
            "Run `git fetch --tags`, or choose another --every."
        )
    days = [commit.time.date() for commit in line]
    return (
        f"No checkpoint lies in that range: the commits run from {min(days)} to {max(days)}. "
        "Widen --since or --until."
    )
