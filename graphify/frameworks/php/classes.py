"""PHP's classes and files, as strings name them."""

from __future__ import annotations

from graphify.frameworks.arguments import node_of
from graphify.frameworks.file import File
from graphify.languages.php.tags import CLASS
from graphify.languages.rules import folders_above, join
from graphify.languages.values import AS_TYPE, Symbol


def class_named(file: File, *parts: str) -> Symbol | None:
    name = "\\".join(filter(None, (part.strip("\\") for part in parts)))
    found = file.linker.evaluate(file.path, (CLASS, name.rpartition("\\")[2], name), AS_TYPE)
    return next((value.symbol for value in found if node_of(value.symbol)), None)


def file_named(file: File, ending: str) -> str:
    """Return the file that a path leads to, from the nearest folder above that has it."""
    paths = (join(folder, ending.lstrip("/")) for folder in folders_above(file.path))
    return next((path for path in paths if path and file.linker.language(path)), "")


def is_laravel(package: str) -> bool:
    """Laravel's helpers and facades are global names, which come from no known package."""
    return not package or package.startswith(("composer/illuminate", "composer/laravel"))
