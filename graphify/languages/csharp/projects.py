"""Which project a file belongs to, and what that lets it see."""

from __future__ import annotations

from graphify.languages.csharp.msbuild import PROJECTS, files_of, is_closed, referenced
from graphify.languages.csharp.tags import Using
from graphify.languages.rules import Linker, folder_of, folders_above
from graphify.languages.values import Values, capped
from graphify.model.graph import STRONG

#: Folder -> the files in or below it that have a `global using`.
GLOBALS = ":csharp:globals"


def project_of(linker: Linker, path: str) -> str:
    """The nearest folder with a project file, or else the root."""
    return linker.memo(("csharp project", folder_of(path)), _project_of, linker, path)[0]


def visible(linker: Linker, path: str, found: Values) -> Values:
    """Of declarations in several files, those of the nearest project that has any."""
    if not found:
        return ()
    own = project_of(linker, path)
    homes = [project_of(linker, value.symbol.path) for value in found]
    if own in homes:
        return tuple(value for value, home in zip(found, homes, strict=True) if home == own)
    seen = referenced(linker, own)
    reached = tuple(value for value, home in zip(found, homes, strict=True) if home in seen)
    if not reached and is_closed(linker, own):
        loose = (v for v, home in zip(found, homes, strict=True) if not linker.rows(PROJECTS, home))
        found = tuple(loose)
    # Linked files, shared projects and packages built here lead to code without a reference.
    return reached or capped(found, STRONG)


def global_usings(linker: Linker, path: str) -> tuple[Using, ...]:
    project = project_of(linker, path)
    return linker.memo(("csharp global usings", project), _global_usings, linker, project)


def package_of(linker: Linker, path: str, namespace: str) -> str:
    """The outside package that a namespace most likely comes from."""
    required = [
        package
        for manifest in files_of(linker, project_of(linker, path))
        for package in linker.notes(manifest, "package")
        if f"{namespace}.".lower().startswith(f"{package}.".lower())
    ]
    if not required and namespace.partition(".")[0] == "System":
        return f"dotnet/{namespace}"
    return f"nuget/{max(required, key=len, default=namespace)}"


def _project_of(linker: Linker, path: str) -> tuple[str]:
    return (next((f for f in folders_above(path) if linker.rows(PROJECTS, f)), ""),)


def _global_usings(linker: Linker, project: str) -> tuple[Using, ...]:
    sources = [p for p in linker.rows(GLOBALS, project) if project_of(linker, p) == project]
    return tuple(
        Using(*using)
        for path in (*sources, *files_of(linker, project))
        for using in linker.notes(path, "global using")
    )
