"""The user's own git configuration, told apart from what a clone brought with it.

`git config` follows includes, and projects do ask for `include.path=../.gitconfig`. From then on
whoever can commit there can set any key. So can a bare repository that lies among a clone's files.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from graphify.snapshot.process import Git, GitMissing
from graphify.snapshot.repository import Repository


class OwnConfig(NamedTuple):
    #: Lower-case key -> its last value.
    values: dict[str, str]
    #: Key -> a file that sets it and is not the user's own.
    ignored: dict[str, Path]


def own_config(root: Path, repo: Repository | None, section: str) -> OwnConfig:
    """Read one section as it applies to a project, which need not be in a repository."""
    found = OwnConfig({}, {})
    pattern = rf"^({section}\.|include\.path$|includeif\..*\.path$)"
    command = ("config", "-z", "--show-origin", "--get-regexp", pattern)
    try:
        # Naming no repository keeps git from finding one that ignores this folder.
        git = repo.start(*command) if repo else Git(command, root, _without_repository())
    except GitMissing:
        return found
    fields = os.fsdecode(git.output(check=False)).split("\0")
    trees = _work_trees(root, repo) if len(fields) > 1 else set()
    included: set[Path] = set()
    for origin, entry in zip(fields[::2], fields[1::2], strict=False):
        key, _, value = entry.partition("\n")
        file = (repo.top if repo else root) / origin.removeprefix("file:")
        foreign = origin.startswith("file:") and (
            file.resolve() in included or any(_lies_in(file, tree) for tree in trees)
        )
        if not key.startswith(f"{section}."):
            if foreign:
                included.add((file.parent / os.path.expanduser(value)).resolve())
        elif foreign:
            found.ignored[key] = Path(os.path.normpath(file))
        else:
            found.values[key] = value
    return found


def _without_repository() -> dict[str, str]:
    return {**os.environ, "GIT_DIR": os.devnull}


def _work_trees(root: Path, repo: Repository | None) -> set[Path]:
    """Return the project's folder, its other checkouts, and every checkout around those."""
    trees = {root}
    if repo:
        listed = repo.text("worktree", "list", "--porcelain", check=False).split("\n")
        trees |= {Path(line[9:]).resolve() for line in listed if line.startswith("worktree ")}
        trees = {*(tree for tree in trees if tree != repo.common_dir), repo.top}
    starts = {*trees, repo.common_dir} if repo else trees
    around = {above for start in starts for above in start.parents if (above / ".git").exists()}
    # A home folder that is kept in git is still the user's.
    return trees | (around - {Path(os.path.expanduser("~")).resolve()})


def _lies_in(file: Path, tree: Path) -> bool:
    """Whether a checkout could have put the file there, or a link on the way to it."""
    way = [file, *file.parents]
    places = [file.resolve(), *(p.parent.resolve() / p.name for p in way if p.is_symlink())]
    return any(
        place.is_relative_to(tree) and ".git" not in place.relative_to(tree).parts
        for place in places
    )
