"""The types in JSDoc comments, which are all that plain JavaScript has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphify.languages.javascript.state import FROM, REQUIRED, state, this
from graphify.languages.javascript.type_syntax import PRIMITIVES, applied, dotted
from graphify.languages.syntax import Builder, Captures, Lazy
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_TAG = re.compile(r"@(\w+)[ \t]*")
_NAME = re.compile(r"\s*\[?([\w$.]*)")
_BRACE = re.compile(r"[{}]")
_MARGIN = re.compile(r"\n\s*\*")
_TOKEN = re.compile(r"""=>|\.\.\.|"[^"]*"|'[^']*'|[\w$]+(?:\.[\w$]+)*|\S""")
_IMPORT = re.compile(r"""@import\s+([^@'"]+?)\s+from\s+['"]([^'"]+)""")
_SPACE = re.compile(rb"\s*")
# What may stand between a comment and the definition that it describes.
_KEYWORDS = re.compile(rb"(?:(?:export|default|const|let|var)\s+)*")
_MAX_TOKENS = 200


class Tag(NamedTuple):
    kind: str
    type: str
    name: str


def do_comment(b: Builder, node: Node, captures: Captures) -> None:
    file = state(b)
    if not file.source.startswith(b"/**", node.start_byte) or "@" not in (text := b.text(node)):
        return
    space = _SPACE.match(file.source, node.end_byte)
    after = space.end() if space else node.end_byte
    if "@import" in text:
        _import(b, text)
    if "@typedef" in text or "@callback" in text:
        _define_types(b, list(_tags(text)))
        return
    file.comment = (text, after)
    if file.source.startswith(b"(", after):
        for tag in _tags(text):
            if tag.kind == "type":
                file.casts[after] = tag.type


def tags_before(b: Builder, node: Node) -> list[Tag]:
    file = state(b)
    text, start = file.comment
    if start < 0 or not _KEYWORDS.fullmatch(file.source, start, node.start_byte):
        return []
    return list(_tags(text))


def tagged(b: Builder, tags: list[Tag], *kinds: str) -> Lazy:
    """The type of the first tag of one of these kinds."""
    for tag in tags:
        if tag.kind in kinds and tag.type:
            return partial(type_of, b, tag.type)
    return None


def parameter_types(b: Builder, tags: list[Tag]) -> dict[str, Lazy]:
    """The type of each parameter, in the order written. `options.x` is a field of `options`."""
    written = [tag for tag in tags if tag.kind in ("param", "arg", "argument")]
    found: dict[str, Lazy] = {}
    for tag in written:
        if "." not in tag.name:
            fields = [field for field in written if field.name.startswith(f"{tag.name}.")]
            found[tag.name] = partial(_record, b, fields) if fields else tagged(b, [tag], tag.kind)
    return found


def declare_type_parameters(b: Builder, tags: list[Tag]) -> None:
    for tag in tags:
        if tag.kind == "template" and tag.name:
            b.type_parameter(tag.name, tagged(b, [tag], "template"))


def type_of(b: Builder, text: str) -> Expr:
    return _Parser(b, text).union()


def _tags(text: str) -> Iterator[Tag]:
    position = 0
    while found := _TAG.search(text, position):
        position, type, depth = found.end(), "", 0
        if text.startswith("{", position):
            for brace in _BRACE.finditer(text, position):
                depth += 1 if brace[0] == "{" else -1
                if not depth:
                    type, position = text[position + 1 : brace.start()], brace.end()
                    break
            else:
                return
        name = _NAME.match(text, position)
        yield Tag(found[1], type, name[1] if name else "")


def _import(b: Builder, text: str) -> None:
    for clause, specifier in _IMPORT.findall(_MARGIN.sub(" ", text)):
        default, _, listed = clause.partition("{")
        for item in listed.rstrip("} ").split(","):
            if words := item.split():
                b.alias(words[-1], (FROM, words[0], specifier))
        if words := default.replace(",", " ").split():
            whole = words[0] == "*"
            b.alias(words[-1], ex.module(specifier) if whole else (FROM, "default", specifier))


def _define_types(b: Builder, tags: list[Tag]) -> None:
    starts = [i for i, tag in enumerate(tags) if tag.kind in ("typedef", "callback")]
    for start, end in zip(starts, [*starts[1:], len(tags)], strict=False):
        tag, *parts = tags[start:end]
        fields = [part for part in parts if part.kind in ("property", "prop")]
        if not tag.name or "." in tag.name:
            continue
        if tag.kind == "callback":
            b.alias(tag.name, partial(_callback, b, parts))
        else:
            b.alias(tag.name, partial(_record, b, fields) if fields else partial(_meaning, b, tag))


def _meaning(b: Builder, tag: Tag) -> Expr:
    found = type_of(b, tag.type)
    # Naming an imported type is an import: the name takes type arguments as that type does.
    if found and found[0] == ex.INSTANCE and found[1] and found[1][0] in (FROM, REQUIRED):
        return found[1]  # type: ignore[no-any-return]
    return found


def _record(b: Builder, fields: list[Tag]) -> Expr:
    return ex.record((tag.name.rpartition(".")[2], type_of(b, tag.type)) for tag in fields)


def _callback(b: Builder, tags: list[Tag]) -> Expr:
    parameters = [b.type(type) for type in parameter_types(b, tags).values()]
    return ex.function(b.type(tagged(b, tags, "returns", "return")), parameters)


class _Parser:
    """Reads TypeScript's and Closure's notations. What it cannot read is unknown."""

    def __init__(self, b: Builder, text: str) -> None:
        self._b = b
        self._tokens = _TOKEN.findall(_MARGIN.sub(" ", text))[:_MAX_TOKENS][::-1]

    def union(self) -> Expr:
        options = [self._postfix()]
        while self._take("|", "&"):
            options.append(self._postfix())
        return ex.either(options)

    def _take(self, *tokens: str) -> bool:
        return bool(self._tokens and self._tokens[-1] in tokens and self._tokens.pop())

    def _next(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def _postfix(self) -> Expr:
        while self._take("?", "!", "...", "readonly", "new", "|"):
            pass
        found = self._primary()
        while self._take("["):
            index = self._items("]")
            found = ex.indexed(found) if index else ex.library("list", found)
        self._take("=", "?")
        return found

    def _items(self, closer: str) -> list[tuple[str, Expr]]:
        """The types up to a closing bracket, each with its label if it has one."""
        items = []
        while self._tokens and not self._take(closer):
            label = ""
            self._take("...")
            if self._tokens[-2:-1] == [":"] or self._tokens[-3:-1] == [":", "?"]:
                label = self._next()
                self._take("?")
                self._take(":")
            items.append((label, self.union()))
            self._take(",", ";")
        return items

    def _types(self, closer: str) -> tuple[Expr, ...]:
        return tuple(type for label, type in self._items(closer) if label != "this")

    def _primary(self) -> Expr:
        token = self._next()
        if token == "(":
            types = self._types(")")
            return ex.function(self.union(), types) if self._take("=>") else (*types, None)[0]
        if token == "function" and self._take("("):
            types = self._types(")")
            return ex.function(self._postfix() if self._take(":") else None, types)
        if token == "{":
            return ex.record(item for item in self._items("}") if item[0])
        if token == "[":
            return ex.tuple_(self._types("]"))
        if token == "typeof":
            return ex.class_of(self._primary())
        if token == "this":
            return this(self._b)
        if token in PRIMITIVES or not token.replace(".", "").replace("$", "_").isidentifier():
            return PRIMITIVES.get("string" if token.startswith(("'", '"')) else token)
        target = self._imported() if token == "import" else dotted(self._b, token)
        self._take(".")
        arguments = self._types(">") if self._take("<") else ()
        if token == "Object":
            return ex.library("Record", *arguments) if arguments else None
        return applied(token, target, arguments)

    def _imported(self) -> Expr:
        self._take("(")
        specifier = self._next()[1:-1]
        self._take(")")
        return (FROM, self._next(), specifier) if self._take(".") else (REQUIRED, specifier)
