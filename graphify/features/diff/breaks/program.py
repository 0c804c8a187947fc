"""One side of a diff as the checks see it: the linker's view of it, and its text."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from graphify.languages.checks import Checks
from graphify.languages.registry import LANGUAGES
from graphify.languages.rules import folder_of
from graphify.model import ids
from graphify.model.snapshot import Snapshot
from graphify.model.text import decode
from graphify.query.program import StoredProgram
from graphify.store import GraphStore

_SCHEMA = re.compile(
    r"\.(?:proto|thrift|av(?:sc|dl)|fbs|xsd|wsdl|g4|graphqls?|sq|aidl)$|(?:openapi|swagger)[^/]*$"
)


class Version(NamedTuple):
    """A tree and its graph."""

    graph: GraphStore
    tree: Snapshot
    #: From words to the paths of the files that may hold one of them.
    search: Callable[[Collection[str]], Iterable[str]]


@cache
def checks_of(language: str) -> Checks | None:
    module = f"graphify.languages.{LANGUAGES[language].folder}.checks" if language else ""
    found: dict[str, Checks] = import_module(module).CHECKS if module and find_spec(module) else {}
    return found.get(language)


class Program(StoredProgram):
    """See `languages.checks.Program`."""

    def __init__(self, version: Version) -> None:
        super().__init__(version.graph)
        self._tree = version.tree
        self._texts: dict[str, str] = {}
        self._folders: dict[str, list[str]] = {}

    def checks(self, path: str) -> Checks | None:
        return checks_of(self.language(path) or "")

    def is_whole(self, path: str) -> bool:
        """Whether a file was read in full, so that what its facts lack is not in it."""
        file = self.graph.file(path)
        return file is None or file.status == "parsed"

    def files_in(self, folder: str) -> list[str]:
        if folder not in self._folders:
            self._folders[folder] = [path for path in self._tree.files if folder_of(path) == folder]
        return self._folders[folder]

    def is_in_schema(self, name: str) -> bool:
        schemas = (path for path in self._tree.files if _SCHEMA.search(path))
        word = re.compile("_?".join(map(re.escape, name)), re.IGNORECASE)
        return any(word.search(path) or word.search(self.text(path)) for path in schemas)

    def text(self, id: str) -> str:
        path = ids.split_id(id)[0]
        if path not in self._texts:
            contents = self._tree.read([path] if path in self._tree.files else [])
            self._texts[path] = "".join(decode(content or b"") for _, content in contents)
        if id not in self._texts:
            node, rows = self.graph.node(id), self._texts[path].split("\n")
            self._texts[id] = "\n".join(rows[node.line - 1 : node.end_line] if node else rows)
        return self._texts[id]
