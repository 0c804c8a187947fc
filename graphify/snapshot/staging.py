"""Putting generated files into the index and taking them out again. Paths start at the top."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress

from graphify.model.ids import unescape_path
from graphify.snapshot.disk import Disk
from graphify.snapshot.objects import write_blobs
from graphify.snapshot.paths import escaped, parents, pathspec, plain_folder, records
from graphify.snapshot.pending import index_is_provisional
from graphify.snapshot.repository import Repository

_LARGE_BYTES = 64 * 1024


def staged_entries(repo: Repository, folder: str) -> dict[str, str]:
    """Return {path: blob id} for a folder of the index. An unmerged path has the id ""."""
    entries = {}
    for record in _list(repo, folder, "--stage"):
        head, _, path = record.partition("\t")
        _, id, merge_stage = head.split()
        entries[escaped(path)] = id if merge_stage == "0" else ""
    return entries


def unmerged(repo: Repository) -> list[str]:
    """Return the paths that still conflict."""
    return sorted({escaped(record.partition("\t")[2]) for record in _list(repo, "", "--unmerged")})


def untracked(repo: Repository, folder: str) -> list[str]:
    """Return the files in a folder that git neither tracks nor ignores."""
    return [*map(escaped, _list(repo, folder, "--others", "--exclude-standard"))]


def stage(repo: Repository, contents: Mapping[str, bytes | None]) -> None:
    """Stage exactly these bytes, in place of any conflict; None removes the path.

    `git add` would not do: it applies filters, and refuses ignored and sparse paths. Nothing is
    written to the work tree; a caller who writes the same bytes there should do so first.
    """
    if contents:
        ids = write_blobs(repo, {path: new for path, new in contents.items() if new is not None})
        _set_entries(repo, {path: ids.get(path) for path in contents})
        if not index_is_provisional(repo):  # Otherwise the files are yet to be written.
            _refresh(repo)
        _reapply_sparsity(repo)


def stage_written(repo: Repository, ids: Mapping[str, str]) -> set[str]:
    """Stage a few files that were just written. Return those that now have their blob in `ids`.

    git hashes each once, and looks at no other file. After `stage` it hashes them again to record
    their times, and then in every command for as long as one is no older than the index: hence
    the earlier date of a large one.
    """
    if not ids or (repo.git_dir / "info" / "sparse-checkout").exists():
        return set()
    for file in map(repo.file, ids):
        if file.stat().st_size > _LARGE_BYTES:
            os.utime(file, (time.time() - 2,) * 2)
    names = b"".join(unescape_path(path) + b"\0" for path in ids)
    repo.run("update-index", "--add", "-z", "--stdin", input=names, check=False)
    wanted = {f"100644 {id} 0\t{plain_folder(path)[:-1]}": path for path, id in ids.items()}
    within = pathspec(*(plain_folder(path)[:-1] for path in ids))
    listed = records(repo.run("ls-files", "-z", "--stage", *within))
    return {wanted[record] for record in listed if record in wanted}


def check_out(repo: Repository, paths: Iterable[str]) -> None:
    """Write files as the index has them."""
    if names := b"".join(unescape_path(path) + b"\0" for path in paths):
        repo.run("checkout-index", "--force", "--index", "-z", "--stdin", input=names)


def restore(repo: Repository, treeish: str, paths: Iterable[str]) -> list[str]:
    """Set files and folders to a tree's, in index and work tree, and return what was touched.

    What the tree lacks is deleted. An untracked file is, only if `paths` names that very file.
    """
    named = {path.rstrip("/") for path in paths}
    if not named:
        return []
    folder = next(f for f in parents(min(named)) if max(named).startswith(f))
    wanted = repo.list_tree(treeish, folder)
    staged = staged_entries(repo, folder)
    _refresh(repo)
    edited = repo.run("diff-files", "--name-only", "-z", *pathspec(plain_folder(folder)))
    differing = {path for path in {*wanted, *staged} if wanted.get(path) != staged.get(path)}
    differing.update(map(escaped, records(edited)), named.intersection(untracked(repo, folder)))
    touched = sorted(
        path for path in differing if path in named or any(f[:-1] in named for f in parents(path))
    )
    if touched:
        _set_entries(repo, {path: wanted.get(path) for path in touched})
        _delete(repo, [path for path in touched if path not in wanted])
        check_out(repo, [path for path in touched if path in wanted])
        _reapply_sparsity(repo)
    return touched


def _list(repo: Repository, folder: str, *options: str) -> list[str]:
    narrowed = pathspec(plain_folder(folder).rstrip("/"))
    return records(repo.run("ls-files", "-z", *options, *narrowed))


def _set_entries(repo: Repository, ids: Mapping[str, str | None]) -> None:
    # Mode 0 removes every stage of a path, and an entry at stage 0 replaces the others.
    absent = f"0 {'0' * len(repo.blob_id(b''))}"
    lines = (
        (f"100644 {id}\t" if id else f"{absent}\t").encode() + unescape_path(path) + b"\0"
        for path, id in ids.items()
    )
    repo.run("update-index", "-z", "--index-info", input=b"".join(lines))


def _refresh(repo: Repository) -> None:
    """Record the files' times. Without them `git reset --keep` takes a new entry for an edit."""
    options = ("-q", "--unmerged", "--ignore-missing", "--ignore-submodules", "--refresh")
    repo.run("update-index", *options, check=False)


def _reapply_sparsity(repo: Repository) -> None:
    """A new entry lacks the mark that says it lies outside the checkout, and would seem deleted."""
    if (repo.git_dir / "info" / "sparse-checkout").exists():
        repo.run("sparse-checkout", "reapply", check=False)  # It fails if sparsity was turned off.


def _delete(repo: Repository, paths: list[str]) -> None:
    """Delete files, and the folders that this leaves empty. Nothing behind a link is touched."""
    disk = Disk(repo.top)
    for path in paths:
        status = disk.status(plain_folder(path)[:-1])
        if status and not stat.S_ISDIR(status.st_mode):
            repo.file(path).unlink(missing_ok=True)
            with suppress(OSError):
                for folder in parents(path)[:-1]:
                    repo.file(folder).rmdir()
