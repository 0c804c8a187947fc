"""Links a view to its template, and a template to all that it uses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from posixpath import basename

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import Additions, File
from graphify.frameworks.links import look_up
from graphify.frameworks.requests import send
from graphify.frameworks.routes import ROUTE_NAMES
from graphify.frameworks.rules import Rule, Rules
from graphify.frameworks.uses import Use
from graphify.languages.registry import language_of
from graphify.languages.rules import Linker, folder_of, join
from graphify.languages.shared.globals import nearest
from graphify.languages.templates import rules as scope
from graphify.languages.templates import search
from graphify.languages.templates import template as uses
from graphify.languages.values import Values
from graphify.model import expressions as ex
from graphify.model import graph, ids, kinds
from graphify.model.expressions import Expr
from graphify.model.facts import TEMPLATE, Facts, Guest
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
    if HOLE in name or not name:
        file.miss(source, relation, name.replace(HOLE, "*") or "*", line, graph.DYNAMIC)
        return []
    targets = find(file, engine, name)
    show(file, source, line, targets, passed, relation, is_shared=is_shared)
    if not targets:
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
) -> None:
    """Link to templates, and tell them what they are given."""
    score = graph.STRONG if len({*map(folder_of, targets)}) == 1 else graph.AMBIGUOUS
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


def keywords(use: Use) -> dict[str, Expr]:
    given = ex.placed(use.call[2] or ()) if use.call else ()
    return {place: value for place, value in given if isinstance(place, str)}


def apply_rule(file: File, use: Use, rule: Rule) -> None:
    options = rule.options
    passed = entries(use.select(options.get("values", "")))
    passed |= keywords(use) if options.get("keywords") else {}
    engine, source = options["engine"], file.source(use)
    names = [
        each.inner(without_variables(each.expression)).text()
        for each in use.select(options["template"])
    ]
    # Of several names, the first that exists is meant.
    for name in [each for each in names if find(file, engine, each)][:1] or names[-1:]:
        render(file, source, use.line, engine, name, passed)


def link(linker: Linker, path: str, facts: Facts, guest: Guest, engine: str) -> Additions:
    """Link what a template uses."""
    file = File(linker, Rules(()), path, facts)
    for owner, how, target, _, lines, _ in guest.references:
        assert target
        linker.begin_reference()
        source = ids.node_id(path, str(owner))
        for line in lines:
            if how in (uses.READ, uses.CALL):
                _value(file, source, line, engine, how, target)
            else:
                name = Argument(linker, path, without_variables(target[1])).text()
                passed = {key: value for _, key, value in target[2]}
                _named(file, source, line, engine, how, name, passed)
    return file.added


def _named(
    file: File, source: str, line: int, engine: str, how: str, name: str, passed: Passed
) -> None:
    linker = file.linker
    if how in (uses.INCLUDE, uses.IMPORT):
        render(file, source, line, engine, name, passed, "includes", is_shared=how == uses.INCLUDE)
    elif how == uses.REQUEST:
        send(file, source, line, Argument(linker, file.path, passed["method"]).text(), name)
    elif how == uses.ROUTE:
        # An action without a controller is one of the view's own.
        _route(file, source, line, name.replace(" .", f" {basename(folder_of(file.path))}."))
    elif how == uses.FILTER:
        if not _link_all(file, source, line, scope.functions(linker, file.path, engine, name)):
            file.miss(source, "calls", name, line, graph.EXTERNAL)
    elif engine == "blade":
        _blade_component(file, source, line, name, passed)
    elif engine == "razor":
        found = (each for each in search.named(linker, name) if each.endswith(".razor"))
        targets = sorted(nearest(file.path, [*found]))
        show(file, source, line, targets, {}, graph.USES_COMPONENT)
        if not targets:
            file.miss(source, graph.USES_COMPONENT, name, line, graph.EXTERNAL)
    elif engine == "angular":
        classes = look_up(linker, file.path, SELECTORS, name)
        for id in classes:
            file.link(source, graph.USES_COMPONENT, id, line, TEMPLATE, graph.STRONG)
        if not classes and name[0] != "[":
            file.miss(source, graph.USES_COMPONENT, name, line, graph.EXTERNAL)


def _route(file: File, source: str, line: int, name: str) -> None:
    routes = look_up(file.linker, file.path, ROUTE_NAMES, name)
    for route in routes:
        file.link(source, "references", route, line, TEMPLATE, graph.STRONG)
    if not routes:
        reason = graph.DYNAMIC if HOLE in name else graph.UNKNOWN_ROUTE
        file.miss(source, "references", name, line, graph.EXTERNAL if name == "static" else reason)


def _blade_component(file: File, source: str, line: int, tag: str, passed: Passed) -> None:
    classes = look_up(file.linker, file.path, BLADE_CLASSES, tag)
    for id in classes:
        file.link(source, graph.USES_COMPONENT, id, line, TEMPLATE, graph.STRONG)
    names = (f"components.{tag}{end}" for end in ("", ".index", "." + tag.rpartition(".")[2]))
    targets = next(filter(None, (find(file, "blade", name) for name in names)), [])
    show(file, source, line, targets, passed, graph.USES_COMPONENT)
    if not classes and not targets:
        file.miss(source, graph.USES_COMPONENT, tag, line, graph.EXTERNAL)


def _value(file: File, source: str, line: int, engine: str, how: str, target: Expr) -> None:
    """Link a name or a member, or keep it as unresolved, so that its namesakes are not unused."""
    assert target
    linker, (_, name, _, (kind, receiver)) = file.linker, target
    if kind == uses.VARIABLE:
        if file.rows(scope.PASSED, f"{file.path} {name}"):
            return
        receivers = scope.passed(linker, file.path, scope.OBJECT)
        found = scope.members(linker, receivers, name)
        found = found or scope.functions(linker, file.path, engine, name)
        if not found and not receivers:
            if how == uses.CALL:
                # All of a Rails project's helpers are known, so any other is a gem's.
                reason = graph.EXTERNAL if engine == "erb" else graph.UNKNOWN_RECEIVER
                file.miss(source, "calls", name, line, reason)
            return
    else:
        receivers = linker.resolve(file.path, receiver)
        found = scope.members(linker, receivers, name)
    if not _link_all(file, source, line, found):
        # Only Angular's compiler rejects a member that is not there.
        is_missing = engine == "angular" and receivers and all(r.symbol.id for r in receivers)
        reason = graph.MISSING_MEMBER if is_missing else graph.UNKNOWN_RECEIVER
        relation = "calls" if how == uses.CALL or engine != "angular" else "references"
        file.miss(source, relation, name, line, graph.EXTERNAL if found else reason)


def _link_all(file: File, source: str, line: int, values: Values) -> bool:
    own = [value for value in values if value.symbol.id and not value.symbol.outside]
    for symbol, _, _, score, *_ in own:
        is_called = symbol.kind in kinds.FUNCTIONS and symbol.kind != "property"
        relation = "calls" if is_called else "references" if node_of(symbol) else graph.READS
        file.link(source, relation, symbol.id, line, TEMPLATE, min(score, graph.STRONG))
    return bool(own)


def without_variables(name: Expr) -> Expr:
    """A variable's text is not known, whatever one of the views may pass."""
    known: Expr = uses.rewritten(name, lambda part: part[0] == ex.FOREIGN and ex.NOTHING)
    return known


def _is_unread(engine: str, name: str) -> bool:
    """Jinja also makes mails and configuration, in files that are not code."""
    language = language_of(name)
    return engine == "jinja" and not (language and language.host)
