"""Where Jinja looks for templates, and the calls that take more than a rule can say."""

from __future__ import annotations

import re

from graphify.frameworks import templates
from graphify.frameworks.file import File
from graphify.languages.templates.search import FOLDERS
from graphify.model.urls import HOLE

_FOLDERS = {
    "{Flask,Quart,Blueprint}": "template_folder",
    "Jinja2Templates": "directory | 0",
    "FileSystemLoader": "searchpath | 0",
    "PackageLoader": "package_path | 1",
}


def link(file: File) -> None:
    for pattern, selector in _FOLDERS.items() if file.hints_at("jinja") else ():
        for use in file.calls(pattern):
            for folder in use.texts(selector):
                file.publish(FOLDERS, re.split(r"[/\\]", folder.rstrip("/"))[-1])
    # The request came first only in later releases of Starlette.
    for use in file.calls("Jinja2Templates().TemplateResponse"):
        names = [text for each in use.positional[:2] if (text := each.text()) != HOLE]
        passed = templates.entries([*use.positional, use.keyword("context")])
        name = use.text("name") or next(iter(names), HOLE)
        templates.render(file, file.source(use), use.line, "jinja", name, passed)
    for use in file.calls("Environment().get_template().render"):
        passed = templates.entries(use.positional) | templates.keywords(use)
        name = [*use.chain()][-1].text("0 | name") or HOLE
        templates.render(file, file.source(use), use.line, "jinja", name, passed)
