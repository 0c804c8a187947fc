"""What the manifests of Python projects say about where a module is."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.packages.names import (
    DISTRIBUTION,
    PACKAGE_FOLDERS,
    REQUIRES,
    provides_module,
)
from graphify.languages.rules import Linker, folder_of, folders_above, join, within

_MANIFESTS = ("pyproject.toml", "setup.cfg", "pytest.ini", "requirements.txt")


def stated_roots(linker: Linker, folder: str) -> Iterator[str]:
    """The folders that a project's manifests put on `sys.path`."""
    for name in _MANIFESTS:
        for package, place in linker.notes(within(folder, name), PACKAGE_FOLDERS):
            if not package and (root := join(folder, place)) is not None:
                yield root


def stated_places(linker: Linker, path: str, module: str) -> list[tuple[str, bool]]:
    """Where manifests put a module's package, and whether each is of the file's own project."""
    found = []
    for package, manifest, place in linker.rows(f":python:{PACKAGE_FOLDERS}", module.split(".")[0]):
        if f"{module}.".startswith(f"{package}."):
            rest = module[len(package) :].replace(".", "/")
            if (stem := join(folder_of(manifest), f"./{place}{rest}")) is not None:
                is_own = folder_of(manifest) in folders_above(path)
                if is_own or not means_library(linker, path, module.split(".")[0], manifest):
                    found.append((not is_own, -len(package), stem))
    return [(stem, not is_other) for is_other, _, stem in sorted(found)]


def is_required(linker: Linker, path: str, top: str) -> bool:
    """Whether a file's project depends on a distribution that has a module of this name."""
    return any(provides_module(package, top) for package in _required(linker, path))


def means_library(linker: Linker, path: str, top: str, namesake: str) -> bool:
    """Whether an import is of a dependency, and not of the other project's file `namesake`."""
    if not is_required(linker, path, top):
        return False
    for folder in folders_above(namesake):
        if folder in folders_above(path):
            break
        names = [name for file in _manifests(folder) for name in linker.notes(file, DISTRIBUTION)]
        if names:
            return set(names).isdisjoint(_required(linker, path))
        if linker.file(within(folder, "setup.py")):  # It may be the dependency, under any name.
            break
        if linker.file(within(folder, "requirements.txt")):
            return True
    return False


def _manifests(folder: str) -> list[str]:
    return [within(folder, name) for name in _MANIFESTS]


def _required(linker: Linker, path: str) -> tuple[str, ...]:
    return linker.memo((REQUIRES, folder_of(path)), _requirements, linker, path)


def _requirements(linker: Linker, path: str) -> tuple[str, ...]:
    manifests = (file for folder in folders_above(path) for file in _manifests(folder))
    return tuple(package for file in manifests for package in linker.notes(file, REQUIRES))
