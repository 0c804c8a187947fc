"""The figures of many commits: all new blobs are parsed first, and then the trees are linked."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from graphify.features.history.edits import Edits
from graphify.features.history.growth import Tally
from graphify.index import Index, Update
from graphify.index.consecutive import map_consecutive
from graphify.index.pool import Death, cores
from graphify.model.errors import GraphifyError
from graphify.model.settings import Rule
from graphify.model.snapshot import Snapshot
from graphify.project.project import Effort
from graphify.snapshot.moving import MovingTree, stored_files
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import Scope
from graphify.snapshot.timeline import Commit

#: The positions in the first-parent line of the checkpoint before, and of a checkpoint. The first
#: checkpoint stands for the one before it too.
Step = tuple[int, int]
#: A checkpoint's figures, and what changed since the one before.
Replayed = tuple[dict[str, Any], dict[str, Any]]

#: So many of a step's commits are named.
_LARGEST = 5


class Recipe(NamedTuple):
    """The settings that decide a tree's figures. Workers receive them as a plain tuple."""

    prefix: str
    scope: tuple[Any, ...]
    only: tuple[str, ...]
    languages: tuple[tuple[str, str], ...]
    code_only: bool
    forbid: tuple[tuple[str, str], ...]

    def tree(self, repo: Repository) -> MovingTree:
        return MovingTree(repo, self.prefix, Scope(*self.scope), self.only)

    def parse(
        self, repo: Repository, index: Index, files: Iterable[tuple[str, str]], effort: Effort
    ) -> int:
        """Put the facts of each (path, blob id) into the cache. Return how many were new."""
        in_order = sorted(files, key=lambda file: file[0])
        blobs = {f"{blob}/{path.rpartition('/')[2]}": blob for path, blob in in_order}
        return index.preload(
            stored_files(repo, blobs),
            languages=dict(self.languages),
            code_only=self.code_only,
            workers=effort.workers,
            progress=effort.progress,
            scheduler=effort.scheduler,
        )

    def link(self, index: Index, tree: Snapshot) -> Update:
        languages = dict(self.languages)
        return index.update(tree, languages=languages, code_only=self.code_only, workers=1)


def parse_ahead(
    repo: Repository, index: Index, recipe: Recipe, trees: Iterable[str], effort: Effort
) -> int:
    """Put the facts of every blob of these trees into the cache. Return how many were new."""
    with closing(recipe.tree(repo)) as tree:
        files = [(p, tree.files[p]) for id in trees for p in tree.move(id) if p in tree.files]
    return recipe.parse(repo, index, files, effort)


def replay(
    repo: Repository,
    facts: str,
    recipe: Recipe,
    line: Sequence[Commit],
    steps: Sequence[Step],
    workers: int | None,
) -> Generator[tuple[Step, Replayed], None, None]:
    """Yield each step's result, in any order. `facts` is the path of the fact cache."""
    trees = [(commit.tree, int(commit.time.timestamp())) for commit in line]
    common = (str(repo.top), facts, tuple(recipe), trees)
    with closing(map_consecutive(Replayer, common, steps, workers or cores())) as results:
        for step, found in results:
            if isinstance(found, Death):
                raise GraphifyError(
                    "A worker died while linking, perhaps for lack of memory. "
                    "Run it again with --max-workers 1: it goes on where it stopped."
                )
            yield step, found


class Replayer:
    """A worker: it keeps one graph in memory, and updates it for each step that it is given."""

    def __init__(self, common: tuple[str, str, tuple[Any, ...], list[tuple[str, int]]]) -> None:
        top, facts, fields, self._line = common
        found = Repository.discover(top)
        assert found
        repo = found.for_many_reads()
        self._recipe = recipe = Recipe(*fields)
        self._index, self._tree = Index(facts, None), recipe.tree(repo)
        self._tally = Tally(recipe.only, [Rule(*rule) for rule in recipe.forbid])
        self._edits = Edits(recipe.tree(repo), self._line)
        self._at = -1

    def __call__(self, step: Step) -> Replayed:
        before, at = step
        if self._at != before:
            self._move(before)
        update, changes = self._move(at)
        statuses = [status for status, _ in update.problems.values()]
        figures = {
            **self._tally.figures(),
            "hot_spots": self._tally.hot_spots(self._edits.in_year_to(at)),
            "not_parsed": {
                "partial": statuses.count("partial"),
                "skipped": statuses.count("skipped"),
                "unsupported": sum(update.unsupported.values()),
            },
        }
        sizes = [(self._edits.of(n).size, n) for n in range(before + 1, at + 1)]
        largest = [each for each in sorted(sizes, reverse=True)[:_LARGEST] if each[0]]
        return figures, {"changes": changes, "largest": largest}

    def _move(self, at: int) -> tuple[Update, dict[str, dict[str, int]]]:
        changed, self._at = self._tree.move(self._line[at][0]), at
        update = self._recipe.link(self._index, self._tree)
        return update, self._tally.update(self._index.store, {*changed, *update.relinked})
