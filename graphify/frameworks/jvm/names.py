"""Which package a name of Java or Kotlin comes from, where wildcard imports leave it open."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_CALLEE, Symbol
from graphify.model import ids


def is_from(file: File, use: Use, *packages: str) -> bool:
    """Whether a use's path starts in one of these packages, or below it."""
    origin = use.origin
    if origin.package.partition("/")[2].startswith(packages):
        return True
    path = ids.split_id(origin.steps[0].scope or use.scope)[0]
    # Kotlin takes a bare call for its receiver's member first.
    if file.linker.declares(path, name := origin.steps[0].name):
        imported = (value.symbol for value in file.linker.declared(path, name, AS_CALLEE))
        return any(each.path.partition("/")[2].startswith(packages) for each in imported)
    return any(each.startswith(packages) for each in file.linker.notes(path, "wildcard"))


def annotations_of(file: File, symbol: Symbol, *packages: str) -> dict[str, Use]:
    """Return a symbol's annotations from some packages, by name."""
    found = (use for use in file.decorators_of(symbol) if is_from(file, use, *packages))
    return {use.name: use for use in found if len(use.origin.steps) == 1}


def module_of(path: str) -> str:
    """Return the folder of the Maven or Gradle module that a file is in."""
    return f"/{path}".rpartition("/src/")[0]
