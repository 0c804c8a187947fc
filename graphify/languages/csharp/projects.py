"""Which project a file belongs to, and what that lets it see."""

from __future__ import annotations

from graphify.languages.csharp.tags import Using
from graphify.languages.rules import Linker, folder_of, folders_above, join
from graphify.languages.values import Values, capped
from graphify.model.graph import STRONG

#: Folder -> the project files in it.
PROJECTS = ":csharp:projects"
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
    seen = linker.memo(("csharp references", own), _referenced, linker, own)
    referenced = tuple(value for value, home in zip(found, homes, strict=True) if home in seen)
    # Linked files, shared projects and packages built here lead to code without a reference.
    return referenced or capped(found, STRONG)


def global_usings(linker: Linker, path: str) -> tuple[Using, ...]:
    project = project_of(linker, path)
    return linker.memo(("csharp global usings", project), _global_usings, linker, project)


def package_of(linker: Linker, path: str, namespace: str) -> str:
    """The outside package that a namespace most likely comes from."""
    required = [
        package
        for manifest in _manifests(linker, project_of(linker, path))
        for package in linker.notes(manifest, "package")
        if f"{namespace}.".lower().startswith(f"{package}.".lower())
    ]
    if not required and namespace.partition(".")[0] == "System":
        return f"dotnet/{namespace}"
    return f"nuget/{max(required, key=len, default=namespace)}"


def _project_of(linker: Linker, path: str) -> tuple[str]:
    return (next((f for f in folders_above(path) if linker.rows(PROJECTS, f)), ""),)


def _manifests(linker: Linker, project: str) -> list[str]:
    shared = (join(folder, "Directory.Build.props") for folder in folders_above(f"{project}/_"))
    return [*linker.rows(PROJECTS, project), *(p for p in shared if p and linker.language(p))]


def _referenced(linker: Linker, project: str) -> tuple[str, ...]:
    reached = [project]
    for folder in reached:
        for manifest in _manifests(linker, folder):
            for reference in linker.notes(manifest, "project"):
                target = join(folder, reference)
                if target and folder_of(target) not in reached:
                    reached.append(folder_of(target))
    return tuple(reached)


def _global_usings(linker: Linker, project: str) -> tuple[Using, ...]:
    sources = [p for p in linker.rows(GLOBALS, project) if project_of(linker, p) == project]
    return tuple(
        Using(*using)
        for path in (*sources, *_manifests(linker, project))
        for using in linker.notes(path, "global using")
    )
