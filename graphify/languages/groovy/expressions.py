"""Reads Groovy's expressions and types: records their uses, and gives their values."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.groovy.tokens import (
    Token,
    after_angles,
    after_name,
    split,
    text_at,
    type_at,
)
from graphify.languages.syntax import Builder, Lazy, Span
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from collections.abc import Callable

PRIMITIVES = frozenset(
    {"boolean", "byte", "char", "double", "float", "int", "long", "short", "void"}
)
_DOTS = (".", "?.", "*.", ".@", ".&", "::")
_INFIXES = ("as", "in", "instanceof")
_LITERALS = {"true": ex.library("boolean"), "false": ex.library("boolean"), "null": ex.NOTHING}
#: Methods that hand each element of their receiver to a closure.
_LOOPS = "any collect collectMany count each eachWithIndex every find findAll forEach groupBy sort"
#: A local's value with more parts than this is unknown, or each line could double it.
_MAX_SIZE = 100

Tokens = list[Token]


class Expressions:
    def __init__(self, b: Builder) -> None:
        self.b = b

    def closure(self, group: Token, first: Lazy = None) -> None:
        raise NotImplementedError

    def members(self, group: Token, parent: Lazy) -> None:
        raise NotImplementedError

    def type(self, tokens: Tokens, at: int, context: str = "") -> tuple[Lazy, int]:
        """The type at a position, and its end. With a context, its names count as references."""
        if type_at(tokens, at) != "name":
            return None, at
        named = after_name(tokens, at)
        names, end = [t.text for t in tokens[at:named:2]], after_angles(tokens, named)
        given = [self._argument(item, context) for item in split(tokens[named + 1 : end - 1])]
        if context and names[0] not in PRIMITIVES:
            self.b.use("references", partial(self._named, names, []), tokens[at].node, context)
        type: Lazy = partial(self._named, names, given)
        while type_at(tokens, end) == "[" and not tokens[end].inner:
            type, end = self._applied(partial(ex.library, "list"), type), end + 1
        return type, end

    def expression(self, tokens: Tokens, is_statement: bool = False) -> Lazy:
        """Operands between operators. Only a cast or a choice gives the whole a value."""
        operands: list[Lazy] = []
        operators: list[str] = []
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if token.text in ("as", "instanceof") and operands:
                type, at = self.type(tokens, at + 1, "type")
                operands[-1] = type if token.text == "as" else None
            elif token.type == "operator" or token.text == "in":
                operators.append(token.text)
                at += 1
            elif text_at(tokens, at + 1) == ":" and "?" not in operators:
                at += 2  # A key, or the name of an argument.
            else:
                assigned = operators[-1:] == ["="]
                value, at = self._operand(tokens, at, (is_statement and not at) or assigned)
                operands.append(value)
        if operators in ([], ["?:"], ["?", ":"]):
            options = operands[-2:] if operators else operands[:1]
            return lambda: ex.either(map(self.b.value, options)) if options else None
        return None

    def _operand(self, tokens: Tokens, at: int, may_command: bool) -> tuple[Lazy, int]:
        """A value with all its members, calls and subscripts."""
        value, named, at = self._primary(tokens, at)
        receiver: Lazy = None
        while at < len(tokens):
            token = tokens[at]
            is_command = may_command and named is not None and _starts_argument(token)
            if token.type == "(" or (token.type == "{" and named) or is_command:
                value, at = self._call(tokens, at, value, receiver, named)
                named = None
            elif token.type == "[":
                self.expression(token.inner)
                value, at = self._applied(ex.indexed, value), at + 1
            elif token.text in _DOTS and type_at(tokens, at + 1) in ("name", "string"):
                if named is not None and receiver is None and named.text[:1].isupper():
                    self.b.use("references", value, named.node)
                named, at = tokens[at + 1], at + 2
                receiver = self._applied(ex.element, value) if token.text == "*." else value
                value = self._applied(partial(_member, named), receiver)
                if token.text in (".&", "::"):
                    self.b.use("references", self._applied(ex.callable_, value), named.node)
            else:
                break
        return value, at

    def _primary(self, tokens: Tokens, at: int) -> tuple[Lazy, Token | None, int]:
        """The value that a chain starts with, its token if that is a name, and its end."""
        token, b = tokens[at], self.b
        if token.text == "new":
            return self._new(tokens, at + 1)
        if token.text in ("this", "super") and b.container:
            key = b.container.key
            if token.text == "this" and type_at(tokens, at + 1) == "(":
                return ex.member(ex.declared(key), b.container.name), token, at + 1
            return (ex.self_(key) if token.text == "this" else ex.super_(key)), token, at + 1
        if token.type == "name" and token.text not in _LITERALS:
            return partial(self._name, token), token, at + 1
        value: Lazy = _LITERALS.get(token.text)
        if token.type == "{":
            self.closure(token)
        elif token.type == "(" and _is_cast(token, tokens, at + 1):
            type, _ = self.type(token.inner, 0, "type")
            return type, None, self._operand(tokens, at + 1, False)[1]
        elif token.type == "string":
            value = ex.library("String")
            for group in token.inner:
                self.expression(group.inner)
        elif token.type == "number":
            value = ex.library("int") if token.text.isdigit() else None
        elif items := [self.expression(item) for item in split(token.inner)]:
            is_map = any(part.text == ":" for part in token.inner[:2])
            wrap = partial(ex.library, "LinkedHashMap" if is_map else "List")
            value = items[0] if token.type == "(" else self._applied(wrap, items[0])
        elif token.type == "[":
            value = ex.library("List")
        return value, None, at + 1

    def _new(self, tokens: Tokens, start: int) -> tuple[Lazy, None, int]:
        type, at = self.type(tokens, start)
        if type_at(tokens, at) != "(":
            return None, None, at
        made = partial(self._called, type, self._arguments(tokens[at].inner))
        self.b.use("instantiates", made, tokens[start].node)
        if type_at(tokens, at + 1) != "{":
            return made, None, at + 1
        self.members(tokens[at + 1], type)
        return made, None, at + 2

    def _call(
        self, tokens: Tokens, at: int, callee: Lazy, receiver: Lazy, named: Token | None
    ) -> tuple[Lazy, int]:
        place, given = named or tokens[at], []
        if tokens[at].type == "(":
            given, at = self._arguments(tokens[at].inner), at + 1
        elif tokens[at].type != "{":
            given, at = self._arguments(tokens[at:]), len(tokens)
        while type_at(tokens, at) == "{":
            loops = place.text in _LOOPS.split()
            self.closure(tokens[at], self._applied(ex.element, receiver) if loops else None)
            given, at = [*given, ex.function(None)], at + 1
        if named is not None and receiver is None and named.text not in ("this", "super"):
            callee = partial(self._function, named)
        call = partial(self._called, callee, given)
        self.b.use("calls", call, place.node, "call")
        return call, at

    def _arguments(self, tokens: Tokens) -> list[Lazy]:
        """Named arguments are passed as one map, before the others."""
        given: list[Lazy] = []
        has_named = False
        for item in split(tokens):
            value = self.expression(item)
            if text_at(item, 1) == ":":
                has_named = True
            else:
                given.append(value)
        return [ex.library("LinkedHashMap"), *given] if has_named else given

    def _argument(self, tokens: Tokens, context: str) -> Lazy:
        return self.type(tokens, 2 if tokens[0].text == "?" else 0, context and "generic_arg")[0]

    def _applied(self, function: Callable[[Expr], Expr], value: Lazy) -> Lazy:
        return lambda: function(self.b.value(value))

    def _called(self, callee: Lazy, given: list[Lazy]) -> Expr:
        return ex.call(self.b.value(callee), tuple([_bounded(self.b.value(v)) for v in given]))

    def _name(self, token: Token) -> Expr:
        local = self.b.local(token.text, token.start_byte)
        return (_bounded(local) or ex.local(token.text)) if local else self.b.free(token.text)

    def _function(self, token: Token) -> Expr:
        """A local that is called holds a closure, unless its type says otherwise."""
        found = self._name(token)
        if found and found[0] in (ex.NAME, ex.DECLARED, ex.LOCAL):
            return found
        return ex.otherwise(ex.local(token.text), found)

    def _named(self, names: list[str], given: list[Lazy]) -> Expr:
        if names[0] in PRIMITIVES:
            return ex.library(names[0])
        found = self.b.type_name(names[0])
        for name in names[1:]:
            found = ex.member(found, name)
        return ex.instance(found, tuple(map(self.b.type, given)))


def span(tokens: Tokens) -> Span:
    return Span(tokens[0].start_byte, tokens[-1].end_byte)


def is_type(tokens: Tokens, at: int) -> bool:
    """Whether a name can start a declaration. Groovy itself goes by its case."""
    if type_at(tokens, at) != "name":
        return False
    name = tokens[after_name(tokens, at) - 1].text
    return name[:1].isupper() or name in PRIMITIVES


def _member(name: Token, receiver: Expr) -> Expr:
    computed = name.text.startswith('"') and "$" in name.text
    return None if computed else ex.member(receiver, name.text.strip("'\""))


def _starts_argument(token: Token) -> bool:
    """Whether a call without parentheses has begun, as in `println total`."""
    return token.type in ("name", "string", "number") and token.text not in _INFIXES


def _is_cast(group: Token, tokens: Tokens, after: int) -> bool:
    follows = after < len(tokens) and (_starts_argument(tokens[after]) or tokens[after].type == "(")
    return follows and is_type(group.inner, 0) and all(t.type != "(" for t in group.inner)


def _bounded(expression: Expr) -> Expr:
    parts = [expression]
    for part in parts:
        if len(parts) > _MAX_SIZE:
            return None
        parts += [item for item in part or () if isinstance(item, tuple)]
    return expression
