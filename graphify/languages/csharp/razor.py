"""What the code of a Razor file sees without naming it."""

from __future__ import annotations

from graphify.languages.csharp import projects
from graphify.languages.csharp.tags import Using
from graphify.languages.rules import Linker, folders_above, within
from graphify.languages.values import AS_TYPE, Values

_IMPORTS = {"razor": "_Imports.razor", "cshtml": "_ViewImports.cshtml"}


def usings(linker: Linker, path: str) -> list[Using]:
    """Those of the folders above, and the namespaces of the class behind it."""
    name = _IMPORTS.get(path.rpartition(".")[2])
    if name is None:
        return []
    project = projects.project_of(linker, path)
    files = [within(folder, name) for folder in folders_above(path) if folder.startswith(project)]
    found = [Using(*using) for file in files for using in linker.notes(file, "using")]
    return found + [Using("", each, "") for each in linker.notes(f"{path}.cs", "namespace")]


def member_behind(linker: Linker, path: str, name: str, want: int) -> Values:
    """`Stock.razor.cs` holds the other part of the class of `Stock.razor`."""
    for key in linker.notes(f"{path}.cs", "partial") if path.endswith(".razor") else ():
        type = linker.instantiate(linker.declared(f"{path}.cs", key, AS_TYPE))
        found = linker.member(path, type, name, want)
        return tuple(value for value in found if not value.symbol.outside)
    return ()
