"""Links to what an argument names, be it directly or by a key that another file has published."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.rules import Rule
from graphify.frameworks.uses import Use
from graphify.languages.rules import Linker
from graphify.languages.shared.globals import nearest
from graphify.languages.values import AS_CALLEE, AS_TYPE, INSTANCE, Symbol, Value
from graphify.model import ids
from graphify.model.facts import DERIVED
from graphify.model.graph import AMBIGUOUS, STRONG
from graphify.model.urls import HOLE


def link(file: File, use: Use, rule: Rule) -> None:
    options = rule.options
    relation, member = options.get("relation", "references"), options.get("member", "")
    for argument in use.select(options["to"]):
        if "space" in options:
            targets = look_up(file.linker, file.path, options["space"], key_of(argument))
        else:
            targets = [*map(node_of, argument.symbols())]
        score = STRONG if len({ids.split_id(id)[0] for id in targets}) == 1 else AMBIGUOUS
        for id in targets:
            target = (member and member_of(file.linker, id, member)) or id
            file.link(file.source(use), relation, target, use.line, rule.framework.name, score)


def publish(file: File, use: Use, rule: Rule) -> None:
    options = rule.options
    targets = [node_of(s) for each in use.select(options["target"]) for s in each.symbols()]
    for key in filter(None, map(key_of, use.select(options["key"]))):
        for target in targets:
            file.publish(options["space"], key, target)


def key_of(argument: Argument) -> str:
    """A string stands for itself, and a class or an instance of it for the class's name."""
    text = argument.text()
    if HOLE not in text:
        return text
    named = argument.linker.resolve(argument.path, argument.expression)
    return next((each.symbol.name for each in named if node_of(each.symbol)), "")


def look_up(linker: Linker, path: str, space: str, key: str) -> list[str]:
    """Return the ids that were published under a key. Of namesakes, a file means the nearest."""
    found = [row[0] for row in linker.rows(DERIVED + space, key)] if key else []
    homes = nearest(path, {ids.split_id(id)[0] for id in found})
    return [id for id in found if ids.split_id(id)[0] in homes]


def class_of(linker: Linker, id: str) -> Symbol | None:
    found = linker.declared(*ids.split_id(id), AS_TYPE)
    return found[0].symbol if found else None


def member_of(linker: Linker, id: str, name: str) -> str:
    """Return the id of a method that a class declares or inherits; "" if the project has none."""
    type = class_of(linker, id)
    found = linker.member(type.path, (Value(type, INSTANCE),), name, AS_CALLEE) if type else ()
    return node_of(found[0].symbol) if found else ""
