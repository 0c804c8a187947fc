"""Snapshots of what git has stored: a commit, a tree, or the index."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from graphify.model import inputs
from graphify.model.errors import GraphifyError
from graphify.model.ids import unescape_path
from graphify.model.snapshot import Part, Snapshot, StoredTree
from graphify.model.version import VERSION
from graphify.snapshot.listing import GITLINK, MODES, Listing
from graphify.snapshot.objects import read_blobs
from graphify.snapshot.paths import escaped, parents, plain_folder, records, to_bytes, to_plain
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import IGNORE_FILE, Rules, Scope, is_ignore_file
from graphify.snapshot.tree_cache import ABSENT, cached_entries, tree_changes

#: (plain path, mode, id)
_Entry = tuple[str, str, str]
#: Well below what Windows allows for a command line.
_ARGUMENT_BYTES = 16_000


def tree_snapshot(
    repo: Repository, treeish: str, prefix: str, scope: Scope, cache: Path | None = None
) -> Snapshot:
    """List the folder `prefix` of a tree, by that tree's own ignore files.

    A file for `cache` makes the next listing quicker, and lets an update look only at what
    differs. `treeish` must then be an object id.
    """
    return _Tree(repo, treeish, plain_folder(prefix), scope, cache)


class _Tree(StoredTree):
    """A stored tree, listed only when its files are first asked for."""

    def __init__(
        self, repo: Repository, treeish: str, root: str, scope: Scope, cache: Path | None
    ) -> None:
        self._repo, self._id, self._root = repo, treeish, root
        self._scope, self._cache = scope, cache

    @property
    def files(self) -> Mapping[str, str]:
        return self._whole[0].files

    @property
    def skipped(self) -> Mapping[str, str]:
        return self._whole[0].skipped

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        return self._whole[0].read(paths)

    def label(self) -> str:
        # A name such as HEAD may mean another tree tomorrow.
        if not self._cache:
            return ""
        listing, ignore_files = self._whole
        has_inputs = any(path.startswith(inputs.FOLDER) for path in listing.files)
        lines = (f"{to_bytes(path).hex()} {id}" for path, id in ignore_files.items())
        return "\n".join((self._id, self._conditions, str(has_inputs), *lines))

    def since(self, label: str, also: Collection[str]) -> Part | None:
        repo, root = self._repo, self._root
        try:
            last, conditions, has_inputs, *lines = label.split("\n")
            inside = {to_plain(bytes.fromhex(path)): id for path, id in map(str.split, lines)}
        except ValueError:
            return None
        if not (self._cache and last.isalnum()) or conditions != self._conditions:
            return None
        changes = [] if last == self._id else tree_changes(repo, last, self._id, root)
        stored = root + inputs.FOLDER
        # An ignore file or a stored input affects other files, so list everything again.
        if changes is None or any(is_ignore_file(p) or p.startswith(stored) for p, _, _ in changes):
            return None
        changed = {path for path, _, _ in changes if path.startswith(root)}
        unknown = {root + to_plain(unescape_path(path)) for path in also} - changed
        found = [entry for entry in changes if entry[1] != ABSENT]
        if unknown:
            if (more := self._look_up(unknown)) is None:
                return None
            found += more
        if has_inputs == "True":  # A changed file may have some.
            found += repo.tree_entries(self._id, stored)
        listing = _listed(repo, root, _rules(repo, root, self._scope, inside | self._above), found)
        paths = {escaped(path[len(root) :]) for path in changed}
        return Part(paths.union(also, listing.files), listing, self._id + label.removeprefix(last))

    def _look_up(self, paths: set[str]) -> list[_Entry] | None:
        # On macOS, git may respell an argument that is not ASCII.
        if not all(map(str.isascii, paths)) or sum(map(len, paths)) > _ARGUMENT_BYTES:
            return None
        return [entry for entry in self._repo.tree_entries(self._id, *paths) if entry[0] in paths]

    @cached_property
    def _whole(self) -> tuple[Snapshot, dict[str, str]]:
        """The listing, and the ids of the ignore files within the root."""
        repo, id, root, cache = self._repo, self._id, self._root, self._cache
        found = cached_entries(repo, id, root, cache) if cache else repo.tree_entries(id, root)
        inside = _ignore_files(root, found)
        rules = _rules(repo, root, self._scope, inside | self._above)
        return _listed(repo, root, rules, found), inside

    @cached_property
    def _above(self) -> dict[str, str]:
        return _ignore_files_above(self._repo, self._id, self._root)

    @property
    def _conditions(self) -> str:
        """What decides which paths are in scope, apart from the files under the root."""
        return ascii((VERSION, self._root, *self._scope, self._above))


def tree_rules(
    repo: Repository, treeish: str, root: str, scope: Scope, found: list[_Entry]
) -> Rules:
    """Read the ignore files among the entries of a tree's folder, and those above it."""
    ids = _ignore_files(root, found) | _ignore_files_above(repo, treeish, root)
    return _rules(repo, root, scope, ids)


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
    rules = _rules(repo, root, scope, _ignore_files(root, found) | above)
    return _listed(repo, root, rules, found)


def _ignore_files(root: str, found: list[_Entry]) -> dict[str, str]:
    return {
        path: id
        for path, mode, id in found
        if is_ignore_file(path) and path.startswith(root) and mode not in MODES
    }


def _ignore_files_above(repo: Repository, treeish: str, root: str) -> dict[str, str]:
    wanted = [folder + IGNORE_FILE for folder in parents(root)]
    found = repo.tree_entries(treeish, *wanted) if wanted else []
    return {path: id for path, mode, id in found if path in wanted and mode not in MODES}


def _rules(repo: Repository, root: str, scope: Scope, ids: dict[str, str]) -> Rules:
    """`ids` has those of the ignore files, by path."""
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
