"""Links a view to its template, and publishes the values that it passes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from posixpath import basename

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.rules import Rule
from graphify.frameworks.uses import Use
from graphify.languages.registry import language_of
from graphify.languages.rules import folder_of, join
from graphify.languages.templates import rules as scope
from graphify.languages.templates import search
from graphify.languages.templates import template as uses
from graphify.model import expressions as ex
from graphify.model import graph, ids
from graphify.model.expressions import Expr
from graphify.model.facts import TEMPLATE
from graphify.model.urls import HOLE

#: An Angular component's or directive's tag, or its attribute in brackets -> its class.
SELECTORS = "selectors"
#: The tag of a component of Blade that has a class -> that class.
BLADE_CLASSES = "blade components"

Passed = Mapping[str, Expr]


def render(
    file: File,
    source: str,
    line: int,
    engine: str,
    name: str,
    passed: Passed,
    relation: str = graph.RENDERS,
    *,
    is_shared: bool = False,
) -> list[str]:
    """Link to the templates of a name, and return them. One that `is_shared` sees all variables."""
    targets, is_computed = find(file, engine, name), HOLE in name or not name
    show(
        file, source, line, targets, passed, relation, is_shared=is_shared, is_sure=not is_computed
    )
    if is_computed:
        file.miss(source, relation, name.replace(HOLE, "*") or "*", line, graph.DYNAMIC)
    elif not targets:
        is_foreign = "::" in name or name[0] == "@" or _is_unread(engine, name)
        file.miss(
            source, relation, name, line, graph.EXTERNAL if is_foreign else graph.MISSING_MODULE
        )
    return targets


def find(file: File, engine: str, name: str) -> list[str]:
    if engine == "angular" or name.startswith(("./", "../")):
        path = join(folder_of(file.path), name)
        return [path] if path and path in search.named(file.linker, path) else []
    if engine == "blade":
        package, _, name = name.replace(".", "/").rpartition("::")
        name = f"vendor/{package}/{name}" if package else name
    names = [name]
    if engine == "razor":
        name = name.removeprefix("~").removeprefix("/Views/").removeprefix("/Pages/")
        near = f"{basename(folder_of(file.path))}/{name}"
        names = [near, name, f"Shared/{basename(name)}"]
    return next(filter(None, (search.find(file.linker, file.path, engine, n) for n in names)), [])


def show(
    file: File,
    source: str,
    line: int,
    targets: list[str],
    passed: Passed,
    relation: str = graph.RENDERS,
    *,
    is_shared: bool = False,
    is_sure: bool = True,
) -> None:
    """Link to templates, and tell them what they are given."""
    score = graph.STRONG if is_sure and len({*map(folder_of, targets)}) == 1 else graph.AMBIGUOUS
    for target in targets:
        file.link(source, relation, target, line, TEMPLATE, score)
        file.publish(scope.RENDERERS, target, file.path, "shared" * is_shared)
        give(file, target, passed)


def give(file: File, template: str, passed: Passed) -> None:
    for name, value in passed.items():
        file.publish(scope.PASSED, f"{template} {name}", file.path, repr(value))


def entries(arguments: Iterable[Argument | None]) -> dict[str, Expr]:
    """Return what the dictionaries that a file writes out hold."""
    found: dict[str, Expr] = {}
    for argument in filter(None, arguments):
        e = argument.expression
        if e and e[0] == ex.CALL and ex.last_name(e[1]) in ("dict", "compact", "array_merge"):
            found |= entries(map(argument.inner, e[2] or ()))
        elif e and e[0] == ex.KEYWORD:
            found[e[1]] = e[2]
        else:
            found |= {k: v.expression for k, v in argument.entries() if v.path == argument.path}
    return found


def added(file: File, owner: str) -> dict[str, Expr]:
    """Return what a function, or the methods of a class, put into a context after it was made."""
    return {
        e[1]: e[2]
        for source, relation, e, *_ in file.facts.references
        if relation == graph.CONVERTS and e and e[0] == ex.KEYWORD
        if f"{ids.node_id(file.path, str(source))}.".startswith(f"{owner}.")
    }


def keywords(use: Use) -> dict[str, Expr]:
    given = ex.placed(use.call[2] or ()) if use.call else ()
    return {place: value for place, value in given if isinstance(place, str)}


def apply_rule(file: File, use: Use, rule: Rule) -> None:
    options = rule.options
    passed = entries(use.select(options.get("values", ""))) | added(file, use.scope)
    passed |= keywords(use) if options.get("keywords") else {}
    engine, source = options["engine"], file.source(use)
    names = [
        each.inner(without_variables(each.expression)).text()
        for each in use.select(options["template"])
    ]
    # Of several names, the first that exists is meant.
    for name in [each for each in names if find(file, engine, each)][:1] or names[-1:]:
        render(file, source, use.line, engine, name, passed)


def without_variables(name: Expr) -> Expr:
    """A variable's text is not known, whatever one of the views may pass."""
    known: Expr = uses.rewritten(name, lambda part: part[0] == ex.FOREIGN and ex.NOTHING)
    return known


def _is_unread(engine: str, name: str) -> bool:
    """Jinja also makes mails and configuration, in files that are not code."""
    language = language_of(name)
    return engine == "jinja" and not (language and language.host)
