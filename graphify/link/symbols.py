"""The project's declarations as `Symbol`s, and each file's rules."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import Any

from graphify.languages.registry import LANGUAGES
from graphify.languages.rules import Rules
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Symbol, Value, Values
from graphify.link.library import Library
from graphify.link.memo import Memo
from graphify.model import kinds
from graphify.model.facts import FILES, Declaration, View

#: A language's library is the file `:library:<language>`.
LIBRARY = ":library:"

# Any other kind, be it a struct, a table or a heading, is looked up like a class.
_FACETS = {
    **{kind: kind for kind in ("import", "extension", "note")},
    **dict.fromkeys(kinds.TYPES, "type"),
    **dict.fromkeys(kinds.FUNCTIONS, "function"),
    **dict.fromkeys(kinds.VARIABLES, "variable"),
}
# Which of the declarations under one key a use means, by what it wants and `separate_names`.
_PREFERENCES = {
    (AS_VALUE, False): ("class", "function", "import", "variable", "type", "extension"),
    (AS_CALLEE, False): ("function", "class", "import", "variable", "type"),
    (AS_TYPE, False): ("class", "type", "import", "variable", "function", "extension"),
    (AS_VALUE, True): ("variable", "class", "type", "import"),
    (AS_CALLEE, True): ("function", "import"),
    (AS_TYPE, True): ("class", "type", "import", "extension"),
}


@cache
def rules_of(language: str) -> Rules:
    if language not in LANGUAGES:
        return Rules()
    rules: Rules = import_module(f"graphify.languages.{LANGUAGES[language].folder}.rules").RULES
    return rules


@cache
def _library(folder: str) -> Library:
    languages = os.path.join(os.path.dirname(os.path.dirname(__file__)), "languages")
    try:
        with open(os.path.join(languages, folder, "library.txt"), encoding="utf-8") as file:
            return Library(file.read())
    except FileNotFoundError:
        return Library("")


@cache
def library_members(language: str) -> frozenset[str]:
    """The names of the members of a language's own types, such as lists and strings."""
    return _library(LANGUAGES[language].folder).member_names()


class Symbols(Memo):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._facets: dict[tuple[str, str], dict[str, Symbol]] = {}
        self._others: dict[tuple[str, str, str], Values] = {}
        self._externals: dict[tuple[str, str, str], Values] = {}
        self._languages: dict[str, str] = {}
        self._rules: dict[str, Rules] = {}

    def language(self, path: str) -> str | None:
        language: str | None = self.read((FILES, path))
        return language

    def rows(self, space: str, name: str) -> tuple[Any, ...]:
        return self.read((space, name)) or ()

    def notes(self, path: str, name: str) -> tuple[Any, ...]:
        return tuple([note.value for note in self.read((path, f"#{name}")) or ()])

    def declares(self, path: str, key: str) -> bool:
        return bool(self.read((path, key)))

    def rules(self, path: str) -> Rules:
        try:
            return self._rules[path]
        except KeyError:
            return self._rules.setdefault(path, rules_of(self._language(path)))

    def symbol(self, path: str, key: str, want: int) -> Symbol | None:
        """What a file declares under a key, for a use that wants a value, a callee or a type."""
        place = (path, key)
        outside = path.startswith(LIBRARY)
        row = None if outside else self.read(place)
        if not row and not outside:
            return None
        facets = self._facets.get(place)
        if facets is None:
            row = row or _library(LANGUAGES[self._language(path)].folder).get(key)
            facets = self._facets[place] = _group(path, key, row or (), outside)
        for facet in _PREFERENCES[want, self.rules(path).separate_names]:
            if facet in facets:
                return facets[facet]
        return None

    def file(self, path: str) -> Values:
        return () if self.language(path) is None else self.known_file(path)

    def known_file(self, path: str) -> Values:
        return self.interned("file", path, "")

    def package(self, space: str, name: str) -> Values:
        return self.interned("package", space, name)

    def external(self, path: str, package: str, name: str = "") -> Values:
        key = (self._language(path), package, name)
        if key not in self._externals:
            self._externals[key] = self._external(*key)
        return self._externals[key]

    def _external(self, language: str, package: str, name: str) -> Values:
        if name and (not package or package.startswith(rules_of(language).standard)):
            key = _library(LANGUAGES[language].folder).canonical(name)
            path = LIBRARY + LANGUAGES[language].folder
            symbol = key and (self.symbol(path, key, AS_TYPE) or self.symbol(path, key, AS_CALLEE))
            if symbol:
                return (Value(symbol),)
        return self.interned("external", package, name)

    def interned(self, kind: str, path: str, key: str) -> Values:
        """The one symbol for something that has no declaration."""
        found = self._others.get((kind, path, key))
        if found is None:
            symbol = Symbol(kind, path, key, outside=kind == "external")
            found = self._others[kind, path, key] = (Value(symbol),)
        return found

    def _language(self, path: str) -> str:
        # Not recorded as a read: whoever holds a path has read its existence or a row of it, and
        # both change when a file's language does.
        language = self._languages.get(path)
        if language is None:
            if path.startswith(":"):
                language = _language_of_space(path)
            else:
                language = self._view.get((FILES, path)) or ""
            self._languages[path] = language
        return language


def _language_of_space(space: str) -> str:
    """A library, and a space that holds packages, is named after its language's folder."""
    folder = space.removeprefix(LIBRARY).removeprefix(":").partition(":")[0]
    return next((name for name, language in LANGUAGES.items() if language.folder == folder), "")


def _group(path: str, key: str, row: tuple[Declaration, ...], outside: bool) -> dict[str, Symbol]:
    if len(row) == 1:
        kind = row[0].kind
        return {_FACETS.get(kind, "class"): Symbol(kind, path, key, row, outside)}
    groups: dict[str, list[Declaration]] = {}
    for declaration in row:
        groups.setdefault(_FACETS.get(declaration.kind, "class"), []).append(declaration)
    if "class" in groups and "type" in groups:
        groups["class"] += groups.pop("type")  # An interface that merges into a class.
    symbols = {}
    for facet, declarations in groups.items():
        declarations.sort(
            key=lambda declaration: not declaration.node or declaration.kind == "field"
        )
        symbols[facet] = Symbol(declarations[0].kind, path, key, tuple(declarations), outside)
    return symbols
