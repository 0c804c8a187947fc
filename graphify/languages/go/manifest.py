"""go.mod and go.work: a module's path, and the folders that stand in for other modules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from graphify.languages.packages.declared import INDIRECT, RUNTIME, Manifest
from graphify.model.facts import Facts

_TOKEN = re.compile(r'"[^"]*"|`[^`]*`|//.*|=>|[()]|(?:(?!//|=>)[^\s()])+')
_INDIRECT = re.compile(r"//\s*indirect(?:;|\s*$)")


def read(text: str) -> Facts:
    notes: dict[str, list[Any]] = {"module": [], "use": [], "replace": []}
    manifest = Manifest(text, "go")
    directives = [*_directives(text)]
    for name in [words[0] for verb, words, _ in directives if verb == "module"][:1]:
        manifest.name(name)
    rows = text.split("\n")
    for verb, words, line in directives:
        if verb == "require":
            when = INDIRECT if _INDIRECT.search(rows[line - 1]) else RUNTIME
            manifest.require(words[0], when, line=line)
        elif verb in ("module", "use"):
            notes[verb].append(words[0])
        elif verb == "replace" and words[-2:-1] == ["=>"] and words[-1].startswith("."):
            notes[verb].append((words[0], words[-1]))
    return manifest.facts(notes)


def _directives(text: str) -> Iterator[tuple[str, list[str], int]]:
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith("//")]
        words = [token.strip('"`').replace("\\", "/") for token in tokens]
        if words[-1:] == [")"]:
            block = ""
        elif words[-1:] == ["("]:
            block = words[0]
        elif block and words:
            yield block, words, number
        elif len(words) > 1:
            yield words[0], words[1:], number
