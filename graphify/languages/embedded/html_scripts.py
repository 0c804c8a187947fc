"""HTML pages in a graph without documents: their scripts alone, and templates."""

from __future__ import annotations

from graphify.languages.embedded.program import Parse
from graphify.languages.templates import pages
from graphify.model.facts import Facts


def read(text: str, parse: Parse) -> Facts:
    return pages.read(text, parse, pages.scripts_of)
