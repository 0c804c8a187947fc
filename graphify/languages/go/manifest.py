"""go.mod and go.work: a module's path, and the folders that stand in for other modules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from graphify.languages.manifests import facts_of
from graphify.model.facts import Facts

_TOKEN = re.compile(r'"[^"]*"|`[^`]*`|//.*|=>|[()]|(?:(?!//|=>)[^\s()])+')


def read(text: str) -> Facts:
    notes: dict[str, list[Any]] = {"module": [], "use": [], "replace": []}
    for verb, words in _directives(text):
        if verb in ("module", "use"):
            notes[verb].append(words[0])
        elif verb == "replace" and words[-2:-1] == ["=>"] and words[-1].startswith("."):
            notes[verb].append((words[0], words[-1]))
    return facts_of(notes)


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    block = ""
    for line in text.splitlines():
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith("//")]
        words = [token.strip('"`').replace("\\", "/") for token in tokens]
        if words[-1:] == [")"]:
            block = ""
        elif words[-1:] == ["("]:
            block = words[0]
        elif block and words:
            yield block, words
        elif len(words) > 1:
            yield words[0], words[1:]
