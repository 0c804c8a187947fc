"""The template that a name stands for: the nearest one under a folder that its engine searches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename
from typing import Any

from graphify.languages.registry import Language
from graphify.languages.rules import Linker, folder_of, within
from graphify.languages.shared.globals import nearest
from graphify.model.facts import DERIVED, Key
from graphify.model.urls import HOLE

#: A file's name, up to its first dot -> its path.
_BY_STEM = ":templates"
#: The name of a folder -> the paths in it.
_BY_FOLDER = ":templates:folder"
#: The name of a folder that an application has put on its search path.
FOLDERS = "template folders"

_LANGUAGES = ("html", "html-scripts", "template", "blade", "erb", "razor")
#: An engine -> the folders that it searches, and what it adds to a name.
_ENGINES = {
    "jinja": (r"(?:.*[_-])?templates?(?:[_-].*)?|jinja2|views", ""),
    "thymeleaf": (r"templates|views", r"(?:\.html)?"),
    "blade": (r"[vV]iews", r"\.blade\.php"),
    "erb": (r"views", r"(?:\.[\w+]+)*"),
    "razor": (r"Views|Pages", r"(?:\.cshtml)?"),
}


def rows(path: str, language: Language) -> Iterator[tuple[Key, Any]]:
    if language.name in _LANGUAGES:
        yield (_BY_STEM, _stem(path)), path
        yield (_BY_FOLDER, basename(folder_of(path))), path


def named(linker: Linker, path: str) -> tuple[str, ...]:
    """Return the templates whose names start as a file's does."""
    return linker.rows(_BY_STEM, _stem(path))


def find(linker: Linker, path: str, engine: str, name: str) -> list[str]:
    """Return the templates that a file may mean.

    In Rails one name has several formats. A name with a `HOLE` fits several in its folder.
    """
    folders, ending = _ENGINES[engine]
    spelled = "[^/]+".join(map(re.escape, name.lstrip("/").split(HOLE)))
    fits, folder = re.compile(f"(?:(.*)/)?{spelled}{ending}"), basename(folder_of(name))
    roots = {
        other: root
        for other in (linker.rows(_BY_FOLDER, folder) if HOLE in name else named(linker, name))
        if (found := fits.fullmatch(other)) and _is_searched(linker, root := found[1], folders)
    }
    if len(roots) > 1:
        roots.pop(path, None)  # It extends the one that it overrides.
    own = [other for other, root in roots.items() if _is_of_project(linker, path, root or "")]
    return sorted(nearest(path, own or roots))


def _is_searched(linker: Linker, folder: str | None, folders: str) -> bool:
    name = basename(folder or "")
    return bool(re.fullmatch(folders, name) or linker.rows(DERIVED + FOLDERS, name))


def _is_of_project(linker: Linker, path: str, root: str) -> bool:
    """Django looks in the project's own folder before those of its applications."""
    home = folder_of(root)
    is_above = path.startswith(within(home, ""))
    return is_above and linker.language(within(home, "manage.py")) is not None


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]
