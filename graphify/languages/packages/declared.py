"""Builds the facts of a manifest. They hold names alone: no version, address or path outside."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from graphify.languages.packages.masking import shown
from graphify.languages.packages.names import PROVIDES, REQUIRES, normal
from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex
from graphify.model.facts import Facts

#: Any language whose rules are this folder's.
LANGUAGE = "pyproject"

# When a dependency is needed. This is its edge's context.
RUNTIME, DEV, BUILD, OPTIONAL, PEER, INDIRECT = "", "dev", "build", "optional", "peer", "indirect"

_NAME = re.compile(r"[\w@][\w@.~+-]*(?::[\w.-]+|(?:/[\w.~+-]+)*)")


def is_name(text: str) -> bool:
    return len(text) < 250 and _NAME.fullmatch(text) is not None


class Manifest:
    def __init__(self, text: str, ecosystem: str) -> None:
        self._text, self._ecosystem = text, ecosystem
        self._outline = Outline(shown(text))
        self._package = ""

    def name(self, name: str, *, after: str = "") -> None:
        """Give the package a node. Without one, the file stands for it."""
        if is_name(name):
            line = self._line(name.rpartition(":")[2], after)
            self._package = self._outline.define(name, "package", line)
            self._outline.note(
                PROVIDES, (f"{self._ecosystem}/{normal(self._ecosystem, name)}", name)
            )

    def require(self, name: str, when: str, *, after: str = "", line: int = 0) -> None:
        """Add a dependency, which is written on a line, or somewhere after a text."""
        if is_name(name):
            line = line or self._line(name.rpartition(":")[2], after)
            name = normal(self._ecosystem, name)
            self._outline.note(REQUIRES, f"{self._ecosystem}/{name}")
            self._depend(name, self._ecosystem, when, line)

    def require_file(self, relative: str, *, written: str) -> None:
        self._depend(relative, "", RUNTIME, self._line(written, ""))

    def facts(self, notes: Mapping[str, Iterable[Any]] | None = None) -> Facts:
        for name, values in (notes or {}).items():
            for value in values:
                self._outline.note(name, value)
        return without_names(self._outline.facts())

    def _depend(self, name: str, ecosystem: str, when: str, line: int) -> None:
        target = ex.foreign(name, LANGUAGE, (ecosystem, True))
        self._outline.use(self._package, "depends_on", target, line, when)

    def _line(self, name: str, after: str) -> int:
        # A dot goes on with a longer name, except in TOML's `serde.workspace = true`.
        word = re.compile(rf"(?<![\w/@-]){re.escape(name)}(?![\w/-]|\.[\w-]++(?!\s*=))")
        for found in word.finditer(self._text, max(self._text.find(after), 0)):
            before = self._text[self._text.rfind("\n", 0, found.start()) + 1 : found.start()]
            if not before.lstrip().startswith(("#", "//", "<!--")):
                return self._text.count("\n", 0, found.start()) + 1
        return 1


def without_names(facts: Facts) -> Facts:
    """Keep the notes alone, so that no name in code or prose is taken for one of these nodes."""
    return facts._replace(interface={k: row for k, row in facts.interface.items() if k[0] == "#"})
