"""Assignments, and the other ways in which a variable gets its type."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.php import narrowing, phpdoc
from graphify.languages.php.context import export, file_of
from graphify.languages.php.definitions import Definitions, declared_type
from graphify.languages.php.expressions import NAMES, class_value, each, key_of, keyed, property_of
from graphify.languages.php.tags import BOTH, GLOBAL
from graphify.languages.syntax import Builder, Captures, Lazy, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_FIELDS = ("member_access_expression", "scoped_property_access_expression")
_DECLARATIONS = ("property_declaration", "const_declaration", "property_promotion_parameter")


class Variables(Definitions):
    def unpack(self, b: Builder, target: Node, value: Lazy) -> Iterable[tuple[Node, Lazy]]:
        if target.type == "by_ref":
            target = first(target) or target
        if target.type != "list_literal":
            yield target, value
            return
        position, key = 0, None
        for item in target.children:
            following = item.next_sibling
            if item.type == ",":
                position, key = position + 1, None
            elif following is not None and following.type == "=>":
                key = key_of(b, item) or ""
            elif item.is_named and not item.is_extra:
                part = partial(_item, b, value, str(position) if key is None else key)
                yield from self.unpack(b, item, part)

    def do_comment(self, b: Builder, node: Node, captures: Captures) -> None:
        text = b.text(node)
        if "@" not in text or not text.startswith("/*") or not (doc := phpdoc.read(text)):
            return
        subject = node.next_named_sibling
        while subject is not None and subject.is_extra:
            subject = subject.next_named_sibling
        if subject is not None:
            known = file_of(b).docs.setdefault(subject.start_byte, {})
            for tag, entries in doc.items():
                known.setdefault(tag, {}).update(entries)
        if "var" in doc and (subject is None or subject.type not in _DECLARATIONS):
            # Such a comment holds to the end of its block, or until the next assignment.
            block = node.parent or node
            if block.type == "text_interpolation":
                block = block.parent or block
            for name, type in doc["var"].items():
                lazy = partial(phpdoc.type_of, b, type, node.start_byte)
                b.narrow(name, lazy, node.end_byte, block.end_byte)

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        left, value = first(node), node.child_by_field_name("right")
        if left is not None and left.type in _FIELDS:
            _write(b, left)
            if node.type != "augmented_assignment_expression":
                b.skip(left)  # It is not read.
        if node.type == "augmented_assignment_expression":
            operator = node.child_by_field_name("operator")
            if operator is None or operator.type != "??=":
                return
        if left is None:
            return
        if left.type == "subscript_expression":
            _assign_element(b, node, left, value)
            return
        file = file_of(b)
        if left.type == "variable_name" and value is not None:
            name = b.text(left)
            if value.type == "array_creation_expression" and not value.named_child_count:
                file.arrays.add((b.routine, name))
            elif value.type == "object_creation_expression" and (
                b.routine is None or (b.routine, name) in file.globals
            ):
                export_global(b, name, value)
        for target, part in self.unpack(b, left, value):
            if target.type == "variable_name":
                name = b.text(target)
                type = _documented(b, node, name, "" if target == left else name)
                b.bind(name, node, type=type and partial(_or_else, b, type, part), value=part)
            elif target.type in _FIELDS:
                b.store(target, value=part)

    def do_update(self, b: Builder, node: Node, captures: Captures) -> None:
        if (target := first(node)) and target.type in _FIELDS:
            _write(b, target)

    def do_foreach(self, b: Builder, node: Node, captures: Captures) -> None:
        collection, pattern, *_ = operands(node) * 2
        targets: list[tuple[Node, Lazy]] = []
        if pattern.type == "pair":
            key, *_, pattern = operands(pattern)
            targets.append((key, None))
        targets += self.unpack(b, pattern, partial(each, b, collection))
        for target, value in targets:
            if target.type == "variable_name":
                name = b.text(target)
                value = _documented(b, node, name, name) or value
                b.bind(name, target, value=value, kind="hidden")

    def do_catch(self, b: Builder, node: Node, captures: Captures) -> None:
        type = declared_type(b, node, node.child_by_field_name("type"), None, "type")
        if variable := node.child_by_field_name("name"):
            b.bind(b.text(variable), variable, value=partial(b.type, type), kind="hidden")

    def do_global(self, b: Builder, node: Node, captures: Captures) -> None:
        file, function = file_of(b), b.memory.get("function", node)
        documented = file.docs.get(function.start_byte, {}).get("global", {})
        for variable in operands(node) if b.routine else ():
            name = b.text(variable)
            file.globals.add((b.routine, name))
            type = _documented(b, node, name, name)
            if type is None and name in documented:
                type = partial(phpdoc.type_of, b, documented[name], node.start_byte)
            b.bind(name, variable, value=partial(_or_else, b, type, (GLOBAL, name)))

    def do_instanceof(self, b: Builder, node: Node, captures: Captures) -> None:
        subject, written = node.child_by_field_name("left"), node.child_by_field_name("right")
        if subject is None or written is None or written.type not in NAMES:
            return
        type = ex.instance(class_value(b, written))
        b.skip(written)
        b.use("references", type, written, "type")
        while subject.type in ("parenthesized_expression", "assignment_expression"):
            subject = first(subject) or written
        test, classes = narrowing.alternatives(b, node)
        if classes:
            type = ex.either([type, *(ex.instance(class_value(b, c)) for c in classes)])
        for start, end in narrowing.proven(b, test):
            b.narrow(b.text(subject), partial(_narrowed, b, subject, type), start, end)

    def do_yield(self, b: Builder, node: Node, captures: Captures) -> None:
        b.returns(partial(_yielded, b, first(node)))


def export_global(b: Builder, name: str, creation: Node) -> None:
    """Tell the project the class of a global variable."""
    class_ = first(creation)
    if class_ is not None and class_.type in NAMES:
        export(b, GLOBAL, name, ex.instance(class_value(b, class_)))


def _or_else(b: Builder, documented: Lazy, value: Lazy) -> Expr:
    """Nothing checks PHPDoc, so it often names a class that the file has not imported."""
    return ex.otherwise(b.type(documented), b.value(value))


def _narrowed(b: Builder, subject: Node, type: Expr) -> Expr:
    """Both the tested type and the earlier one hold."""
    return (BOTH, None, type, b.value(subject))


def _documented(b: Builder, statement: Node, name: str, other: str) -> Lazy:
    types = file_of(b).docs.get(statement.start_byte, {}).get("var", {})
    text = types.get(name) or types.get(other)
    return partial(phpdoc.type_of, b, text, statement.start_byte) if text else None


def _assign_element(b: Builder, node: Node, left: Node, value: Node | None) -> None:
    array, *index = operands(left)
    if array.type != "variable_name" or value is None:
        return
    name, key = b.text(array), key_of(b, index[0]) if index else None
    if name == "$GLOBALS" and key and value.type == "object_creation_expression":
        export_global(b, f"${key}", value)
    elif key is None and (b.routine, name) in file_of(b).arrays:
        b.bind(name, node, value=lambda: phpdoc.array_of(b.value(value)))


def _write(b: Builder, target: Node) -> None:
    name = target.child_by_field_name("name")
    if name is not None and (name.type == "name" or target.type != "member_access_expression"):
        b.use("references", partial(property_of, b, target), name, "write")


def _item(b: Builder, array: Lazy, key: str) -> Expr:
    return keyed(b.value(array), key)


def _yielded(b: Builder, operand: Node | None) -> Expr:
    if operand is not None and operand.type == "array_element_initializer":
        return ex.library("list", b.value(operands(operand)[-1]))
    return ex.library("list", each(b, operand))
