"""Imports of all the files that match: `import.meta.glob` and `require.context`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.languages.rules import folder_of, folders_above, join, within
from graphify.model import expressions as ex
from graphify.model.graph import STRONG

#: A folder -> the files in it, at any depth.
_BELOW = "modules below"
_GLOBS = (ex.member(ex.OUTSIDE, "glob"), ex.member(ex.OUTSIDE, "globEager"))
_WILDCARDS = {
    "**/": "(?:.*/)?",
    "**": ".*",
    "*": "[^/]*",
    "?": "[^/]",
    "{": "(?:",
    ",": "|",
    "}": ")",
}
_TOKEN = re.compile(r"\*\*/?|.")
_FIXED_FOLDERS = re.compile(r"(?:[^*?{/]+/)*")


def link(file: File) -> None:
    for folder in filter(None, folders_above(file.path)):
        file.publish(_BELOW, folder, file.path)
    for reference in file.facts.references if file.hints_at("globs") else ():
        e = reference.target
        for use in file.places(reference) if e and e[0] == ex.CALL else ():
            globs = _globs(use)
            found = {path for each in globs if each[:1] != "!" for path in _matches(file, each)}
            found -= {
                path for each in globs if each[:1] == "!" for path in _matches(file, each[1:])
            }
            for path in sorted(found - {file.path}):
                file.link(file.source(use), "dynamic_import", path, use.line, "import", STRONG)


def _globs(use: Use) -> list[str]:
    callee = use.call and use.call[1]
    if callee in _GLOBS:
        return use.texts("0")
    if (
        callee
        and callee[0] == ex.MEMBER
        and (ex.last_name(callee[1]), callee[2]) == ("require", "context")
    ):
        return [f"{use.text('0')}/{'*' if use.text('1') == 'False' else '**'}"]
    return []


def _matches(file: File, glob: str) -> Iterator[str]:
    root = file.root("package.json")
    if glob.startswith("."):
        whole = join(folder_of(file.path), glob) or ""
    else:
        whole = within(root, re.sub("^[@~]/", "src/", glob).lstrip("/"))
    if not re.fullmatch(r"[^{}]*(?:\{[^{}]*\}[^{}]*)*", whole):
        return
    pattern = _TOKEN.sub(lambda token: _WILDCARDS.get(token[0]) or re.escape(token[0]), whole)
    fixed = _FIXED_FOLDERS.match(whole)
    folder = (fixed[0].rstrip("/") if fixed else "") or folder_of(file.path)
    yield from (path for (path,) in file.rows(_BELOW, folder) if re.fullmatch(pattern, path))
