"""Places where a value may become an interface: declarations, assignments and results.

Go never says that a type implements an interface, so only these places and calls can be checked.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.go import expressions
from graphify.languages.go.literals import NAMED, written_type
from graphify.languages.go.tags import CONVERTED
from graphify.languages.syntax import Builder, Lazy, field, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.graph import CONVERTS

if TYPE_CHECKING:
    from tree_sitter import Node

#: Values that may be of a type with methods.
_OBJECTS = frozenset(
    {"identifier", "selector_expression", "call_expression", "composite_literal"}
    | {"unary_expression", "index_expression"}
)
_PLAIN = frozenset({"string", "int", "bool", "byte", "any", "int64", "uint64", "float64"})


def to_types(b: Builder, types: list[Node | None], values: list[Node]) -> None:
    """Record that values are given to variables or results of these types."""
    for type, (node, value) in zip(types, _paired(b, len(types), values), strict=False):
        if type is not None and type.type in NAMED and node.type in _OBJECTS:
            name = b.text(type)
            is_made_here = node.type in ("composite_literal", "unary_expression")
            if name not in _PLAIN and (name != "error" or is_made_here):
                _record(b, partial(b.type, type), value, node)


def to_variables(b: Builder, targets: list[Node], values: list[Node]) -> None:
    for target, (node, value) in zip(targets, _paired(b, len(targets), values), strict=False):
        if node.type in _OBJECTS and b.text(target) not in ("_", "err"):
            _record(b, target, value, node)


def to_elements(b: Builder, body: Node) -> None:
    collection = written_type(body)
    type = field(collection, "element") or field(collection, "value")
    for element in operands(body) if type is not None and type.type in NAMED else ():
        held = operands(element)[-1] if element.type == "keyed_element" else element
        if value := first(held):
            to_types(b, [type], [value])


def _paired(b: Builder, count: int, values: list[Node]) -> list[tuple[Node, Lazy]]:
    if len(values) == 1 < count:
        return [(values[0], partial(expressions.nth, b, values[0], n)) for n in range(count)]
    return [(value, value) for value in values]


def _record(b: Builder, wanted: Lazy, value: Lazy, node: Node) -> None:
    def conversion() -> Expr:
        type = ex.without_value(b.value(wanted))
        return (CONVERTED, ex.last_name(type), type, ex.without_value(b.value(value)))

    b.use(CONVERTS, conversion, node)
