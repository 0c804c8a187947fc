"""A file's facts in, its nodes and edges out.

Pure: the rest of the project is read through a `View` alone, and every read is recorded. Imports
`model` and `languages` only.

    references   a file's graph, from its definitions and references
    outcomes     what a reference leads to: edges, or a reason why not
    evaluator    expressions -> values
    calls        overloads, results, the parameters of callbacks
    members      inheritance and member lookup
    generics     what variables hold, and type parameters
    inclusion    the files that a file includes
    symbols      the project's declarations as objects
    guests       code in a file of another language
    memo         what was read, and what need not be computed again
    library      the parser of each language's `library.txt`
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

from graphify.frameworks import signs
from graphify.languages.packages import names as packages
from graphify.languages.registry import Language
from graphify.languages.templates import search as templates
from graphify.link.references import Linker
from graphify.link.symbols import rules_of
from graphify.model.facts import Interface, Key, View

__all__ = ["Linker", "prepare", "publish"]


def prepare(language: Language, view: View) -> None:
    """Load a language's rules and frameworks, which linking otherwise does on first use."""
    rules_of(language.name)
    folder = signs.folder_of(language)
    if in_use := view.get((signs.IN_USE, folder)):
        from graphify.frameworks import engine, rules  # noqa: F401

        rules.load(folder, in_use)


def publish(path: str, language: Language, interface: Interface) -> Iterable[tuple[Key, Any]]:
    """The rows by which other files find this one without knowing its path."""
    own = rules_of(language.name).publish(path, interface)
    shared = (packages.rows(path, interface), templates.rows(path, language))
    return chain(own, *shared, signs.rows(language, interface))
