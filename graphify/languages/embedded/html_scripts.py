"""HTML pages in a graph without documents: their scripts alone."""

from __future__ import annotations

from graphify.languages.embedded.program import Parse
from graphify.languages.embedded.scripts import with_scripts
from graphify.languages.shared.outline import Outline
from graphify.model.facts import Facts


def read(text: str, parse: Parse) -> Facts:
    return with_scripts(Outline(text).facts(), text, parse)
