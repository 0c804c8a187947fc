"""The values of Python's expressions, and the types that its annotations spell."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.syntax import (
    Builder,
    Converter,
    Lazy,
    called,
    constant,
    entity_value,
    first,
    inner_type,
    inner_value,
    item_of,
    name_value,
    operands,
    operator_of,
    remembered,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

# Python's own tags, which `rules` evaluates.
FROM = "from"  # (FROM, name, module specifier)
ENTERED = "entered"  # (ENTERED, context manager)
FIXTURE = "fixture"  # (FIXTURE, name, class key, the function that takes it)
PROVIDED = "provided"  # (PROVIDED, fixture)

_STR, _BOOL = ex.library("str"), ex.library("bool")
_STRINGS = ("string", "concatenated_string")
_SEQUENCES = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)
_TRANSPARENT = frozenset(
    {"Optional", "Final", "ClassVar", "Annotated", "Required", "NotRequired", "InitVar"}
)
_UNKNOWN = frozenset({"Any", "object", "TypeAlias", "Final", "ClassVar"})
_QUOTED_TOKEN = re.compile(r"[^\W\d][\w.]*|\.\.\.|[\[\],|]")
_PLAIN_CHAIN = re.compile(r"(?!None\.|True\.|False\.)[A-Za-z_]\w*+(?:\.(?!__class__)\w++)++")
_PLAIN_STRING = re.compile(r"""(["'])([^"'\n]*)\1""")
#: Of a longer literal only the first items are kept.
_MAX_ITEMS = 40
_POSITION = re.compile(r"-?[0-9]{1,3}")


def unpack(b: Builder, target: Node, value: Lazy) -> Iterable[tuple[Node, Lazy]]:
    if target.type in _SEQUENCES:
        for position, item in enumerate(operands(target)):
            if item.type in ("list_splat_pattern", "list_splat"):
                value = None  # Positions after it count from the end.
                item = first(item) or item
            yield from unpack(b, item, value and partial(item_of, b, value, position))
    elif target.type in ("parenthesized_expression", "as_pattern_target") and (
        inner := first(target)
    ):
        yield from unpack(b, inner, value)
    else:
        yield target, value


def _attribute(b: Builder, node: Node) -> Expr:
    if found := b.chain(node, _PLAIN_CHAIN):
        return found
    # Listing the children would take twice as long.
    owner, member = node.child_by_field_name("object"), node.child_by_field_name("attribute")
    receiver, name = b.value(owner), b.text(member or node)
    if name == "__class__":
        return ex.class_of(receiver)
    return b.narrowed(node) or (ex.MEMBER, receiver, name)


def _call(b: Builder, node: Node) -> Expr:
    call = call_site(b, node)
    if call is None or (callee := call[1]) is None:
        return None
    name, arguments = ex.last_name(callee), call[2]
    if callee[0] == ex.NAME:
        if name == "super":
            return ex.super_(b.container.key) if b.container else None
        if name == "type" and len(arguments) == 1:
            return ex.class_of(arguments[0])
    if name == "cast" and len(arguments) == 2:
        return b.type(first(node.child_by_field_name("arguments")))
    return call


@remembered
def call_site(b: Builder, node: Node) -> Expr:
    """A call as a reference. Its value may be something else, as that of `cast(...)` is."""
    written = node.child_by_field_name("arguments")
    arguments = [written] if written and written.type != "argument_list" else operands(written)
    return (ex.CALL, called(b, node.child_by_field_name("function")), _arguments(b, arguments), ())


def _arguments(b: Builder, nodes: list[Node]) -> tuple[Expr, ...]:
    value = b.value
    return tuple([passed(b, n) if (passed := _PASSED.get(n.type)) else value(n) for n in nodes])


def _keyword(b: Builder, node: Node) -> Expr:
    return ex.keyword(b.text(node.child(0) or node), b.value(node.child_by_field_name("value")))


_PASSED: dict[str, Converter] = {
    "keyword_argument": _keyword,
    "list_splat": lambda b, node: ex.spread(b.value(first(node))),
    "dictionary_splat": lambda b, node: ex.spread(b.value(first(node)), of_keywords=True),
}


def _string(b: Builder, node: Node) -> Expr:
    if node.end_byte - node.start_byte > ex.MAX_LITERAL:
        return _STR
    if plain := _PLAIN_STRING.fullmatch(b.text(node)):
        return (ex.LITERAL, plain[2], _STR)
    parts = node.children[1:-1]
    if len(parts) == 1 and parts[0].type == "string_content":
        return ex.literal(b.text(parts[0]), _STR)
    values = [
        b.value(first(part)) if part.type == "interpolation" else ex.literal(b.text(part), _STR)
        for part in parts
    ]
    return ex.joined(values, _STR) if values else ex.literal("", _STR)


def _subscript(b: Builder, node: Node) -> Expr:
    collection, index = (
        b.value(node.child_by_field_name("value")),
        node.child_by_field_name("subscript"),
    )
    if index is None or index.type == "slice":
        return collection
    text = b.text(index) if index.type in ("integer", "unary_operator") else ""
    return ex.indexed(collection, int(text) if _POSITION.fullmatch(text) else None)


def _collection(kind: str, b: Builder, node: Node) -> Expr:
    items = _arguments(b, operands(node)[:_MAX_ITEMS])
    return ex.literal(items, ex.library(kind, ex.without_value(items[0]) if items else None))


def _tuple(b: Builder, node: Node) -> Expr:
    items = _arguments(b, operands(node)[:_MAX_ITEMS])
    return ex.literal(items, ex.tuple_(map(ex.without_value, items[:6])))


def _dictionary(b: Builder, node: Node) -> Expr:
    pairs = [each for each in operands(node)[:_MAX_ITEMS] if each.type == "pair"]
    entries = [[b.value(p.child_by_field_name(f)) for f in ("key", "value")] for p in pairs]
    type = ex.library("dict", *map(ex.without_value, entries[0] if entries else ()))
    named = [(key[1], value) for key, value in entries if key and key[0] == ex.LITERAL]
    keywords = tuple([ex.keyword(key, value) for key, value in named if isinstance(key, str)])
    return ex.literal(keywords, type) if keywords else type


def _comprehension(kind: str, b: Builder, node: Node) -> Expr:
    return ex.library(kind, b.inside(node, first(node)))


def _conditional(b: Builder, node: Node) -> Expr:
    return ex.either(b.values(operands(node)[::2]))


def _binary(b: Builder, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    right = node.child_by_field_name("right")
    is_text = left is not None and left.type in _STRINGS
    if operator_of(node) == "+" and (is_text or (right is not None and right.type in _STRINGS)):
        return ex.joined((b.value(left), b.value(right)), _STR if is_text else None)
    return _STR if is_text else None


VALUES: dict[str, Converter] = {
    "identifier": name_value,
    "attribute": _attribute,
    "call": _call,
    "subscript": _subscript,
    "await": lambda b, node: ex.awaited(b.value(first(node))),
    "parenthesized_expression": inner_value,
    "conditional_expression": _conditional,
    "boolean_operator": lambda b, node: ex.either(b.values(node.named_children)),
    "binary_operator": _binary,
    "named_expression": lambda b, node: b.value(node.child_by_field_name("value")),
    "assignment": lambda b, node: b.value(node.child_by_field_name("right")),
    "lambda": entity_value,
    "none": constant(ex.NOTHING),
    "string": _string,
    "concatenated_string": constant(_STR),
    **dict.fromkeys(("integer", "float"), constant(ex.library("int"))),
    "true": constant(ex.literal(True, _BOOL)),
    "false": constant(ex.literal(False, _BOOL)),
    **dict.fromkeys(("not_operator", "comparison_operator"), constant(_BOOL)),
    **dict.fromkeys(("tuple", "expression_list"), _tuple),
    "list": partial(_collection, "list"),
    "set": partial(_collection, "set"),
    "dictionary": _dictionary,
    "dictionary_comprehension": constant(ex.library("dict")),
    "list_comprehension": partial(_comprehension, "list"),
    "set_comprehension": partial(_comprehension, "set"),
    "generator_expression": partial(_comprehension, "Iterator"),
}


def dotted(b: Builder, text: str) -> Expr:
    head, *rest = (part.strip() for part in text.split("."))
    found = b.type_name(head)
    for part in rest:
        found = ex.member(found, part)
    return found


def _applied(b: Builder, text: str, arguments: tuple[Expr, ...]) -> Expr:
    """The type written `text[arguments]`, with the special forms of `typing` worked out."""
    name = text.rpartition(".")[2]
    if name == "None":
        return ex.NOTHING
    if name == "Self":
        return ex.self_(b.container.key) if b.container else None
    if not arguments:
        return None if name in _UNKNOWN else ex.instance(dotted(b, text))
    if name in _TRANSPARENT:
        return arguments[0]
    if name == "Union":
        return ex.either(arguments)
    if name == "Literal":
        return ex.OUTSIDE
    if name in ("Type", "type"):
        return ex.class_of(arguments[0])
    if name == "Callable":
        parameters = arguments[0]
        return ex.function(
            arguments[-1], parameters[2] if parameters and parameters[0] == ex.INSTANCE else ()
        )
    if name in ("Tuple", "tuple"):
        repeated = len(arguments) == 2 and arguments[1] == _ELLIPSIS
        return ex.library("list", arguments[0]) if repeated else ex.tuple_(arguments)
    return ex.instance(dotted(b, text), arguments)


_ELLIPSIS = ex.library("ellipsis")


def _generic(b: Builder, node: Node) -> Expr:
    name, *rest = operands(node)
    if node.type == "generic_type":
        rest = operands(rest[0]) if rest else []
    text = b.text(name)
    if text.endswith("Annotated"):
        rest = rest[:1]
    return ex.OUTSIDE if text.endswith("Literal") else _applied(b, text, b.types(rest))


def _quoted(b: Builder, node: Node) -> Expr:
    """A forward reference. The grammar sees only a string, so its names are recorded here."""
    content = next((part for part in node.named_children if part.type == "string_content"), None)
    tokens = ["]", *reversed(_QUOTED_TOKEN.findall(b.text(content))[:60])] if content else ["]"]

    def listed() -> tuple[Expr, ...]:
        items = []
        while len(tokens) > 1 and tokens[-1] != "]":
            if tokens[-1] == ",":
                tokens.pop()
            else:
                items.append(union())
        del tokens[max(len(tokens) - 1, 1) :]
        return tuple(items)

    def union() -> Expr:
        word = tokens.pop() if len(tokens) > 1 else "None"
        if word == "[":
            found = ex.tuple_(listed())
        elif not word.partition(".")[0].isidentifier():
            found = _ELLIPSIS
        else:
            if word != "None":
                b.use("references", dotted(b, word), node, "type")
            has_arguments = tokens[-1] == "[" and tokens.pop()
            found = _applied(b, word, listed() if has_arguments else ())
        if tokens[-1] == "|":
            tokens.pop()
            return ex.either([found, union()])
        return found

    return union()


def _union(b: Builder, node: Node) -> Expr:
    return ex.either(b.types(node.named_children))


TYPES: dict[str, Converter] = {
    **dict.fromkeys(("type", "parenthesized_expression"), inner_type),
    **dict.fromkeys(
        ("identifier", "attribute", "member_type"), lambda b, n: _applied(b, b.text(n), ())
    ),
    **dict.fromkeys(("generic_type", "subscript"), _generic),
    **dict.fromkeys(("union_type", "binary_operator"), _union),
    "string": _quoted,
    "none": constant(ex.NOTHING),
    "ellipsis": constant(_ELLIPSIS),
    "list": lambda b, node: ex.tuple_(b.types(node.named_children)),
}
