"""Snapshots of what git has stored: a commit, or the staged tree from `write_tree`."""

from __future__ import annotations

from pathlib import Path

from graphify.model.snapshot import Snapshot
from graphify.snapshot.listing import GITLINK, MODES, Listing
from graphify.snapshot.objects import read_blobs
from graphify.snapshot.paths import escaped, parents, plain_folder
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import IGNORE_FILE, Rules, Scope, is_ignore_file
from graphify.snapshot.tree_cache import cached_entries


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
    entries = [entry for entry in found if entry[0].startswith(root)]
    ids = {path: id for path, mode, id in entries if is_ignore_file(path) and mode not in MODES}
    for folder in parents(root):
        path = folder + IGNORE_FILE
        if id := repo.list_tree(treeish, escaped(path)).get(escaped(path)):
            ids[path] = id
    contents = zip(ids, read_blobs(repo, [*ids.values()]), strict=True)
    rules = Rules(scope, root, {path: content or b"" for path, content in contents})
    selected = rules.selector()
    listing = Listing(repo, root)
    listing.add_entries(
        (path, mode, id)
        for path, mode, id in entries
        if (rules.is_open(f"{path}/") if mode == GITLINK else selected(path))
    )
    return listing
