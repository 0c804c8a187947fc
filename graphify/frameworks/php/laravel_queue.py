"""Dispatching a job leads to its `handle`, and dispatching an event to its listeners."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.links import key_of, member_of
from graphify.frameworks.php.classes import is_laravel
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model.graph import STRONG

#: An event's class or name -> the methods that listen to it.
_LISTENERS = "laravel listeners"
_OWN = (
    "{Dispatchable,Queueable}"
    ".{dispatch,dispatchIf,dispatchUnless,dispatchSync,dispatchAfterResponse}"
)
_GIVEN = (
    "^{dispatch,dispatch_sync,dispatch_now,event,broadcast}",
    "{Bus,Event}.{dispatch,dispatchSync,dispatchNow}",
    "{Dispatcher,DispatchesJobs}().{dispatch,dispatchSync,dispatchNow}",
    "{Bus,Queue}.{chain,batch,push}",
    "{Schedule,$schedule}.job",
    "Schedule().job",
)


def link(file: File) -> None:
    for event, listener in _listeners(file):
        file.publish(_LISTENERS, event, listener)
    own = file.calls(_OWN)
    sent = [(use, each) for use in own for each in use.select("@subject")]
    for use in file.calls(*_GIVEN):
        if use not in own and is_laravel(use.origin.package):
            sent += [(use, each) for each in use.select("0")]
    for use, given in sent:
        jobs = [_method(file, symbol) for symbol in given.symbols() if symbol.kind == "class"]
        listeners = [row[0] for row in file.rows(_LISTENERS, _event(given))]
        for target in filter(None, listeners or jobs):
            file.link(file.source(use), "indirect_call", target, use.line, "laravel", STRONG)


def _event(given: Argument) -> str:
    return next((each.id for each in given.symbols() if each.kind == "class"), "") or key_of(given)


def _method(file: File, type: Symbol, name: str = "handle") -> str:
    return member_of(file.linker, type.id, name) or member_of(file.linker, type.id, "__invoke")


def _listeners(file: File) -> Iterator[tuple[str, str]]:
    for use in file.calls("{Event,$events}.listen", "Dispatcher().listen"):
        for event in use.select("0"):
            for listener in use.positional[1:2]:
                yield from _pairs(file, _event(event), [listener])
    if "Listeners/" not in file.path and not file.path.endswith("Provider.php"):
        return
    for _, symbol in file.symbols:
        declaration = symbol.declarations[0]
        own = Argument(file.linker, file.path, declaration.value)
        if symbol.name == "$listen" and own.expression and own.expression[0] == ex.LITERAL:
            for pair in own.expression[1]:
                if pair and pair[0] == ex.LITERAL and len(pair[1]) == 2:
                    event, listed = map(own.inner, pair[1])
                    yield from _pairs(file, _event(event), listed.items())
        elif "Listeners/" in file.path and symbol.name.startswith(("handle", "__invoke")):
            # Laravel finds these by the type of their parameter.
            for parameter in declaration.parameters[:1]:
                yield from ((each.id, symbol.id) for each in own.inner(parameter.type).symbols())


def _pairs(file: File, event: str, listeners: list[Argument]) -> Iterator[tuple[str, str]]:
    for listener in listeners if event else ():
        type, *name = listener.items() or [listener]
        for symbol in type.symbols():
            if found := _method(file, symbol, name[0].text() if name else "handle"):
                yield event, found
