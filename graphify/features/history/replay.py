"""The figures of many trees: all new blobs are parsed first, and then the trees are linked."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from graphify.features.history.growth import Tally
from graphify.index import Index
from graphify.index.consecutive import map_consecutive
from graphify.index.pool import Death, cores
from graphify.model.errors import GraphifyError
from graphify.project.project import Effort
from graphify.snapshot.moving import MovingTree, stored_files
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import Scope


class Recipe(NamedTuple):
    """The settings that decide a tree's figures. Workers receive them as a plain tuple."""

    prefix: str
    scope: tuple[Any, ...]
    only: tuple[str, ...]
    languages: tuple[tuple[str, str], ...]
    code_only: bool

    def tree(self, repo: Repository) -> MovingTree:
        return MovingTree(repo, self.prefix, Scope(*self.scope), self.only)


def parse_ahead(
    repo: Repository,
    index: Index,
    recipe: Recipe,
    trees: Sequence[str],
    effort: Effort,
) -> int:
    """Put the facts of every blob of these trees into the cache. Return how many were new."""
    versions: dict[str, list[str]] = {}
    with closing(recipe.tree(repo)) as tree:
        for id in trees:
            for path in tree.move(id):
                if blob := tree.files.get(path):
                    versions.setdefault(path, []).append(blob)
    blobs = {
        f"{blob}/{path.rpartition('/')[2]}": blob
        for path in sorted(versions)
        for blob in versions[path]
    }
    return index.preload(
        stored_files(repo, blobs),
        languages=dict(recipe.languages),
        code_only=recipe.code_only,
        workers=effort.workers,
        progress=effort.progress,
        scheduler=effort.scheduler,
    )


def replay(
    repo: Repository, facts: str, recipe: Recipe, trees: Sequence[str], workers: int | None
) -> Generator[tuple[str, dict[str, Any]], None, None]:
    """Yield (tree, figures) in any order. `facts` is the path of the fact cache."""
    common = (str(repo.top), facts, tuple(recipe))
    with closing(map_consecutive(replaying, common, trees, workers or cores())) as results:
        for tree, figures in results:
            if isinstance(figures, Death):
                raise GraphifyError(
                    "A worker died while linking, perhaps for lack of memory. "
                    "Run it again with --max-workers 1: it goes on where it stopped."
                )
            yield tree, figures


def replaying(common: tuple[str, str, tuple[Any, ...]]) -> Callable[[str], dict[str, Any]]:
    """Set up a worker: it keeps one graph in memory, and updates it for each tree it is given."""
    top, facts, recipe = common[0], common[1], Recipe(*common[2])
    repo = Repository.discover(top)
    assert repo
    index, tree, tally = Index(facts, None), recipe.tree(repo.for_many_reads()), Tally(recipe.only)
    languages = dict(recipe.languages)

    def handle(id: str) -> dict[str, Any]:
        changed = tree.move(id)
        update = index.update(tree, languages=languages, code_only=recipe.code_only, workers=1)
        tally.update(index.store, {*changed, *update.relinked})
        statuses = [status for status, _ in update.problems.values()]
        not_parsed = {
            "partial": statuses.count("partial"),
            "skipped": statuses.count("skipped"),
            "unsupported": sum(update.unsupported.values()),
        }
        return {**tally.figures(), "not_parsed": not_parsed}

    return handle
