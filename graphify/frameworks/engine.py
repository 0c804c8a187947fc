"""Applies the rules of the frameworks in use to one file."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from graphify.frameworks import links, migrations, requests, routes, tables, templates
from graphify.frameworks.file import Additions, File, in_order
from graphify.frameworks.loops import unrolled
from graphify.frameworks.patterns import ANY_NAME
from graphify.frameworks.rules import TRIGGERS, Rule, Rules
from graphify.frameworks.uses import Use
from graphify.languages.rules import Linker
from graphify.model.facts import Facts

# Routes come first, since they own the code of their handlers.
_ACTIONS: dict[str, Callable[[File, Use, Rule], None]] = {
    "route": routes.route,
    "mount": routes.mount,
    "client": requests.client,
    "request": requests.request,
    "link": links.link,
    "publish": links.publish,
    "model": tables.model,
    "render": templates.apply_rule,
}


def apply(linker: Linker, rules: Rules, path: str, facts: Facts) -> Additions:
    file = File(linker, rules, path, facts)
    matches = [
        (each, rule)
        for use, rule in _matches(file)
        for each in (unrolled(use) if rule.action in ("mount", "middleware") else [use])
    ]
    file.middleware = [(use, rule) for use, rule in matches if rule.action == "middleware"]
    for action, act in _ACTIONS.items():
        for use, rule in matches:
            if rule.action == action:
                linker.begin_reference()
                act(file, use, rule)
        for module in rules.modules if action == "route" else ():
            linker.begin_reference()
            if hasattr(module, "link"):
                module.link(file)
    if "request" in rules.actions:
        requests.through_wrappers(file)
    if changes := [(use, rule) for use, rule in matches if rule.action in ("table", "column")]:
        migrations.apply(file, changes)
    return file.added


def _matches(file: File) -> Iterator[tuple[Use, Rule]]:
    rules = file.rules
    for trigger in filter(rules.acting.__contains__, TRIGGERS):
        names = rules.acting[trigger]
        uses = file.uses(trigger, None if ANY_NAME in names else names)
        for use in in_order(use for use in uses if use.rules(rules, trigger)):
            yield from ((use, rule) for rule in use.rules(rules, trigger))
