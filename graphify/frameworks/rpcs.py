"""gRPC: a `.proto` file's methods, with the code that serves and calls them.

The generated code may or may not be in the project, so it is known by the names that it has in
every language, such as `WeatherServicer` and `NewWeatherClient` for the service `Weather`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from graphify.frameworks.controllers import lineage
from graphify.frameworks.file import File
from graphify.frameworks.routes import ROUTES, Router, add_route
from graphify.languages.protobuf.rules import RPCS, folded
from graphify.languages.shared.globals import nearest
from graphify.languages.values import AS_TYPE, Symbol
from graphify.model import expressions as ex
from graphify.model import ids, kinds, urls
from graphify.model.expressions import Expr
from graphify.model.graph import REQUESTS, STRONG, UNKNOWN_ROUTE

_SERVER = r"(?:Unimplemented|Unsafe)?{}(?:Server|Servicer|Base|(?:Coroutine)?ImplBase)"
_CLIENT = r"(?:New)?{}(?:(?:Blocking|BlockingV2|Future|Coroutine|Async)?(?:Stub|Client)|Grpc)"
_GENERATED = re.compile(r"(?:\.pb\.go|_pb2_grpc\.pyi?|Grpc(?:Kt)?\.\w+|_pb\.[jt]s)$")


def link(file: File) -> None:
    if file.linker.rows(RPCS, "") and not _GENERATED.search(file.path):
        _serve(file)
        _call(file)


def _serve(file: File) -> None:
    for definition, symbol in file.symbols:
        if symbol.kind in kinds.FUNCTIONS and (rows := file.linker.rows(RPCS, folded(symbol.name))):
            file.linker.begin_reference()
            # In Rust, the trait to implement has the service's own name.
            pattern = "{}" if file.path.endswith(".rs") else _SERVER
            for rpc, url in _matching(file, rows, pattern, _base_names(file, symbol)):
                place = file.at(symbol.id, definition.line, definition.line)
                file.link(symbol.id, "implements", rpc, place.line, "grpc", STRONG)
                add_route(
                    file, place, Router((file.path,), is_root=True), ["POST"], url, [symbol.id]
                )


def _call(file: File) -> None:
    for reference in file.facts.references:
        callee = (
            reference.target[1] if reference.target and reference.target[0] == ex.CALL else None
        )
        if not callee or callee[0] != ex.MEMBER:
            continue
        name = callee[2]
        rows = file.linker.rows(RPCS, folded(name)) or (
            file.linker.rows(RPCS, folded(name[:-5])) if name.endswith("Async") else ()
        )
        for use in file.places(reference) if rows else ():
            file.linker.begin_reference()
            for rpc, url in _matching(file, rows, _CLIENT, _names(file, use.scope, callee[1])):
                source = file.source(use)
                routes = [id for _, at, id, _ in file.rows(ROUTES, urls.key(url)) if at == url]
                for target in (rpc, *routes):
                    file.link(source, REQUESTS, target, use.line, "grpc", STRONG)
                if not routes:  # Another repository may serve it.
                    file.miss(source, REQUESTS, f"POST {url}", use.line, UNKNOWN_ROUTE)


def _matching(
    file: File, rows: Iterable[tuple[str, str, str]], pattern: str, names: Iterable[str]
) -> list[tuple[str, str]]:
    """Return the id and URL of the methods whose service fits a name. Of copies, the nearest."""
    text = "\n".join(names)
    found = [row[1:] for row in rows if re.search(f"(?m)^{pattern.format(row[0])}$", text)]
    homes = nearest(file.path, {ids.split_id(id)[0] for id, _ in found})
    return [(id, url) for id, url in found if ids.split_id(id)[0] in homes]


def _base_names(file: File, method: Symbol) -> Iterator[str]:
    owner = method.declarations[0].owner
    # A Go method may lie in another file than its type.
    types = file.linker.declared(file.path, owner, AS_TYPE) or file.linker.evaluate(
        file.path, ex.name(owner), AS_TYPE
    )
    for type in (each for value in types[:1] for each in lineage(file, value.symbol)):
        yield from (ex.last_name(base) for each in type.declarations for _, base in each.bases)


def _names(file: File, scope: str, receiver: Expr) -> Iterator[str]:
    yield from (value.symbol.name for value in file.linker.resolve(file.path, receiver))
    for origin in file.tracer.trace(scope, receiver):
        yield from (step.name for step in origin.steps)
    while receiver and receiver[0] in (ex.CALL, ex.MEMBER, ex.AWAITED):
        receiver = receiver[1]
    if receiver and receiver[0] == "path":  # Rust's `WeatherClient::connect`
        yield ex.last_name(receiver[2])
