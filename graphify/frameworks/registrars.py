"""Functions that add routes to a router that they are given: `func Users(g *RouterGroup)`."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import commonpath

from graphify.frameworks.file import File
from graphify.frameworks.origins import Origin
from graphify.frameworks.routes import Router, add_mount, router_of, with_earlier_middleware
from graphify.frameworks.rules import CALL
from graphify.frameworks.uses import Use
from graphify.languages.shared.globals import nearest
from graphify.languages.values import AS_CALLEE
from graphify.model import expressions as ex
from graphify.model import ids, kinds, urls
from graphify.model.expressions import Expr
from graphify.model.roles import is_test

#: The key of a row that is there if the project has any registrar.
_ANY = "*"


def publish_registrars(file: File, space: str) -> None:
    for _, symbol in file.symbols:
        for each in symbol.declarations if symbol.kind in kinds.FUNCTIONS else ():
            # An extension method has its receiver's type among its bases.
            types = [*(p.type for p in each.parameters), *(type for _, type in each.bases)]
            file.linker.begin_reference()
            if "abstract" not in each.flags and any(is_router(file, symbol.id, t) for t in types):
                file.publish(space, symbol.name, symbol.id)
                file.publish(space, _ANY, "")


def mount_registrars(file: File, space: str) -> None:
    """Mount those that the file calls. A test's prefixes are not the application's."""
    if is_test(file.path) or not file.rows(space, _ANY):
        return
    for reference in file.facts.references:
        call = reference.target
        if call and call[0] == ex.CALL and (rows := file.rows(space, ex.last_name(call[1]))):
            file.linker.begin_reference()
            for place in file.places(reference):
                routers = [*_routers_passed(file, place)]
                for id in _called(file, call[1], [id for (id,) in rows]) if routers else ():
                    add_mount(file, _shared_by(routers), id, "")


def is_router(file: File, scope: str, value: Expr) -> bool:
    return _origin(file, scope, value) is not None


def _origin(file: File, scope: str, value: Expr) -> Origin | None:
    """Return the origin of a value that is a router, with a further step for a use of it."""
    for origin in file.tracer.trace(scope, value):
        use = Use(file.linker, origin.then(""), None, scope)
        if origin.steps[-1].call and any(s.rules(file.rules, CALL, "router") for s in use.chain()):
            return use.origin
    return None


def _routers_passed(file: File, place: Use) -> Iterator[Router]:
    callee = place.call[1] if place.call else None
    receiver = callee[1] if callee and callee[0] == ex.MEMBER else None
    for values in ([each.expression for each in place.positional], [receiver]):
        if origins := [*filter(None, (_origin(file, place.scope, each) for each in values))]:
            for origin in origins:
                use = place._replace(origin=origin, call=None)
                yield with_earlier_middleware(file, use, router_of(file, use), "", ())
            return


def _called(file: File, callee: Expr, namesakes: list[str]) -> list[str]:
    """A call through an interface, or on a value of unknown type, may reach any namesake."""
    found = [value.symbol for value in file.linker.evaluate(file.path, callee, AS_CALLEE)]
    if known := [each.id for each in found if not each.outside and not each.flagged("abstract")]:
        return [id for id in known if id in namesakes]
    homes = nearest(file.path, {ids.split_id(id)[0] for id in namesakes})
    return [id for id in namesakes if ids.split_id(id)[0] in homes]


def _shared_by(routers: list[Router]) -> Router:
    """Parameters of one type cannot be told apart, so only what holds for all of them is kept."""
    prefix = commonpath([urls.join(each.prefix, "") for each in routers])
    middleware = [id for id in routers[0].middleware if all(id in r.middleware for r in routers)]
    return routers[0]._replace(prefix=prefix, middleware=(*middleware,))
