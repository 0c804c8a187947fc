"""Snapshots of what git has stored: a commit, a tree, or the index."""

from __future__ import annotations

from pathlib import Path

from graphify.model.errors import GraphifyError
from graphify.model.snapshot import Snapshot
from graphify.snapshot.listing import GITLINK, MODES, Listing
from graphify.snapshot.objects import read_blobs
from graphify.snapshot.paths import escaped, parents, plain_folder, records
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import IGNORE_FILE, Rules, Scope, is_ignore_file
from graphify.snapshot.tree_cache import cached_entries

#: (plain path, mode, id)
_Entry = tuple[str, str, str]


def tree_snapshot(
    repo: Repository, treeish: str, prefix: str, scope: Scope, cache: Path | None = None
) -> Snapshot:
    """List the folder `prefix` of a tree, by that tree's own ignore files.

    A file for `cache` makes the next listing quicker. `treeish` must then be an object id.
    """
    root = plain_folder(prefix)
    found = (
        cached_entries(repo, treeish, root, cache) if cache else repo.tree_entries(treeish, root)
    )
    return _listed(repo, root, tree_rules(repo, treeish, root, scope, found), found)


def tree_rules(
    repo: Repository, treeish: str, root: str, scope: Scope, found: list[_Entry]
) -> Rules:
    """Read the ignore files among the entries of a tree's folder, and those above it."""
    above = {}
    for folder in parents(root):
        path = folder + IGNORE_FILE
        if id := repo.list_tree(treeish, escaped(path)).get(escaped(path)):
            above[path] = id
    return _rules(repo, root, scope, found, above)


def staged_snapshot(repo: Repository, prefix: str, scope: Scope) -> Snapshot:
    """List what a commit would hold now. Unlike `write_tree`, this writes nothing."""
    root = plain_folder(prefix)
    intended = repo.start("diff-files", "--name-only", "--diff-filter=A", "-z")
    listed = records(repo.run("ls-files", "--stage", "-z"))
    left_out = set(records(intended.output()))  # By `git add -N`.
    found = []
    for record in listed:
        head, _, path = record.partition("\t")
        mode, id, merge_stage = head.split()
        if merge_stage != "0":
            raise GraphifyError("Some files still conflict. Resolve them and `git add` them first.")
        if path not in left_out:
            found.append((path, mode, id))
    wanted = {folder + IGNORE_FILE for folder in parents(root)}
    above = {path: id for path, mode, id in found if path in wanted and mode not in MODES}
    return _listed(repo, root, _rules(repo, root, scope, found, above), found)


def _rules(
    repo: Repository, root: str, scope: Scope, found: list[_Entry], above: dict[str, str]
) -> Rules:
    """`above` has the ids of the ignore files of the root's parents."""
    ids = {
        path: id
        for path, mode, id in found
        if is_ignore_file(path) and path.startswith(root) and mode not in MODES
    }
    ids.update(above)
    contents = zip(ids, read_blobs(repo, [*ids.values()]), strict=True)
    return Rules(scope, root, {path: content or b"" for path, content in contents})


def _listed(repo: Repository, root: str, rules: Rules, found: list[_Entry]) -> Snapshot:
    entries = [entry for entry in found if entry[0].startswith(root)]
    selected = rules.selector()
    listing = Listing(repo, root)
    listing.add_entries(
        (path, mode, id)
        for path, mode, id in entries
        if (rules.is_open(f"{path}/") if mode == GITLINK else selected(path))
    )
    return listing
