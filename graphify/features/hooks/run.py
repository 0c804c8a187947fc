"""What each git hook does. docs/git.md has the policy as a table.

No hook rewrites a commit or leaves a tracked file changed. git waits for hooks, so modules that
only some of them need are imported late.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphify.features.hooks.files import REF_HOOK
from graphify.features.hooks.installation import MEND_COMMAND, roots
from graphify.features.hooks.managers import restore_hooks
from graphify.model.errors import GraphifyError
from graphify.model.settings import Settings
from graphify.project import layout, local
from graphify.project.project import Project
from graphify.project.tracked import Difference, TrackedFiles
from graphify.snapshot.pending import index_is_provisional
from graphify.snapshot.repository import Repository
from graphify.snapshot.staging import staged_entries

if TYPE_CHECKING:
    from graphify.index import Index, Update
    from graphify.store import GraphStore

#: How many seconds a hook waits for another process that is writing the store.
_LOCK_SECONDS = 2.0
#: Left by pre-commit when it has staged a graph whose files post-commit must still write.
_PREPARED = "prepared"
#: Left in the git directory if pre-commit has done all there is to do. hooks/post-commit then
#: starts no interpreter, provided that git finds the files unchanged.
_SETTLED = "graphify/settled"


class _Served(NamedTuple):
    remark: str = ""
    settled: bool = False


def run_hook(name: str, arguments: Sequence[str]) -> list[str]:
    """Serve every graph that the clone has set up, and return what the user should be told."""
    repo = Repository.discover(".")
    if repo is None or repo.bare:
        return []
    with suppress(OSError):
        (repo.git_dir / _SETTLED).unlink()
    # Naming us in the pre-commit framework's configuration is a way of setting up, too.
    graphs = roots(repo) or (["."] if name == "pre-commit" else [])
    served = [_serve(repo, root, name, arguments) for root in graphs]
    if served and all(each.settled for each in served):
        with suppress(OSError):
            (repo.git_dir / _SETTLED).touch()
    restored = restore_hooks(repo, quiet=True) if name != "pre-commit" else ""
    return [*filter(None, (restored, *(each.remark for each in served)))]


def _serve(repo: Repository, root: str, name: str, arguments: Sequence[str]) -> _Served:
    try:
        with Project.within(repo, "" if root == "." else f"{root}/") as project:
            if name == "pre-commit":
                return _before_commit(project)
            return _Served(_afterwards(project, name, arguments))
    except GraphifyError as error:
        graph = "the graph" if root == "." else f"the graph of {root}"
        return _Served(f"{graph} is not updated: {error}")


def _before_commit(project: Project) -> _Served:
    """Put the graph of the tree being committed into that tree."""
    repo, tracked = project.repository(), TrackedFiles(project)
    tree = repo.write_tree()
    settings = project.settings_in(tree)
    if not settings.track:
        return _Served()
    from graphify.project import output
    from graphify.project.orphans import fit_index

    tracked.remember(True)
    if refitted := any(fit_index(project, tree)):
        tree = repo.write_tree()
    held = tracked.held_by(tree)
    # Files written for a provisional index would stay behind if the commit were aborted. But the
    # pre-commit framework fails any hook after which the index and the work tree differ anew.
    write = not index_is_provisional(repo) or bool(os.environ.get("PRE_COMMIT"))

    def publish(store: GraphStore, update: Update) -> bool:
        difference = Difference(project, store, settings.track, held)
        if write:
            tracked.write_and_stage(difference)
        else:
            tracked.stage(difference.files())
        return bool(difference.names)

    with tracked.looking_ahead() if write else nullcontext(), _free_index(project) as index:
        snapshot, index = project.tree(tree, settings), index or project.index.overlay()
        render = output.renderer(output.TRACKED, project.blob_id)
        changed = project.build(snapshot, settings, publish, index=index, linked=render)
    if index_is_provisional(repo) and (changed or refitted or tracked.disturbed()):
        with suppress(OSError):
            project.state_file(_PREPARED).touch()
        return _Served()
    if changed and tree == repo.try_resolve("HEAD", "tree"):
        remark = "HEAD's graph was stale and is now staged; if git commits nothing, commit again"
        return _Served(remark, settled=True)
    return _Served(settled=True)


def _afterwards(project: Project, name: str, arguments: Sequence[str]) -> str:
    """Follow a HEAD that has moved, or files that were restored."""
    tracked = TrackedFiles(project)
    settings = project.settings_in("HEAD")
    checkout = name == "post-checkout"
    if checkout and arguments[2:3] == ["0"]:
        if settings.track and tracked.alone_is_staged():
            tracked.reset()
    elif settings.track:
        tracked.remember(True)
        if name == "post-commit":
            tracked.reset()
        tracked.drop_local_graph()
        if name == "post-commit" and _finish_prepared_commit(project):
            return ""
        if _made_a_commit(name, arguments):
            return _stale_remark(project, settings)
    elif tracked.remembered() and not local.exists(project.out):
        tracked.hide_leftovers()
    elif not _local_graph_holds(project, name, arguments):
        return _write_local(project)
    return ""


def _finish_prepared_commit(project: Project) -> bool:
    """If pre-commit has staged this commit's graph, do what it left undone and return True."""
    from graphify.project.orphans import fit_index

    with suppress(OSError):
        project.state_file(_PREPARED).unlink()
        # After `commit <path>`, the index that stays is not the one that pre-commit saw.
        fit_index(project, project.repository().write_tree())
        return True
    return False


def _made_a_commit(name: str, arguments: Sequence[str]) -> bool:
    """Whether a hook runs because the branch has a new commit."""
    if name == REF_HOOK:
        return "am" in arguments
    is_squash = name == "post-merge" and "1" in arguments
    return name != "post-checkout" and not is_squash


def _stale_remark(project: Project, settings: Settings) -> str:
    """Bring the store to HEAD, and say so if HEAD holds another graph."""
    head = project.repository().resolve("HEAD")
    try:
        held = TrackedFiles(project).held_by(head)
    except GraphifyError:  # A newer release wrote it, which pre-commit reports.
        return ""

    def differs(store: GraphStore, _: Update) -> bool:
        return bool(Difference(project, store, settings.track, held).names)

    with _free_index(project) as index:
        snapshot, index = project.tree(head, settings), index or project.index.overlay()
        stale = project.build(snapshot, settings, differs, index=index)
    return f"the graph in HEAD is stale; to mend it, run `{MEND_COMMAND}`" if stale else ""


def _local_graph_holds(project: Project, name: str, arguments: Sequence[str]) -> bool:
    """Whether a local graph, which may have uncommitted work in it, is still right."""
    if name == REF_HOOK:  # Most resets leave the work tree as it was.
        with _free_index(project) as index:
            return bool(index) and local.written_from(project.out) == project.current().state
    same_commit = name == "post-checkout" and len({*arguments[:2]}) == 1
    return same_commit and bool(local.written_from(project.out))


def _write_local(project: Project) -> str:
    """Write HEAD's graph, unless that would touch a file that git tracks or is about to."""
    repo, tracked, settings = project.repository(), TrackedFiles(project), project.settings
    if settings.track or not project.root.is_dir() or not (head := repo.head()):
        return ""
    if project.out == tracked.on_disk and (
        in_git := tracked.names(staged_entries(repo, tracked.folder))
    ):
        name = layout.GRAPH if layout.GRAPH in in_git else in_git[0]
        return f"git tracks {tracked.path(name)}, so hooks leave it alone; run `graphify init`"
    with _free_index(project) as index:
        if index is None:
            return "another graphify process is at work; run `graphify update` when it is done"
        from graphify.project import output
        from graphify.project.commits import build_commit

        write = partial(local.write, project, verify=False)
        render = output.renderer(output.LOCAL, project.blob_id)
        build_commit(project, head, settings, write, index, render)
    return ""


@contextmanager
def _free_index(project: Project) -> Iterator[Index | None]:
    """Yield the live index with its lock held, or None if that cannot be had soon."""
    with ExitStack() as stack:
        index: Index | None = project.index
        try:
            stack.enter_context(project.index.lock(_LOCK_SECONDS))
        except GraphifyError:
            index = None
        yield index
