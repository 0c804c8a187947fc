"""The types of results that only a framework knows, such as that of `Ticket.objects.get()`."""

from __future__ import annotations

from typing import Any

from graphify.frameworks.arguments import Argument
from graphify.frameworks.links import class_of, key_of, look_up
from graphify.frameworks.origins import Tracer
from graphify.frameworks.rules import CALL, Rules
from graphify.frameworks.uses import Use
from graphify.languages.rules import Linker
from graphify.languages.values import AS_VALUE, INSTANCE, Value, Values
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.graph import STRONG


def result(linker: Linker, rules: Rules, path: str, call: tuple[Any, ...]) -> Values:
    callee = call[1][1] if call[1] and call[1][0] == ex.CALL else call[1]  # `create<T>()(...)`
    for framework, rewrite in rules.results.get(ex.last_name(callee), ()) if call[2] else ():
        origins = Tracer(linker).of_callee(path, callee)
        if any(framework.owns(origin.package) for origin in origins):
            return linker.resolve(path, rewrite([Argument(linker, path, e) for e in call[2]]))
    if not any(rule.action == "result" for rule in rules.named(CALL, ex.last_name(call[1]))):
        return ()
    for origin in Tracer(linker).of_callee(path, call[1]):
        use = Use(linker, origin, call, path)
        for rule in use.rules(rules, CALL, "result"):
            for argument in use.select(rule.options["type"])[:1]:
                space = rule.options.get("space", "")
                bound = look_up(linker, path, space, key_of(argument)) if space else []
                types = argument.symbols() or [
                    *filter(None, (class_of(linker, id) for id in bound))
                ]
                made = tuple(
                    Value(t, INSTANCE, (), STRONG) for t in types if t.kind in kinds.CONTAINERS
                )
                if made and rule.options.get("many"):
                    lists = linker.evaluate(path, ex.library("list"), AS_VALUE)
                    return tuple(each._replace(arguments=(made,)) for each in lists)
                return made
    return ()
