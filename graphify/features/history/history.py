"""A project's growth: the figures of each checkpoint, from git objects alone."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from graphify.features.history import growth
from graphify.features.history.jumps import Jump, causes
from graphify.features.history.replay import Recipe, Replayed, Step, parse_ahead, replay
from graphify.features.history.views import History, files
from graphify.features.history.views.series import Row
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
_JUMPS = 10
_NO_CHANGE: Row = {"changes": {}, "largest": []}


class Request(NamedTuple):
    rev: str = "HEAD"
    every: str = "week"
    #: Both days count, in UTC.
    since: date | None = None
    until: date | None = None
    #: Files and folders, as the user named them.
    paths: Sequence[str] = ()
    code_only: bool | None = None
    #: Whether to find the commits behind the largest jumps, which parses some more blobs.
    explain_jumps: bool = True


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
        tuple((rule.source, rule.target) for rule in settings.forbid),
    )
    positions = {commit.id: at for at, commit in enumerate(line)}
    steps = [*pairwise(positions[commit.id] for commit in (chosen[0], *chosen))]
    effort = effort._replace(workers=effort.workers or workers_from_environment())
    with _caches(project) as (facts, cached):
        run = _Run(repo, recipe, line, effort, facts, cached)
        replayed = run.checkpoints(steps)
        rows = [{**c.record(), **found} for c, (found, _) in zip(chosen, replayed, strict=True)]
        if recipe.only and not any(row["files"] for row in rows):
            raise GraphifyError(
                f"No checkpoint has source files in {', '.join(recipe.only)}. Check --path."
            )
        told = [_told(line, step, each) for step, (_, each) in zip(steps, replayed, strict=True)]
        jumps = run.jumps(steps, told) if request.explain_jumps else []
    tags = [commit.record() for commit in in_range(timeline.tagged_ancestors(repo, tip))]
    name = repo.top.parent.name if repo.top.name == ".git" else project.root.name
    title = escaped(name).removesuffix(".git")
    return Outcome(
        History(title, request.every, rows, tags, told, jumps, bool(recipe.forbid)),
        run.parsed,
        run.replayed,
        since <= line[0].time.date() and timeline.is_shallow_boundary(repo, line[0]),
    )


def write_history(project: Project, found: History) -> Path:
    """Write the tables, the picture and the page, and return their folder, which git ignores."""
    contents = {layout.IGNORE: b"*\n", **files(found)}
    write_files(project.out, {f"{FOLDER}/{name}": data for name, data in contents.items()})
    return project.out / FOLDER


@dataclass
class _Run:
    """Takes results from the cache, and works out and caches those that it lacks."""

    repo: Repository
    recipe: Recipe
    line: list[Commit]
    effort: Effort
    facts: Path
    cached: FigureCache
    parsed: int = 0
    replayed: int = 0

    def checkpoints(self, steps: list[Step]) -> list[Replayed]:
        repo, recipe, effort = self.repo, self.recipe, self.effort
        found = {step: self._cached(step) for step in steps}
        if missing := [step for step in steps if None in found[step]]:
            trees = dict.fromkeys(self.line[at].tree for step in missing for at in step)
            with Index(self.facts, None) as index:
                self.parsed = parse_ahead(repo, index, recipe, trees, effort)
            results = replay(repo, str(self.facts), recipe, self.line, missing, effort.workers)
            with closing(results):
                for step, (figures, since) in results:
                    found[step] = figures, since
                    self.cached.put(self._key("figures", step[1]), figures)
                    self.cached.put(self._key("step", *step), since)
                    self.replayed += 1
                    if effort.progress:
                        effort.progress("replay", self.replayed, len(missing))
        return [found[step] for step in steps]

    def jumps(self, steps: list[Step], told: list[Row]) -> list[Row]:
        """Return the steps that changed the number of nodes most, with their causes."""
        files = [each["changes"].get("files", {}) for each in told]
        sizes = {n: sum(files[n].values()) for n, (old, new) in enumerate(steps) if old < new}
        largest = sorted(filter(sizes.get, sizes), key=lambda n: -abs(sizes[n]))[:_JUMPS]
        found = {n: self.cached.get(self._key("causes", *steps[n])) for n in largest}
        if missing := sorted(n for n in largest if found[n] is None):
            jumps = [Jump(self.line[steps[n][0] : steps[n][1] + 1], files[n]) for n in missing]
            with Index(self.facts, None) as index:
                results = causes(self.repo, index, self.recipe, jumps, self.effort)
                for n, commits in zip(missing, results, strict=True):
                    found[n] = commits
                    self.cached.put(self._key("causes", *steps[n]), commits)
        return [{"checkpoint": n, "nodes": sizes[n], "causes": found[n]} for n in largest]

    def _cached(self, step: Step) -> tuple[Any, Any]:
        before, at = step
        since = self.cached.get(self._key("step", *step)) if before != at else _NO_CHANGE
        return self.cached.get(self._key("figures", at)), since

    def _key(self, kind: str, *positions: int) -> str:
        """The oldest commit is part of it, since deepening a shallow clone changes hot spots."""
        commits = [self.line[at].id for at in (0, *positions)]
        return hashlib.sha256(ascii((kind, self.recipe, commits)).encode()).hexdigest()


def _told(line: list[Commit], step: Step, since: Row) -> Row:
    """Add to a step's changes how many commits it has, and which changed most files."""
    largest = [(size, line[at].id[:8], line[at].subject) for size, at in since["largest"]]
    return {"changes": since["changes"], "commits": step[1] - step[0], "largest": largest}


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
