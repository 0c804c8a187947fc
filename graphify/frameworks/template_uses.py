"""Links what a template uses: values, other templates, components and routes."""

from __future__ import annotations

from posixpath import basename

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import Additions, File
from graphify.frameworks.links import look_up
from graphify.frameworks.requests import send
from graphify.frameworks.routes import ROUTE_NAMES
from graphify.frameworks.rules import Rules
from graphify.frameworks.templates import (
    BLADE_CLASSES,
    SELECTORS,
    Passed,
    find,
    render,
    show,
    without_variables,
)
from graphify.languages.rules import Linker, folder_of
from graphify.languages.shared.globals import nearest
from graphify.languages.templates import rules as scope
from graphify.languages.templates import search
from graphify.languages.templates import template as uses
from graphify.languages.values import Values
from graphify.model import graph, ids, kinds
from graphify.model.expressions import Expr
from graphify.model.facts import TEMPLATE, Facts, Guest
from graphify.model.urls import HOLE


def link(linker: Linker, path: str, facts: Facts, guest: Guest, engine: str) -> Additions:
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
        if engine != "angular":
            _link_classes(file, source, line, linker.resolve(file.path, target))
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


def _link_classes(file: File, source: str, line: int, values: Values) -> None:
    """A template depends on the classes of its variables, as a function on its parameters'."""
    items = (item for value in values for argument in value.arguments for item in argument)
    types = (each for each in (*values, *items) if each.symbol.kind in kinds.CLASSES)
    _link_all(file, source, line, tuple(types))


def _link_all(file: File, source: str, line: int, values: Values) -> bool:
    own = [value for value in values if value.symbol.id and not value.symbol.outside]
    for symbol, _, _, score, *_ in own:
        is_called = symbol.kind in kinds.FUNCTIONS and symbol.kind != "property"
        relation = "calls" if is_called else "references" if node_of(symbol) else graph.READS
        file.link(source, relation, symbol.id, line, TEMPLATE, min(score, graph.STRONG))
    return bool(own)
