"""Angular's components, directives and pipes: their templates, and what templates call them."""

from __future__ import annotations

import re

from graphify.frameworks import templates
from graphify.frameworks.file import File
from graphify.frameworks.links import member_of
from graphify.languages.templates.rules import OBJECT
from graphify.model import expressions as ex

#: A tag alone, or the last attribute that a selector asks for.
_SELECTOR = re.compile(r"[\w-]+$|.*(\[[\w-]+\])")


def link(file: File) -> None:
    for use in file.decorators("{Component,Directive,Pipe}") if file.hints_at("angular") else ():
        type = use.definition
        if type is None or use.origin.package != "npm/@angular/core":
            continue
        for selector in use.text("0.selector").split(","):
            if found := _SELECTOR.match(selector.strip()):
                file.publish(templates.SELECTORS, found[1] or found[0], type.id)
        if url := use.text("0.templateUrl"):
            own = {OBJECT: ex.instance(ex.declared(type.key))}
            templates.render(file, type.id, use.line, "angular", url, own)
        if use.name == "Pipe" and (method := member_of(file.linker, type.id, "transform")):
            file.publish("angular functions", use.text("0.name"), method)
