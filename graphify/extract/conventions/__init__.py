"""The links that no compiler sees: from code to tables and to its environment, and from routes.

One pass serves all languages, driven by the tables in `languages.conventions`.

    sites         what is at an offset: code or text, whose it is, a call's arguments
    literals      the text of strings
    queries       SQL in strings
    environment   reads of environment variables
    routes        HTTP routes and their handlers
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from importlib import import_module

from tree_sitter import Node

from graphify.extract.conventions import queries
from graphify.extract.conventions.sites import Sites
from graphify.extract.conversion import FileBuilder
from graphify.languages.conventions import Conventions, Environment, Routing


def apply(conventions: Conventions, b: FileBuilder, root: Node) -> None:
    """Add routes and references to a builder whose scopes are known."""
    sites = Sites(b, root)
    # Routes come first, since they own the code of handlers that have no name.
    _read("routes", conventions.routes, sites)
    queries.read(sites)
    _read("environment", conventions.environment, sites)


def any_hinted(conventions: Conventions, source: bytes) -> bool:
    """Whether a file may follow a convention other than that of SQL in strings."""
    return any(_is_hinted(convention, source) for kind in conventions for convention in kind)


def _read(module: str, conventions: Iterable[Environment | Routing], sites: Sites) -> None:
    """Most files follow no convention, and a commit of those does not even load its reader."""
    for convention in conventions:
        if _is_hinted(convention, sites.source):
            import_module(f"{__name__}.{module}").read(sites, convention)


def _is_hinted(convention: Environment | Routing, source: bytes) -> bool:
    found = any(map(source.__contains__, convention.needles))
    return found and re.search(convention.pattern, source) is not None
