"""`diff`: compare the graphs of two trees, on a throwaway copy of the store."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphify.features.diff.breaks.program import Version
from graphify.features.diff.comparison import Diff, compare
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.ids import unescape_path
from graphify.model.settings import Settings
from graphify.model.snapshot import Snapshot
from graphify.model.text import one_line
from graphify.project.layout import FOLDER, is_generated
from graphify.project.project import Effort, Project
from graphify.snapshot import grep, refs
from graphify.snapshot.listing import SUBMODULE, Listing
from graphify.snapshot.paths import to_plain
from graphify.snapshot.repository import Repository
from graphify.snapshot.trees import staged_snapshot
from graphify.store import GraphStore, StoreDamaged

if TYPE_CHECKING:
    from graphify.index import Progress, Update

WORK_TREE, STAGED = "work tree", "staged"
#: So many conflicting files are named.
_NAMED = 10


class Revision(NamedTuple):
    #: As it was given, or `work tree` or `staged`.
    name: str
    #: The id of its commit or tree; "" for those two, and for HEAD before the first commit.
    id: str = ""
    #: For the result of a merge, the id of the commit that was merged in.
    merged: str = ""


#: The base and the head.
Versions = tuple[Version, Version]


class Comparison(NamedTuple):
    base: Revision
    head: Revision
    diff: Diff


def diff(
    project: Project,
    base: str | None = None,
    head: str | None = None,
    *,
    staged: bool = False,
    merge: bool = False,
    depth: int = 2,
    progress: Progress | None = None,
) -> Comparison:
    """Compare two revisions, named as for `git diff`. `base` may be `A..B` or `A...B`.

    With `merge`, compare the base with the result of merging the head into it.
    """
    with comparing(
        project, base, head, staged=staged, merge=merge, depth=depth, progress=progress
    ) as found:
        return found[0]


@contextmanager
def comparing(
    project: Project,
    base: str | None = None,
    head: str | None = None,
    *,
    staged: bool = False,
    merge: bool = False,
    depth: int = 2,
    progress: Progress | None = None,
) -> Iterator[tuple[Comparison, Versions]]:
    """Like `diff`, and keep both trees and their graphs open meanwhile."""
    old, new = _revisions(project.repository(), base, head, staged, merge)
    settings, effort = project.settings, Effort(progress=progress)
    before, after = (_snapshot(project, settings, revision) for revision in (old, new))
    with ExitStack() as stack:
        index = project.index.overlay(rendered=False)
        stack.callback(index.store.close)

        def move_to(snapshot: Snapshot) -> Update:
            return project.build(snapshot, settings, lambda _, done: done, effort, index)

        # The store usually holds one side already, and then only the other needs linking.
        held = index.store.blobs().items()
        backwards = len(held ^ after.files.items()) < len(held ^ before.files.items())
        move_to(after if backwards else before)
        near = _kept(index.store, project.index.store, stack)
        update = move_to(before if backwards else after)
        graphs = (index.store, near) if backwards else (near, index.store)
        paths = {*update.relinked, *update.removed, *_differing(before, after)}
        paths.update(_changed_submodules(project, old, new, before))
        first = _version(project, old, before, graphs[0])
        second = _version(project, new, after, graphs[1])
        yield Comparison(old, new, compare(first, second, paths, settings, depth)), (first, second)


def _version(project: Project, revision: Revision, tree: Snapshot, graph: GraphStore) -> Version:
    where = revision.id or (grep.STAGED if revision.name == STAGED else grep.WORK_TREE)
    search = partial(grep.files_with, project.repository(), project.prefix, where)
    return Version(graph, tree, search)


def _kept(store: GraphStore, live: GraphStore, stack: ExitStack) -> GraphStore:
    """Return the graph that `store` holds now, which stays as it is until the stack unwinds."""
    with suppress(StoreDamaged), ExitStack() as attempt:
        if attempt.enter_context(live.reading()).state == store.state:
            stack.push(attempt.pop_all())
            return live
    return stack.enter_context(closing(store.copy()))


def _differing(before: Snapshot, after: Snapshot) -> Iterator[str]:
    """Yield the paths whose content differs, for those too that are not linked."""
    yield from (path for path, _ in before.files.items() ^ after.files.items())
    yield from before.skipped.keys() ^ after.skipped.keys()


def _changed_submodules(
    project: Project, old: Revision, new: Revision, before: Snapshot
) -> list[str]:
    """Ask git which submodules are at another commit or have edits: no snapshot looks into one."""
    known = {
        to_plain(unescape_path(project.prefix + path)): path
        for path, reason in before.skipped.items()
        if reason == SUBMODULE
    }
    if not known:
        return []
    paths = refs.changed_among(
        project.repository(), known, old.id, new.id, staged=new.name == STAGED
    )
    return [known[path] for path in paths if path in known]


def _snapshot(project: Project, settings: Settings, revision: Revision) -> Snapshot:
    if revision.id:
        return project.tree(revision.id, settings)
    if revision.name == WORK_TREE:
        return project.work_tree(settings)
    if revision.name == STAGED:
        staged = staged_snapshot(project.repository(), project.prefix, project.scope(settings))
        return staged if settings.track else project.with_inputs(staged)
    return Listing(None, "")


def _revisions(
    repo: Repository, base: str | None, head: str | None, staged: bool, merge: bool
) -> tuple[Revision, Revision]:
    dots = next((each for each in ("...", "..") if each in (base or "").partition(":")[0]), "")
    if dots and head is not None:
        raise UsageError(f"`{base}` names both sides already. Leave out `{head}`.")
    if dots and base:
        base, head = (name or "HEAD" for name in base.split(dots, 1))
    if merge and (staged or base is None):
        raise UsageError("--merge merges commits. Name the base, as in `diff --merge main`.")
    if merge and base:
        old = _named(repo, base)
        return old, _merged(repo, old, _named(repo, head or "HEAD"))
    if staged and head is not None:
        raise UsageError("--staged takes the place of the second revision. Name only the base.")
    if head is None and repo.bare:
        raise UsageError("This repository has no work tree. Name two revisions, or BASE...HEAD.")
    if base is None:
        return Revision("HEAD", repo.head() or ""), Revision(STAGED if staged else WORK_TREE)
    old = _named(repo, base)
    new = Revision(STAGED if staged else WORK_TREE) if head is None else _named(repo, head)
    return _merge_base(repo, old, new) if dots == "..." else old, new


def _named(repo: Repository, name: str) -> Revision:
    if id := repo.try_resolve(name) or repo.try_resolve(name, "tree"):
        return Revision(name, id)
    if _is_shallow(repo):
        raise GraphifyError(f"`{name}` is not in this shallow clone. {_fetch_advice(repo, name)}")
    return Revision(name, repo.resolve(name))


def _merged(repo: Repository, base: Revision, head: Revision) -> Revision:
    _merge_base(repo, base, head)  # It explains a shallow clone better than git would.
    tree, conflicts = refs.merge_tree(repo, base.id, head.id)
    # The graph is built from the sources, so a conflict in a tracked one is no obstacle.
    conflicts = [p for p in conflicts if not is_generated(f"/{p}".partition(f"/{FOLDER}/")[2])]
    if conflicts:
        more = f" and {len(conflicts) - _NAMED:,} more" if len(conflicts) > _NAMED else ""
        raise GraphifyError(
            f"Merging `{head.name}` into `{base.name}` has conflicts in "
            f"{one_line(', '.join(conflicts[:_NAMED]))}{more}, so there is no result to judge. "
            f"Resolve them, or see the branch alone with `diff {base.name}...{head.name}`."
        )
    return Revision(f"{head.name} merged into {base.name}", tree, merged=head.id)


def _merge_base(repo: Repository, old: Revision, new: Revision) -> Revision:
    if id := refs.merge_base(repo, old.id, new.id):
        return Revision(old.name, id)
    problem = f"`{old.name}` and `{new.name}` have no common ancestor"
    if _is_shallow(repo):
        raise GraphifyError(f"{problem} in this shallow clone. {_fetch_advice(repo, old.name)}")
    raise GraphifyError(f"{problem}. Compare them directly, with two dots.")


def _is_shallow(repo: Repository) -> bool:
    return (repo.common_dir / "shallow").exists()


def _fetch_advice(repo: Repository, name: str) -> str:
    """A shallow clone usually follows one branch, so deepening it does not bring another."""
    remote, _, branch = name.partition("/")
    command = "git fetch --unshallow"
    if branch and remote in dict(refs.remotes(repo)) and not {*branch} & {*"~^@:"}:
        command += f" {remote} +{branch}:refs/remotes/{name}"
    return f"Fetch it with `{command}`, or in GitHub Actions check out with `fetch-depth: 0`."
