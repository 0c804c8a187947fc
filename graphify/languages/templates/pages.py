"""Which engine an HTML file is written for. Its name does not say, so its tags have to."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module

from graphify.languages.embedded.program import Parse
from graphify.languages.embedded.scripts import with_scripts
from graphify.languages.shared.outline import Outline
from graphify.languages.templates import angular
from graphify.languages.templates.template import Template
from graphify.model.facts import Facts

_SAMPLE = re.compile(r"<(pre|code)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_SIGNS = {
    "jinja": re.compile(r"\{%[-+]?\s*\w+.*?%\}|\{\{\s*url_for\(", re.DOTALL),
    "thymeleaf": re.compile(r"""\s(?:th:|data-th-|layout:)[\w-]+\s*=\s*["']"""),
    "angular": re.compile(r"""\s(?:\*ng\w+|\[[\w.()-]+\]|\([\w.]+\))="|@(?:if|for) \(.*\{"""),
}
#: A value in braces, or a custom element: any page may have those.
_HINT = re.compile(r"\{\{|<[a-z]+-[a-z]|@let\s")


def read(text: str, parse: Parse, read_page: Callable[[str, Parse], Facts]) -> Facts:
    """A template is code, and no document. A page that only may be one is read as both."""
    outside_samples = _SAMPLE.sub("", text)
    for engine, sign in _SIGNS.items():
        if sign.search(outside_samples):
            template: Template = import_module(f"{__package__}.{engine}").template_of(text)
            return template.added_to(scripts_of(text, parse))
    if not _HINT.search(text):
        return read_page(text, parse)
    template = angular.template_of(text)
    template.engine = ""  # Whatever renders it will say.
    return template.added_to(read_page(text, parse))


def scripts_of(text: str, parse: Parse) -> Facts:
    return with_scripts(Outline(text).facts(), text, parse)
