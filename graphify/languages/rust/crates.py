"""The tree of modules, and the crates that Cargo lets a file name.

A crate's root is a file that no `mod` leads to, so binaries, tests, examples and benchmarks need no
listing, and a tree without a manifest works too.
"""

from __future__ import annotations

from collections.abc import Iterable

from graphify.languages.packages.names import MERGED, PROVIDED
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.values import AS_TYPE, Values

#: A path -> the (file, module key, name, `#[path]`) of each `mod` that may lead to it.
PARENTS = ":rust:parents"
STANDARD_CRATES = frozenset({"std", "core", "alloc", "proc_macro", "test"})

#: A module: its file, and its key there if it is written inline.
Place = tuple[str, str]


def candidates(path: str, scope: str, name: str, written: str) -> Iterable[str]:
    """Where the file of a `mod name;` may be, likeliest first."""
    folder, _, file = path.rpartition("/")
    owns_folder = file in ("mod.rs", "lib.rs", "main.rs") or (written and not scope)
    # A crate's root owns its folder too, whatever it is called.
    for base in (folder,) if owns_folder else (path.removesuffix(".rs"), folder):
        for tail in (written,) if written else (f"{name}.rs", f"{name}/mod.rs"):
            if found := join(base, within(scope.replace(".", "/"), tail)):
                yield found


def child(linker: Linker, path: str, scope: str, name: str, written: str) -> str:
    return next((file for file in candidates(path, scope, name, written) if linker.file(file)), "")


def lineage(linker: Linker, place: Place) -> tuple[Place, ...]:
    """A module and those around it, up to its crate's root."""
    return linker.memo((PARENTS, place), _lineage, linker, place)


def module_at(linker: Linker, place: Place) -> Values:
    path, key = place
    return linker.declared(path, key, AS_TYPE) if key else linker.file(path)


def manifest_of(linker: Linker, path: str, note: str = "library") -> str:
    """The nearest manifest of a package, or with `workspace` that of a workspace."""
    manifests = (within(folder, "Cargo.toml") for folder in folders_above(path))
    return next((manifest for manifest in manifests if linker.notes(manifest, note)), "")


def crate(linker: Linker, path: str, name: str) -> Values:
    """The crate that a file knows by a name, if there is one."""
    if name in STANDARD_CRATES:
        return linker.external(path, f"rust/{name}")
    manifest = manifest_of(linker, path)
    if not manifest:
        return ()
    package, home = dependency(linker, manifest, name)
    if package:
        return _library(linker, home) or linker.external(path, f"cargo/{package}")
    libraries = dict(linker.memo((PARENTS, "libraries", manifest), _libraries, linker, manifest))
    return _library(linker, libraries[name]) if name in libraries else ()


def dependency(linker: Linker, manifest: str, name: str) -> tuple[str, str]:
    """The package that a manifest knows by a name, and its manifest if that is in the project."""
    for package, folder, inherited in linker.notes(manifest, f"dependency {name}"):
        home, workspace = manifest, manifest_of(linker, manifest, "workspace") or manifest
        if inherited:
            home = workspace
            package, folder, _ = (linker.notes(home, f"shared {name}") or [(package, "", True)])[0]
        if not folder:
            for patch in linker.notes(workspace, f"patch {package.replace('-', '_')}"):
                home, folder = workspace, patch[1]
        found = join(folder_of(home), folder) if folder else None
        if found is not None:
            return package, within(found, "Cargo.toml")
        homes = linker.rows(*MERGED) and linker.rows(PROVIDED, f"cargo/{package}")
        return package, homes[0][0] if len(homes) == 1 else ""
    return "", ""


def _libraries(linker: Linker, manifest: str) -> tuple[tuple[str, str], ...]:
    """(`[lib] name`, manifest) of a package, and of the dependencies that it does not rename."""
    homes = [manifest]
    for name in linker.notes(manifest, "dependencies"):
        package, home = dependency(linker, manifest, name)
        if home and package.replace("-", "_") == name:
            homes.append(home)
    return tuple((name, home) for home in homes for name, _ in linker.notes(home, "library"))


def _library(linker: Linker, manifest: str) -> Values:
    for _, root in linker.notes(manifest, "library"):
        return linker.file(join(folder_of(manifest), root) or "")
    return ()


def _lineage(linker: Linker, place: Place) -> tuple[Place, ...]:
    found: list[Place] = []
    while place not in found:
        found.append(place)
        path, key = place
        if key:
            place = (path, key.rpartition(".")[0])
            continue
        parents = [row for row in linker.rows(PARENTS, path) if child(linker, *row) == path]
        if parents:
            # A file that several crates include is read as the library's.
            place = min(parents, key=lambda row: not row[0].endswith("lib.rs"))[:2]
    return tuple(found)
