"""The values that `with` adds to a view, and the components of Blade that have a class."""

from __future__ import annotations

from inflection import dasherize, underscore

from graphify.frameworks import templates
from graphify.frameworks.file import File
from graphify.languages.templates.rules import OBJECT
from graphify.model import expressions as ex
from graphify.model.graph import RENDERS


def link(file: File) -> None:
    for use in file.calls("^view().with()*.with", "^View.make().with()*.with"):
        made, given = next(use.chain()), use.positional
        passed = {use.text("0"): given[1].expression} if given[1:] else templates.entries(given)
        for target in templates.find(file, "blade", made.text("0 | view")):
            templates.give(file, target, passed)
    rendered = [edge for edge in file.added.edges if edge.relation == RENDERS]
    _, inside, name = file.path.removesuffix(".php").rpartition("View/Components/")
    for use in file.subclasses("{Component,Mailable}") if rendered or inside else ():
        assert use.definition
        type = use.definition
        if inside:
            tag = ".".join(dasherize(underscore(part)) for part in name.split("/"))
            file.publish(templates.BLADE_CLASSES, tag, type.id)
        for edge in rendered:  # Its view sees its public members.
            if edge.source.startswith(f"{type.id}."):
                templates.give(file, edge.target, {OBJECT: ex.instance(ex.declared(type.key))})
