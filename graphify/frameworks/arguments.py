"""The values that a call passes, as far as they are written out: text, items and symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.languages.rules import Linker
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.expressions import Expr
from graphify.model.urls import HOLE

_MAX_DEPTH = 8
#: A library's constant for a method, such as `http.MethodGet` or `HttpMethod.GET`.
_HTTP_METHOD = re.compile(
    f"(?:Method)?({'|'.join(f'{each}|{each.title()}' for each in kinds.HTTP_METHODS)})"
)
_TRANSPARENT = (ex.AWAITED, ex.REFINED, ex.OTHERWISE)


class Argument(NamedTuple):
    """An expression in the code of the node `scope`."""

    linker: Linker
    scope: str
    expression: Expr
    #: What it stands for, if that is known without an expression.
    known: Symbol | None = None

    @property
    def path(self) -> str:
        return ids.split_id(self.scope)[0]

    def inner(self, expression: Expr) -> Argument:
        return Argument(self.linker, self.scope, expression)

    def followed(self, depth: int = _MAX_DEPTH) -> Argument:
        """Replace a constant, or a variable that is assigned once, by its value."""
        e = self.expression
        if e is None or e[0] in (ex.LITERAL, ex.JOINED, ex.CALL, ex.LOCAL) or not depth:
            return self
        if method := _HTTP_METHOD.fullmatch(ex.last_name(e)):
            named = self.linker.evaluate(self.path, e, AS_VALUE)
            if all(each.symbol.outside for each in named):
                return self.inner(ex.literal(method[1].upper(), None))
        if e[0] in _TRANSPARENT:
            return self.inner(e[1]).followed(depth - 1)
        if e[0] == ex.MEMBER and (entry := self.inner(e[1]).followed(depth - 1)._entry(e[2])):
            return entry.followed(depth - 1)
        for value in self.linker.evaluate(self.path, e, AS_VALUE)[:1]:
            symbol = value.symbol
            values = [d.value for d in symbol.declarations if d.value and d.value != ex.NOTHING]
            if symbol.kind in kinds.VARIABLES and len(values) == 1 and not symbol.outside:
                held = Argument(self.linker, symbol.id or symbol.path, values[0])
                return held.followed(depth - 1)
        return self

    def text(self, depth: int = _MAX_DEPTH) -> str:
        """Return a string's text, with a `HOLE` for each part that is not known."""
        if self.known:
            return self.known.name
        found = self.followed(depth)
        e = found.expression
        if e is None or not depth:
            return HOLE
        if e[0] == ex.LITERAL:
            return HOLE if isinstance(e[1], tuple) else str(e[1])
        if e[0] == ex.JOINED:
            return "".join(found.inner(part).text(depth - 1) for part in e[1])
        # A setting with a default is that default.
        options = (found.inner(each).text(depth - 1) for each in e[1:] if e[0] == ex.EITHER)
        return next((text for text in options if text != HOLE), HOLE)

    def items(self) -> list[Argument]:
        """Return the items of a list, at any depth. Any other value is its only item."""
        found = self.followed()
        listed = found._listed()
        if listed is None or any(each and each[0] == ex.KEYWORD for each in listed):
            return [self]
        return [item for each in listed for item in found.inner(each)._spread()]

    def entries(self) -> Iterator[tuple[str, Argument]]:
        """Yield the keys and values of a dictionary or an object literal."""
        found = self.followed()
        if found.expression and found.expression[0] == ex.RECORD:
            yield from ((key, found.inner(value)) for key, value in found.expression[1:])
        for each in found._listed() or ():
            if each and each[0] == ex.KEYWORD:
                yield each[1], found.inner(each[2])

    def get(self, key: str) -> Argument | None:
        """Return an entry of a literal, or a member of one of the project's classes."""
        if not self.known:
            found = self.followed()
            return found._entry(key) or found._member(key)
        owner = (Value(self.known),)
        for name, want in ((key, AS_VALUE), (f"${key}", AS_VALUE), (key, AS_TYPE)):
            for symbol, *_ in self.linker.member(self.known.path, owner, name, want)[:1]:
                if symbol.kind in kinds.CONTAINERS and not symbol.outside:
                    return Argument(self.linker, symbol.id, None, symbol)
                if not symbol.outside and symbol.declarations:
                    value = symbol.declarations[-1].value
                    return Argument(self.linker, symbol.id or symbol.path, value)
        return None

    def passed(self, keyword: str) -> Argument | None:
        """Return what a value that is a call was given by keyword."""
        e = self.expression
        given = ex.placed(e[2] or ()) if e and e[0] == ex.CALL else ()
        return next((self.inner(value) for place, value in given if place == keyword), None)

    def returned(self) -> Argument:
        """Return what a function without a name gives. Any other value is left as it is."""
        e = self.expression
        is_function = e and e[:2] == (ex.INSTANCE, (ex.LIBRARY, "fn"))
        return self.inner(e[2][0]) if e and is_function and e[2] else self

    def symbols(self) -> list[Symbol]:
        """Return the project's functions, classes, variables or files that it names."""
        if self.known:
            return [self.known]
        for want in (AS_VALUE, AS_CALLEE, AS_TYPE):
            values = self.linker.evaluate(self.path, self.expression, want)
            aliased = [v for v in self.linker.contents(values) if v.symbol.kind in kinds.FUNCTIONS]
            if found := [value.symbol for value in aliased or values if node_of(value.symbol)]:
                return found
        return []

    def _listed(self) -> tuple[Expr, ...] | None:
        e = self.expression
        return e[1] if e and e[0] == ex.LITERAL and isinstance(e[1], tuple) else None

    def _entry(self, key: str) -> Argument | None:
        keywords = (each for each in self._listed() or () if each and each[0] == ex.KEYWORD)
        return next((self.inner(each[2]) for each in keywords if each[1] == key), None)

    def _member(self, key: str) -> Argument | None:
        """An object literal that has methods is a definition, and its entries are members."""
        e = self.expression
        member = self.inner(ex.member(e, key)) if e and e[0] in (ex.DECLARED, ex.MEMBER) else None
        found = self.linker.evaluate(self.path, member.expression, AS_VALUE) if member else ()
        return member if found and not found[0].symbol.outside else None

    def _spread(self) -> list[Argument]:
        e = self.expression
        if e and e[0] == ex.SPREAD:
            return [self.inner(e[1])]
        return self.items() if self._listed() else [self]


def node_of(symbol: Symbol) -> str:
    """Return the id of the node that an edge to a symbol leads to; "" if there is none."""
    if symbol.outside or symbol.kind == "field":
        return ""
    return symbol.path if symbol.kind == "file" else symbol.id
