"""Routers that a chain of method calls builds, such as `Router::new().route(..).nest(..)`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple
from zlib import crc32

from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.routes import Router, add_mount, add_route, handler_ids
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_CALLEE, Symbol
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.roles import is_test

#: How much of a chain's start tells it from the others in its function.
_KEY_WORDS = 16
_TRANSPARENT = (ex.AWAITED, ex.OTHERWISE, ex.EITHER)


class Link(NamedTuple):
    name: str
    arguments: tuple[Expr, ...]


class Chain(NamedTuple):
    #: What the first method is called on.
    start: Expr
    methods: list[Link]

    @staticmethod
    def of(e: Expr) -> Chain:
        methods: list[Link] = []
        while e:
            if e[0] == ex.CALL and e[1] and e[1][0] == ex.MEMBER:
                methods.insert(0, Link(e[1][2], e[2] or ()))
                e = e[1][1]
            elif e[0] in _TRANSPARENT or (e[0] == ex.MEMBER and e[2] == "@try"):
                e = e[1]
            else:
                break
        return Chain(e, methods)

    @property
    def callee(self) -> Expr:
        return self.start[1] if self.start and self.start[0] == ex.CALL else None

    @property
    def first(self) -> Link:
        """The call that it starts with."""
        given = self.start[2] if self.start and self.callee else ()
        return Link(ex.last_name(self.callee), given or ())


def method_calls(file: File, *names: str) -> Iterator[Use]:
    """Yield calls by name, since the start of a long chain is not among the facts."""
    for reference in file.facts.references:
        e = reference.target
        if e and e[0] == ex.CALL and e[1] and e[1][0] == ex.MEMBER and e[1][2] in names:
            file.linker.begin_reference()
            yield from file.places(reference)


def own_function(file: File, callee: Expr) -> Symbol | None:
    found = (value.symbol for value in file.linker.evaluate(file.path, callee, AS_CALLEE))
    return next((s for s in found if s.kind in kinds.FUNCTIONS and not s.outside), None)


def key_of(file: File, scope: str, e: Expr) -> str:
    """Every part of one chain has the same key, which is made of its start and first method."""
    chain = Chain.of(e)
    start = chain.callee if own_function(file, chain.callee) else (chain.start, *chain.methods[:1])
    words = " ".join(islice(_words(start), _KEY_WORDS))
    return f"{scope}#{crc32(words.encode(errors='replace')):x}"


def mount_results(file: File, types: Collection[str]) -> None:
    """Put the routes of each function that returns a router where its result goes."""
    for reference in () if is_test(file.path) else file.facts.references:
        e = reference.target
        file.linker.begin_reference()
        function = own_function(file, e[1]) if e and e[0] == ex.CALL else None
        for use in file.places(reference) if function and returns(function, types) else ():
            if function and not is_in_tests(use):
                add_mount(file, router_at(file, use, types), function.id, "")


def router_at(file: File, use: Use, types: Collection[str]) -> Router:
    """A router is served unless its function hands it on."""
    function = next((symbol for _, symbol in file.symbols if symbol.id == use.scope), None)
    is_root = function is None or not returns(function, types)
    return Router((key_of(file, use.scope, use.call), use.scope, file.path), is_root=is_root)


def returns(function: Symbol, types: Collection[str]) -> bool:
    return any(word in types for each in function.declarations for word in _words(each.type))


def is_in_tests(use: Use) -> bool:
    """A test puts routes under prefixes that the application does not have."""
    return is_test(use.scope.partition("::")[0]) or "::tests." in use.scope


def define(file: File, use: Use, router: Router, method: str, path: str, handler: Expr) -> None:
    handlers = handler_ids(Argument(file.linker, use.scope, handler))
    for route in add_route(file, use, router, [method], path, handlers):
        if ex.last_name(handler) == "fn":
            file.adopt(route, use)


def _words(e: Any) -> Iterator[str]:
    """Yield the names and literals in an expression."""
    if isinstance(e, str):
        yield e
    elif isinstance(e, tuple) and e:
        is_tagged = isinstance(e[0], str) and not isinstance(e, Link)
        for part in e[1:2] if e[0] in (ex.LITERAL, ex.NAME) else e[is_tagged:]:
            yield from _words(part)
