"""Finding the files that hold a word, by `git grep`."""

from __future__ import annotations

from collections.abc import Collection

from graphify.snapshot import paths
from graphify.snapshot.repository import Repository

#: In place of a revision.
WORK_TREE, STAGED = "--untracked", "--cached"


def files_with(repo: Repository, prefix: str, revision: str, words: Collection[str]) -> list[str]:
    """Return the paths, from the folder `prefix`, of the text files that hold any of the words."""
    folder = paths.plain_folder(prefix)
    options = ("-z", "--files-with-matches", "--fixed-strings", "-I", "--no-color", "--full-name")
    command = ("grep", *options, "-f", "-", revision, *paths.pathspec(folder))
    found = repo.run(*command, input="\n".join(words).encode(), check=False)
    names = (name.removeprefix(f"{revision}:") for name in paths.records(found))
    return [paths.escaped(name.removeprefix(folder)) for name in names]
