"""The links that no compiler sees: from code to tables and to its environment.

One pass serves all languages, driven by the tables in `languages.conventions`.

    sites         what is at an offset: code or text, and whose it is
    literals      the text of strings
    queries       SQL in strings
    environment   reads of environment variables
"""

from __future__ import annotations

import re

from tree_sitter import Node

from graphify.extract.conventions import environment, queries
from graphify.extract.conventions.sites import Sites
from graphify.extract.conversion import FileBuilder
from graphify.languages.conventions import Conventions, Environment


def apply(conventions: Conventions, b: FileBuilder, root: Node) -> None:
    """Add references to a builder whose scopes are known."""
    sites = Sites(b, root)
    queries.read(sites)
    for convention in conventions.environment:
        if _is_hinted(convention, sites.source):
            environment.read(sites, convention)


def any_hinted(conventions: Conventions, source: bytes) -> bool:
    """Whether a file may follow a convention other than that of SQL in strings."""
    return any(_is_hinted(convention, source) for kind in conventions for convention in kind)


def _is_hinted(convention: Environment, source: bytes) -> bool:
    found = any(map(source.__contains__, convention.needles))
    return found and re.search(convention.pattern, source) is not None
