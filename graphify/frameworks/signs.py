"""Which frameworks a blob hints at. Rules are loaded only for those that some file does."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from graphify.languages.registry import Language
from graphify.languages.rules import noted
from graphify.model.facts import Declaration, Facts, Interface, Key

#: Folder -> the names of the frameworks in use, and the text of each file of a project's own rules.
IN_USE = ":frameworks"
#: The notes of a file: the frameworks that it hints at, and (folder, text) if it holds rules.
HINTS, OWN_RULES = "frameworks", "rules"
#: The keys of its declarations that have decorators, which spares the rules a look at all others.
DECORATED = "decorated"

HOME = os.path.dirname(__file__)
_FOLDERS = {"java": "jvm", "kotlin": "jvm"}
# Importing a TOML parser would cost every commit more than all the rest of this.
_SIGNS = re.compile(rb"(?ms)^signs = \[(.*?)\]$")
_STRING = re.compile(rb"""(["'])(.+?)\1""")


def folder_of(language: Language) -> str:
    return _FOLDERS.get(language.folder, language.folder)


def note_hints(facts: Facts, language: Language, source: bytes) -> None:
    text = source.replace(b"\0", b"")  # UTF-16 spells the same signs.
    signs = _signs(folder_of(language))
    if names := [name for name, words in signs.items() if any(word in text for word in words)]:
        facts.interface[f"#{HINTS}"] = tuple(Declaration("note", value=name) for name in names)
    rows = facts.interface.items()
    if keys := sorted({key for key, row in rows for each in row if each.decorators}):
        facts.interface[f"#{DECORATED}"] = tuple(Declaration("note", value=key) for key in keys)


def rows(language: Language, interface: Interface) -> Iterator[tuple[Key, Any]]:
    for name in noted(interface, HINTS):
        yield (IN_USE, folder_of(language)), name
    for folder, text in noted(interface, OWN_RULES):
        yield (IN_USE, folder), (text,)


@cache
def _signs(folder: str) -> dict[str, list[bytes]]:
    home, found = os.path.join(HOME, folder), {}
    for name in sorted(os.listdir(home)) if os.path.isdir(home) else ():
        if name.endswith(".toml"):
            with open(os.path.join(home, name), "rb") as file:
                listed = _SIGNS.search(file.read().replace(b"\r", b""))
            words = _STRING.findall(listed[1] if listed else b"")
            found[name.removesuffix(".toml")] = [word for _, word in words]
    return found
