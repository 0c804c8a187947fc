"""Which folder an import path means."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.model.graph import AMBIGUOUS, EXTRACTED, STRONG

#: A folder -> the names of the packages in it that can be imported.
PACKAGES = ":go:packages"
#: A module's path -> the folders whose go.mod declares it.
MODULES = ":go:modules"
#: The start of an import path -> the imported paths that start so.
IMPORTED = ":go:imported"

#: A folder, and how sure we are of it.
Place = tuple[str, int]

_STANDARD = frozenset(
    """C archive bufio bytes cmp compress container context crypto database debug embed encoding
    errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path
    plugin reflect regexp runtime slices sort strconv strings structs sync syscall testing text time
    unicode unique unsafe weak""".split()  # noqa: SIM905
)
#: Hosts whose projects are named `host/owner/project`.
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "golang.org")


def is_standard(specifier: str) -> bool:
    return specifier.partition("/")[0] in _STANDARD


def family(specifier: str) -> str:
    """The part of an import path that all packages of one project share, at the least."""
    parts = specifier.split("/")
    return "/".join(parts[: 3 if parts[0] in _FORGES else 2 if "." in parts[0] else 1])


def customary_name(specifier: str) -> str:
    """What a package that is out of sight is likely called."""
    name = re.sub(r"[/.]v\d+$", "", specifier).rpartition("/")[2]
    return re.sub(r"^go[-.]|[-.]go$", "", name).rpartition("-")[2]


def locate(linker: Linker, path: str, specifier: str) -> tuple[Place, ...]:
    """The folders of the project that a file may mean by an import path."""
    if specifier.startswith("."):
        return _existing(linker, [join(folder_of(path), specifier)], EXTRACTED)
    root = _nearest(linker, path, "go.mod")
    key = (MODULES, "stated", folder_of(path))
    stated = dict(linker.memo(key, lambda: (*_stated_modules(linker, path, root),)))
    for module, rest in _splits(specifier):
        if module in stated:
            found = _existing(linker, [join(stated[module], rest)], EXTRACTED)
        elif is_standard(specifier):
            continue
        else:
            homes = linker.rows(MODULES, module)
            found = _existing(linker, [join(home, rest) for home in homes], STRONG)
        if found:
            return found
    if is_standard(specifier):
        return ()
    for folder in folders_above(path):
        if found := _existing(linker, [within(folder, f"vendor/{specifier}")], EXTRACTED):
            return found
    return _without_module(linker, path, specifier) if root is None else ()


def is_own(linker: Linker, path: str, specifier: str) -> bool:
    """Whether an import path points into the importer's own module."""
    return own_folder(linker, path, specifier) is not None


def own_folder(linker: Linker, path: str, specifier: str) -> str | None:
    """The folder that an import path means in the importer's own module, be it there or not."""
    root = _nearest(linker, path, "go.mod")
    own = () if root is None else linker.notes(within(root, "go.mod"), "module")
    for module, rest in _splits(specifier):
        # Another major version of a module is another module.
        if module in own and not re.match(r"v\d+(/|$)", rest):
            return join(root or "", rest)
    return None


def _nearest(linker: Linker, path: str, name: str) -> str | None:
    def find() -> tuple[str | None]:
        return (next((f for f in folders_above(path) if linker.language(within(f, name))), None),)

    return linker.memo((MODULES, "nearest", folder_of(path), name), find)[0]


def _stated_modules(linker: Linker, path: str, root: str | None) -> Iterable[tuple[str, str]]:
    """(module path, folder) by the file's go.mod and go.work. A later one wins."""
    workspace = _nearest(linker, path, "go.work")
    members = [root]
    for folder, name in ((root, "go.mod"), (workspace, "go.work")):
        if folder is not None:
            manifest = within(folder, name)
            members[:0] = [join(folder, used) for used in linker.notes(manifest, "use")]
            for module, relative in linker.notes(manifest, "replace"):
                if (home := join(folder, relative)) is not None:
                    yield module, home
    for member in members:
        if member is not None:
            for module in linker.notes(within(member, "go.mod"), "module"):
                yield module, member


def _splits(specifier: str) -> Iterable[tuple[str, str]]:
    """Each way to read an import path as a module and a folder in it, longest module first."""
    parts = specifier.split("/")
    for count in range(len(parts), 0, -1):
        yield "/".join(parts[:count]), "/".join(parts[count:])


def _existing(linker: Linker, folders: list[str | None], score: int) -> tuple[Place, ...]:
    found = [f for f in folders if f is not None and linker.rows(PACKAGES, f)]
    return tuple((folder, score if len(found) == 1 else AMBIGUOUS) for folder in found)


def _without_module(linker: Linker, path: str, specifier: str) -> tuple[Place, ...]:
    """With no go.mod, the tree is a GOPATH or one project, whose path its imports give away."""
    for root in folders_above(path):
        if found := _existing(linker, [within(root, specifier)], STRONG):
            return found
    if specifier.startswith("golang.org/"):
        return ()
    for root in folders_above(path):
        for prefix, rest in reversed(list(_splits(specifier))):
            folder = join(root, rest)
            if folder == folder_of(path) and not path.endswith("_test.go"):
                continue  # No package imports itself.
            found = _existing(linker, [folder], STRONG)
            if found and len(prefix) >= len(family(specifier)) and _is_root(linker, root, prefix):
                return found
    return ()


def _is_root(linker: Linker, root: str, prefix: str) -> bool:
    """Whether a folder is likely the project that is imported as `prefix`."""
    below = [
        bool(linker.rows(PACKAGES, within(root, imported[len(prefix) + 1 :])))
        for imported in linker.rows(IMPORTED, family(prefix))
        if imported.startswith(f"{prefix}/")
    ]
    names = linker.rows(PACKAGES, root)
    named_so = customary_name(prefix) in names
    if not below:
        return named_so and not root
    # One namesake may be chance, if the package at the root goes by another name.
    return 2 * sum(below) > len(below) and (named_so or sum(below) > 1 or not names)
