"""A folder with a Gemfile is a program of its own, and shares nothing with those beside it."""

from __future__ import annotations

from graphify.languages.rules import Linker, folder_of, folders_above, within

#: A folder that has a gemspec, so that other programs may depend on it -> "".
GEMS = ":ruby:gems"


def are_apart(linker: Linker, path: str, other: str) -> bool:
    """Whether `other` belongs to an application that has no part in the program of `path`."""
    own = home(linker, path)
    if not own or not other or other.startswith(f"{own}/"):
        return False
    theirs = home(linker, other)
    return bool(theirs) and not path.startswith(f"{theirs}/") and not linker.rows(GEMS, theirs)


def home(linker: Linker, path: str) -> str:
    """The folder of a file's application or gem, or else the root."""
    return linker.memo((GEMS, folder_of(path)), _nearest, linker, path)[0]


def _nearest(linker: Linker, path: str) -> tuple[str]:
    for folder in folders_above(path):
        if linker.file(within(folder, "Gemfile")) or linker.rows(GEMS, folder):
            return (folder,)
    return ("",)
