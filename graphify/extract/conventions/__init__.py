"""The links that no compiler sees: from code to tables and to its environment, and from routes.

One pass serves all languages, driven by the tables in `languages.conventions`.

    sites         what is at an offset: code or text, whose it is, a call's arguments
    literals      the text of strings
    queries       SQL in strings
    models        classes that name their table
    environment   reads of environment variables
    routes        HTTP routes and their handlers
"""

from __future__ import annotations

from tree_sitter import Node

from graphify.extract.conventions import environment, models, queries, routes
from graphify.extract.conventions.sites import Sites
from graphify.extract.conversion import FileBuilder
from graphify.languages.conventions import Conventions


def apply(conventions: Conventions, b: FileBuilder, root: Node) -> None:
    """Add routes and references to a builder whose scopes are known."""
    sites = Sites(b, root)
    # Routes come first, since they own the code of handlers that have no name.
    routes.read(sites, conventions.routes)
    queries.read(sites)
    models.read(sites, conventions.models)
    environment.read(sites, conventions.environment)
