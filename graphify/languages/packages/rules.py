"""Whether a dependency is one of the project's own packages, or an outside one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.packages.names import PROVIDED, PROVIDES
from graphify.languages.rules import Linker, Rules, folder_of, folders_above, join, within
from graphify.languages.values import Symbol, Value, Values, alternatives, capped
from graphify.model.facts import Declaration
from graphify.model.graph import AMBIGUOUS, STRONG


class Packages(Rules):
    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        """Without an ecosystem the name is a path. What a server runs is never `built_here`."""
        ecosystem, built_here = detail
        if not ecosystem:
            return _projects(linker, path, name) if built_here else _script(linker, path, name)
        if not built_here:
            return linker.external(path, f"{ecosystem}/{name}")
        if ecosystem == "cargo":
            return _crate(linker, path, name)
        if ecosystem == "npm":  # As with its imports, a namesake alone is not meant.
            from graphify.languages.javascript.specifiers import dependency

            name, folders = dependency(linker, path, name)
            found = _packages(linker, (within(folder, "package.json") for folder in folders))
        else:
            homes = [home for home, _ in linker.rows(PROVIDED, f"{ecosystem}/{name}")]
            found = capped(_packages(linker, homes), STRONG)
        return found or linker.external(path, f"{ecosystem}/{name}")


def _packages(linker: Linker, manifests: Iterable[str]) -> Values:
    return alternatives((_package(linker, manifest) for manifest in manifests), AMBIGUOUS)


def _package(linker: Linker, manifest: str) -> Values:
    for _, node in linker.notes(manifest, PROVIDES):
        if node:
            return (Value(Symbol("project", manifest, node, (Declaration("package", node),))),)
    return linker.file(manifest)


def _projects(linker: Linker, path: str, written: str) -> Values:
    from graphify.languages.csharp import msbuild

    files = msbuild.locate(linker, folder_of(path), path, written)
    return tuple(value for file in files for value in _package(linker, file))


def _script(linker: Linker, path: str, relative: str) -> Values:
    """A server starts in the project's folder, which may lie above its configuration."""
    for folder in folders_above(path):
        if (place := join(folder, relative)) and linker.file(place):
            return _package(linker, place)
    return ()


def _crate(linker: Linker, path: str, name: str) -> Values:
    from graphify.languages.rust import crates

    package, manifest = crates.dependency(linker, path, name.replace("-", "_"))
    found = _package(linker, manifest) if manifest else ()
    return found or linker.external(path, f"cargo/{package or name}")


RULES = Packages()
