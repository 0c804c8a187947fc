"""Reads Groovy's statements and definitions."""

from __future__ import annotations

from graphify.languages.groovy.expressions import Expressions, Tokens, is_type, span
from graphify.languages.groovy.tokens import (
    Scanner,
    Token,
    after_angles,
    after_annotations,
    split,
    statements,
    text_at,
    type_at,
)
from graphify.languages.shared import jvm, jvm_modules
from graphify.languages.syntax import Builder, Lazy, Span, Syntax
from graphify.model import expressions as ex

_KINDS = {"class": "class", "interface": "interface", "trait": "trait", "enum": "enum"}
_MODIFIERS = frozenset(
    {"abstract", "def", "default", "final", "native", "private", "protected", "public", "sealed"}
    | {"static", "synchronized", "transient", "var", "volatile"}
)
_HEADED = ("if", "while", "switch", "for", "catch", "synchronized", "try")
_BARE = ("else", "try", "finally", "do", "static")
_JUMPS = ("return", "throw", "assert", "break", "continue", "yield")


class Reader(Expressions):
    def __init__(self, b: Builder, source: bytes) -> None:
        super().__init__(b)
        self._source = source
        #: The innermost block, outside which an assignment is not certain.
        self._block: Span | None = None

    def body(self, tokens: Tokens) -> Lazy:
        """Read statements, and give the value of the last."""
        value: Lazy = None
        for statement in statements(tokens):
            while statement:
                statement, value = self._statement(statement)
        return value

    def closure(self, group: Token, first: Lazy = None) -> None:
        self.b.anonymous(group.node, None, None, None)
        head = next(statements(group.inner), [])
        arrow = next((at for at, token in enumerate(head) if token.text == "->"), -1)
        if arrow < 0:
            self.b.bind("it", Span(group.start_byte, group.start_byte + 1).node, value=first)
        for position, item in enumerate(split(head[: max(arrow, 0)])):
            self._parameter(item, None if position else first)
        self._within(group, group.inner[arrow + 1 :])
        self.b.close()

    def members(self, group: Token, parent: Lazy) -> None:
        self.b.define(group.node, "class", "").bases.append(("inherits", parent))
        self.body(group.inner)
        self.b.close()

    def _statement(self, tokens: Tokens) -> tuple[Tokens, Lazy]:
        """Read what the tokens start with. Returns the rest, and an expression's value."""
        word, follower = tokens[0].text, type_at(tokens, 1)
        if word in _HEADED and follower == "(":
            return self._control(tokens, 2), None
        if word in _BARE and (follower == "{" or word == "else"):
            return self._control(tokens, 1), None
        if word == "case" or (tokens[0].type == "name" and text_at(tokens, 1) == ":"):
            end = next((at for at, t in enumerate(tokens) if t.text in (":", "->")), len(tokens))
            self.expression(tokens[1:end])
            return tokens[end + 1 :], None
        if word in _JUMPS:
            value = self.expression(tokens[1:])
            if word == "return":
                self.b.returns(value)
            return [], ex.NOTHING
        if word in ("package", "import") and follower == "name":
            self._header(tokens)
            return [], None
        rest = self._declaration(tokens)
        if rest is not None:
            return rest, None
        if text_at(tokens, 1) == "=" and tokens[0].type == "name":
            self.b.assign(word, self._placed(tokens).node, self.expression(tokens[2:], True))
            return [], None
        return [], self.expression(tokens, True)

    def _header(self, tokens: Tokens) -> None:
        words = [token.text for token in tokens[1:] if token.text != "static"]
        *path, _, alias = words if "as" in words[-2:-1] else [*words, "", ""]
        if tokens[0].text == "package":
            jvm.declare_package(self.b, "".join(path))
        else:
            jvm.declare_import(self.b, tokens[0].node, "".join(path), alias)

    def _control(self, tokens: Tokens, at: int) -> Tokens:
        word, head = tokens[0].text, tokens[1].inner if at == 2 else []
        braced = type_at(tokens, at) == "{"
        whole = span(tokens[: at + 1] if braced else tokens)
        self.b.block(whole.node)
        each = next((i for i, token in enumerate(head) if token.text in ("in", ":")), 0)
        if word == "for" and each and all(token.text != ";" for token in head):
            value = self._applied(ex.element, self.expression(head[each + 1 :]))
            self._variable(head[:each], head, value)
        elif word == "catch" and head:
            self._variable(head, head, None)
        elif word in ("for", "try"):
            self.body(head)
        else:
            self.expression(head)
        rest = tokens[at + 1 :] if braced else []
        self._within(whole, tokens[at].inner if braced else tokens[at:])
        self.b.close()
        return rest

    def _within(self, block: Span, tokens: Tokens) -> None:
        outer, self._block = self._block, Span(block.start_byte, block.end_byte, "block")
        self.body(tokens)
        self._block = outer

    def _declaration(self, tokens: Tokens) -> Tokens | None:
        """Read a class, a method or variables. Returns the rest, or None if it is none of them."""
        at = start = after_annotations(tokens)
        while text_at(tokens, at) in _MODIFIERS or text_at(tokens, at) == "@":
            at = max(at + 1, after_annotations(tokens, at))
        if text_at(tokens, at) in _KINDS and type_at(tokens, at + 1) == "name":
            return self._class(tokens, at)
        if text_at(tokens, at) == "package":
            return tokens[at:] if at else None
        marked, in_class = at > start, self.b.level == "container"
        end = after_angles(tokens, at)
        variables, at = split(tokens[at:end][1:-1]), end
        named = self.type(tokens, at)[1] if is_type(tokens, at) or marked else at
        if named == at or type_at(tokens, named) not in ("name", "string"):
            own = in_class and self.b.container and text_at(tokens, at) == self.b.container.name
            if not (marked or own):
                return tokens[start:] if start else None
            named = at
        if type_at(tokens, named) == "(":  # `def (a, b) = pair`
            self.expression(tokens[named + 2 :])
            for item in split(tokens[named].inner):
                self._variable(item, tokens, None)
            return []
        if type_at(tokens, named + 1) == "(":
            return self._method(tokens, at, named, variables)
        if type_at(tokens, named) != "name" or text_at(tokens, named + 1) not in ("", "=", ","):
            return [] if marked else None
        self._annotations(tokens[:at])
        type = self.type(tokens, at, "type")[0] if named > at else None
        for item in split(tokens[named:]):
            if item[0].type == "name" and text_at(item, 1) in ("", "="):
                value = self.expression(item[2:], True)
                kind = "" if type_at(item, 2) == "{" or in_class else "hidden"
                self.b.bind(
                    item[0].text, self._placed(item).node, type=type, value=value, kind=kind
                )
            else:
                self.expression(item)
        return []

    def _class(self, tokens: Tokens, at: int) -> Tokens:
        end = next((i for i in range(at, len(tokens)) if tokens[i].type == "{"), len(tokens) - 1)
        name, body, kind = tokens[at + 1], tokens[end], _KINDS[tokens[at].text]
        node = span(tokens[: end + 1]).node
        self.b.define(node, kind, name.text, body=body.node, line=self._line(name))
        self._annotations(tokens[:at])
        start, at = at + 2, after_angles(tokens, at + 2)
        self._type_parameters(split(tokens[start + 1 : at - 1]))
        relation = ""
        while at < end:
            word = tokens[at]
            relation = {"extends": "inherits", "implements": "implements"}.get(word.text, relation)
            type, after = self.type(tokens, at + 1)
            if type and relation:
                self.b.base(relation, tokens[at + 1].node, type)
            at = max(after, at + 1)
        self.body(self._constants(body.inner) if kind == "enum" else body.inner)
        self.b.close()
        return tokens[end + 1 :]

    def _constants(self, tokens: Tokens) -> Tokens:
        """Read an enum's constants, and return its other members."""
        head = next(statements(tokens), [])
        for item in split(head):
            if (at := after_annotations(item)) < len(item):
                jvm.declare_constant(self.b, item[at].node, item[at].text, None)
        return tokens[len(head) :]

    def _method(self, tokens: Tokens, at: int, named: int, variables: list[Tokens]) -> Tokens:
        b, name = self.b, tokens[named]
        end = next((i for i in range(named, len(tokens)) if tokens[i].type == "{"), None)
        body = None if end is None else tokens[end]
        text = name.text.strip("'\"").replace(".", "·")  # Dots part the names in a key.
        constructs = named == at and b.container is not None and text == b.container.name
        entity = b.define(
            span(tokens if end is None else tokens[: end + 1]).node,
            "constructor" if constructs else "function",
            text, body=body.node if body else None, line=self._line(name),
        )  # fmt: skip
        self._annotations(tokens[:at])
        self._type_parameters(variables)
        entity.type = self.type(tokens, at, "return_type")[0] if named > at else None
        for item in split(tokens[named + 1].inner):
            self._parameter(item, None)
        if body is not None:
            b.returns(self.body(body.inner))
        b.close()
        return [] if end is None else tokens[end + 1 :]

    def _annotations(self, tokens: Tokens) -> None:
        for at, token in enumerate(tokens):
            if token.text == "@" and text_at(tokens, at + 1):
                self.type(tokens, at + 1, "decorator")

    def _type_parameters(self, items: list[Tokens]) -> None:
        for item in items:
            self.b.type_parameter(item[0].text, self.type(item, 2)[0])

    def _parameter(self, tokens: Tokens, value: Lazy) -> None:
        end = next((at for at, token in enumerate(tokens) if token.text == "="), len(tokens))
        self.expression(tokens[end + 1 :])
        arity = "*" if any(t.text == "..." for t in tokens) else "?" if end < len(tokens) else ""
        if end:
            name, type = tokens[end - 1], self._stated(tokens[:end], "parameter_type")
            self.b.parameter(name.text, name.node, type=type, value=value or _unknown, arity=arity)

    def _variable(self, tokens: Tokens, after: Tokens, value: Lazy) -> None:
        type = None if any(t.text == "|" for t in tokens) else self._stated(tokens, "type")
        self.b.bind(tokens[-1].text, after[-1].node, type=type, value=value, kind="hidden")

    def _stated(self, tokens: Tokens, context: str) -> Lazy:
        """The type before the name that the tokens end in."""
        at = after_annotations(tokens)
        while text_at(tokens, at) in _MODIFIERS:
            at += 1
        return self.type(tokens[:-1], at, context)[0]

    def _placed(self, tokens: Tokens) -> Span:
        place = span(tokens)
        place.parent = self._block
        return place

    def _line(self, token: Token) -> int:
        return self._source.count(b"\n", 0, token.start_byte) + 1


def _unknown() -> None:
    """Keeps the builder from asking a syntax tree what a closure's parameter is."""


class Groovy(Syntax):
    has_queries = False
    has_grammar = False

    def scan(self, b: Builder, source: bytes) -> int | None:
        jvm_modules.note_gradle(b, source)
        scanner = Scanner(source)
        Reader(b, source).body(scanner.tokens())
        return scanner.error


SYNTAX = Groovy()
