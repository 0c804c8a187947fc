"""PHPDoc: the tags that carry types, and the language that those types are written in."""

from __future__ import annotations

import re

from graphify.languages.php.context import Doc, class_key, class_named, file_of
from graphify.languages.syntax import Builder
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

_TAG = re.compile(
    r"(?:^|\*)[ \t]*@(phpstan-|psalm-|)(?:template-(?=ext|imp|use))?"
    r"(var|param|return|template|extends|implements|use|property|method|mixin|global|type)"
    r"(?:-[a-z]+ariant|-read)?[ \t]+",
    re.MULTILINE,
)
_MARGIN = re.compile(r"\n[ \t]*\*(?!/)")
_BREAK = re.compile(r"[<({\[]|[>)}\]]|\s*[|:]\s*|\s|\*/")
_VARIABLE = re.compile(r"[ \t]*&?(?:\.\.\.)?(\$\w+)")
_TEMPLATE = re.compile(r"(\w+)(?:[ \t]+(?:of|as)[ \t]+|[ \t]*=[ \t]*)?")
_METHOD = re.compile(r"(?:static[ \t]+(?=\S+[ \t]+\w+\())?(\S[^\n]*?)[ \t]+(\w+)\(")
_TOKEN = re.compile(r"""[$\\\w][\\\w-]*(?:::[\w*]+)?|'[^']*'|"[^"]*"|\[\]|\S""")
_MAX_TOKENS = 200

#: Types without members. They drop out of a union, as null does.
_SCALARS = frozenset(
    {"null", "void", "never", "false", "true", "bool", "boolean", "int", "integer", "float"}
    | {"double", "string", "resource", "scalar", "numeric", "number"}
)
_ARRAYS = frozenset({"array", "list", "iterable", "non-empty-array", "non-empty-list"})
_UNKNOWN = frozenset({"mixed", "object", "callable", "callback"})


def read(comment: str) -> Doc:
    doc: Doc = {"inheritdoc": {}} if "@inheritdoc" in comment.lower() else {}
    tags = list(_TAG.finditer(comment))
    ends = [tag.start() for tag in tags[1:]] + [len(comment)]
    for tag, end in zip(tags, ends, strict=False):
        name, type = _subject(tag[2], _MARGIN.sub("\n", comment[tag.end() : end]))
        entries = doc.setdefault(tag[2], {})
        if tag[1] or name not in entries:  # An analyser's own tag is the more exact.
            entries[name] = type
    return doc


def plain_type(b: Builder, text: str, position: int) -> Expr:
    """The type that one word spells, in PHPDoc or in a declaration."""
    word = text.lower()
    if word in _SCALARS or word in _ARRAYS or "-" in word:
        return ex.NOTHING
    if word in _UNKNOWN:
        return None
    if word in ("static", "$this"):
        return ex.self_(key) if (key := class_key(b)) else None
    if text in file_of(b).type_names and (own := b.type_name(text)) and own[0] != ex.NAME:
        return ex.instance(own)
    found = class_named(b, text, position)
    return ex.self_(found[1]) if found and found[0] == ex.OWN_CLASS else ex.instance(found)


def type_of(b: Builder, text: str, position: int) -> Expr:
    if text.isidentifier():
        return plain_type(b, text, position)
    return _Parser(b, text, position).union()


def _subject(tag: str, text: str) -> tuple[str, str]:
    if tag in ("template", "type"):
        found = _TEMPLATE.match(text)
        return (found[1], _leading_type(text[found.end() :])) if found else ("", "")
    if tag == "method":
        found = _METHOD.match(text)
        return (found[2], found[1]) if found else ("", "")
    type = _leading_type(text)
    if tag in ("extends", "implements", "use", "mixin"):
        return type.partition("<")[0].rpartition("\\")[2], type
    if tag == "return":
        return "", type
    if type.startswith("$"):  # `@var $name Type`
        return type, _leading_type(text[len(type) :].lstrip(" \t")) if tag == "var" else ""
    variable = _VARIABLE.match(text, len(type))
    return variable[1] if variable else "", type


def _leading_type(text: str) -> str:
    depth = 0
    for found in _BREAK.finditer(text):
        mark = found[0]
        if mark in ("<", "(", "{", "["):
            depth += 1
        elif mark in (">", ")", "}", "]"):
            depth -= 1
        elif depth <= 0 and mark.strip() not in ("|", ":"):
            return text[: found.start()]
    return text


class _Parser:
    def __init__(self, b: Builder, text: str, position: int) -> None:
        self._b = b
        self._position = position
        self._tokens = _TOKEN.findall(text)[:_MAX_TOKENS][::-1]

    def union(self) -> Expr:
        options = [self._postfixed()]
        while self._take("|") or self._take("&"):
            options.append(self._postfixed())
        if self._take("is"):  # `$x is T ? A : B`
            self._skip_to("?")
            options = [self.union()]
            self._take(":")
            options.append(self.union())
        return ex.either(options)

    def _take(self, token: str) -> bool:
        return bool(self._tokens and self._tokens[-1] == token and self._tokens.pop())

    def _skip_to(self, *ends: str) -> str:
        depth = 0
        while self._tokens:
            token = self._tokens.pop()
            if depth <= 0 and token in ends:
                return str(token)
            depth += (token in "<({") - (token in ">)}")
        return ""

    def _postfixed(self) -> Expr:
        self._take("?")
        found = self._atom()
        while self._take("[]"):
            found = array_of(found)
        return found

    def _listed(self, closer: str) -> list[Expr]:
        items = []
        while self._tokens and not self._take(closer):
            items.append(self.union())
            if self._skip_to(",", closer) != ",":
                break
        return items

    def _atom(self) -> Expr:
        if self._take("("):
            return ex.either(self._listed(")"))
        if not self._tokens or self._tokens[-1] in ">)},":
            return None
        word = self._tokens.pop()
        if self._take("{"):
            return self._shape()
        if self._take("("):
            parameters = self._listed(")")
            return ex.function(self._postfixed() if self._take(":") else None, parameters)
        if self._take("<"):
            return self._generic(word, self._listed(">"))
        if "::" in word or not (word[0].isalpha() or word[0] in "\\_" or word == "$this"):
            return ex.NOTHING
        return plain_type(self._b, word, self._position)

    def _generic(self, word: str, arguments: list[Expr]) -> Expr:
        last = arguments[-1] if arguments else None
        if word.lower() in _ARRAYS:
            return array_of(last)
        if word == "class-string":
            return ex.class_of(last)
        found = plain_type(self._b, word, self._position)
        return ex.instance(found[1], tuple(arguments)) if found and len(found) == 3 else found

    def _shape(self) -> Expr:
        fields: list[tuple[str, Expr]] = []
        while self._tokens and not self._take("}"):
            name = str(len(fields))
            if self._tokens[-2:-1] == [":"] or self._tokens[-3:-1] == [":", "?"]:
                name = self._tokens[-1].strip("'\"")
                self._skip_to(":")
            fields.append((name, self.union()))
            if self._skip_to(",", "}") != ",":
                break
        return shape_of(fields)


def array_of(element: Expr) -> Expr:
    """An array of scalars is as memberless as they are."""
    return element if element == ex.NOTHING else ex.library("list", element)


def shape_of(fields: list[tuple[str, Expr]]) -> Expr:
    """An array with known keys, of which only those that may hold an object matter."""
    kept = [(f"[{name}]", value) for name, value in fields if value != ex.NOTHING]
    return ex.record(kept) if kept else ex.NOTHING
