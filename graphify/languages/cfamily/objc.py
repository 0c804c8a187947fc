"""Objective-C's classes, methods and messages.

As in C++, a class is where its interface is and a method where its body is. A method's name is its
selector, and `+` and `-` methods of one selector share a node.
"""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.cfamily import declarators, tags
from graphify.languages.cfamily.definitions import Definitions, skip_uses
from graphify.languages.cfamily.draft import spaces
from graphify.languages.shared.trees import child, children, last, spelled
from graphify.languages.syntax import (
    Builder,
    Captures,
    Converter,
    entity_value,
    field,
    first,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: What only Objective-C has on a line. Doxygen has `@class` and `@interface` too.
MARKS = re.compile(rb"^[ \t]*@(?:end\b|(?:class|protocol|import) [\w, .]+;)", re.MULTILINE)
_CONDITION = re.compile(rb"^[ \t]*#[ \t]*(?:if|el|endif)(?:.*\\\r?\n)*.*", re.MULTILINE)
_ARGUMENTS = rb"(?:\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\))"
_ENUM = re.compile(
    rb"\b(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS)\([\w ]+,\s*(\w+)\)(\s*\{[^{}]*\});"
)
_ANNOTATION = re.compile(
    rb"(?<!define )\b(?:(?:NS|API|UI|CF|OBJC)_(?!ENUM|OPTIONS|CLOSED_|ERROR_)[A-Z_]+"
    rb"|[A-Z_]*(?:AVAILABLE|DEPRECATED)[A-Z_]*)\b%s?|\b(?:__kindof|__block)\b"
    rb"|(?<=\()(?:nullable|nonnull)\b" % _ARGUMENTS
)
_MAKERS = ("alloc", "allocWithZone:", "new")
_OWN = ("class", "self", "retain", "autorelease", "copy", *_MAKERS)


def without_annotations(source: bytes) -> bytes:
    """Rewrite the frameworks' macros, which the grammar does not know. Lines stay in place."""
    cleaned = bytearray(_ENUM.sub(rb"enum \2 \1;", source))
    for match in list(_ANNOTATION.finditer(cleaned)):
        line = cleaned[cleaned.rfind(b"\n", 0, match.start()) + 1 : match.start()]
        is_value = line.rstrip().endswith((b",", b"=", b"|", b"return")) and match[0].isupper()
        if not is_value and not line.lstrip().startswith(b"#"):
            cleaned[match.start() : match.end()] = spaces(match[0])
    return bytes(cleaned)


def without_conditions(source: bytes) -> bytes:
    """Blank the `#if` lines, which the grammar does not take among a class's members."""
    return _CONDITION.sub(lambda found: b"\n" * found[0].count(b"\n"), source)


class ObjectiveC(Definitions):
    def do_objc(self, b: Builder, node: Node, captures: Captures) -> None:
        b.memory["objc"] = True
        b.note("objc", True)

    def do_module(self, b: Builder, node: Node, captures: Captures) -> None:
        skip_uses(b, node)
        name = spelled(b, first(node))  # A module is known by its umbrella header.
        b.use("imports", ex.module(f"<{name}/{name}.h>"), node, "import")

    def do_forward(self, b: Builder, node: Node, captures: Captures) -> None:
        skip_uses(b, node)
        for name in children(node, "identifier"):
            b.note("forward", b.text(name))

    def do_class(self, b: Builder, node: Node, captures: Captures) -> None:
        name, parent = child(node, "identifier"), field(node, "superclass")
        lists = children(node, "protocol_reference_list", "parameterized_arguments")
        for part in (*children(node, "identifier"), *lists):
            skip_uses(b, part)
        b.memory["class"] = text = spelled(b, name)
        if name is None or node.type == "class_implementation":
            return
        is_protocol = node.type == "protocol_declaration"
        source = (tags.SCOPE, text) if child(node, "(") else None
        if source is None:
            body = next((part for part in operands(node) if line_of(part) > line_of(name)), None)
            b.define(node, "interface" if is_protocol else "class", text, body=body)
        if parent is not None:
            b.base("inherits", parent, ex.instance(b.free(b.text(parent))))
        # A list before the parent's name holds type parameters.
        for listed in [p for p in lists if p.start_byte > (parent or name).start_byte][-1:]:
            for protocol in operands(listed):
                type = ex.instance(b.free(b.text(protocol)))
                if source is None:
                    b.base("inherits" if is_protocol else "implements", protocol, type)
                else:
                    b.use("implements", type, protocol, source=source)

    def do_method(self, b: Builder, node: Node, captures: Captures) -> None:
        names, parameters = children(node, "identifier"), children(node, "method_parameter")
        for name in (*names, *(n for p in parameters for n in children(p, "identifier"))):
            b.skip(name)
        body, owner = child(node, "compound_statement"), b.memory.get("class")
        in_protocol = b.container is not None and b.container.kind == "interface"
        if not names or not owner or (body is None and b.container is None):
            return  # A category's methods are found by their definitions.
        selector = "".join(f"{_label(b, p)}:" for p in parameters) or b.text(names[0])
        own = ex.instance((tags.SCOPE, owner))
        written = first(child(node, "method_type"))
        entity = b.define(
            node, "function", selector, body=body, owner=owner if body else "",
            type=own if "instancetype" in spelled(b, written) else written,
            in_graph=bool(body or in_protocol),
        )  # fmt: skip
        entity.flags += [tags.SELECTOR, *([tags.APART] if body else [])]
        if body:
            b.use(
                "method",
                (tags.MEMBER_APART, selector, entity.key),
                node,
                source=(tags.SCOPE, owner),
            )
            b.bind("self", names[0], type=own)
            b.bind("super", names[0], value=(tags.ABOVE, "super", own))
        elif not in_protocol:
            entity.flags.append(tags.PROTOTYPE)
        for part in parameters:
            type = first(child(part, "method_type"))
            b.parameter(spelled(b, child(part, "identifier")), part, type=type)

    def do_property(self, b: Builder, node: Node, captures: Captures) -> None:
        """A property is a method whose body the compiler may write."""
        holder = node.parent
        if holder is None or field(holder, "category"):
            return
        for name, type in _members(b, node):
            _member(b, node, "field", f"_{b.text(name)}", type)
            _member(b, node, "method", b.text(name), type)

    def do_instance_variable(self, b: Builder, node: Node, captures: Captures) -> None:
        for name, type in _members(b, node):
            _member(b, node, "field", b.text(name), type)

    def do_block(self, b: Builder, node: Node, captures: Captures) -> None:
        b.anonymous(node, child(node, "compound_statement"), None, None)
        for parameter in children(_parameter_list(node), "parameter_declaration"):
            _bind(b, parameter, field(parameter, "type"), field(parameter, "declarator"))

    def do_block_type(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := declarators.read(node).name:
            b.skip(name)

    def do_enumeration(self, b: Builder, node: Node, captures: Captures) -> None:
        if (type := field(node, "type")) is not None and (name := type.next_named_sibling):
            _bind(b, name, type, name)

    def do_message(self, b: Builder, node: Node, captures: Captures) -> None:
        names, receiver = node.children_by_field_name("method"), field(node, "receiver")
        for name in names:
            b.skip(name)
        if not names or receiver is None:
            return
        if _selector(b, node) in _MAKERS and b.text(receiver)[:1].isupper():
            b.skip(receiver)
            b.use("instantiates", ex.instance(b.free(b.text(receiver))), receiver)
        else:
            b.use("calls", partial(_sent, b, node), names[0], "call")


def _parameter_list(block: Node) -> Node | None:
    """With a result type, the grammar makes a block's parameters part of that."""
    function = declarators.read(last(child(block, "type_name"))).function
    return child(function or block, "parameter_list")


def _label(b: Builder, parameter: Node) -> str:
    before = parameter.prev_named_sibling
    return b.text(before) if before is not None and before.type == "identifier" else "_"


def _members(b: Builder, node: Node) -> list[tuple[Node, Node | None]]:
    declaration = child(node, "struct_declaration")
    type = next((part for part in operands(declaration) if part.type in _TYPE_NAMES), None)
    names = [declarators.read(first(d)).name for d in children(declaration, "struct_declarator")]
    for name in filter(None, names):
        b.skip(name)
    return [(name, type) for name in names if name]


def _member(b: Builder, node: Node, kind: str, name: str, type: Node | None) -> None:
    """Declare a member of the current class, in its interface or apart from it."""
    key = f"{b.memory.get('class')}.{name}"
    entity = b.define(node, kind, name, type=type, key=key, in_graph=False)
    entity.flags += [tags.SELECTOR, tags.PROTOTYPE] if kind == "method" else []
    entity.flags += [tags.APART] if b.container is None else []
    b.close()


def _bind(b: Builder, after: Node, type: Node | None, declarator: Node | None) -> None:
    if name := declarators.read(declarator).name:
        b.skip(name)
        b.bind(b.text(name), after, type=type)


def _selector(b: Builder, message: Node) -> str:
    names = message.children_by_field_name("method")
    return "".join(b.text(name) + ":" * bool(child(message, ":")) for name in names)


def _receiver(b: Builder, message: Node) -> Expr:
    return ex.refined(b.value(field(message, "receiver")), tags.RECEIVER)


def _sent(b: Builder, message: Node) -> Expr:
    return ex.call(ex.member(_receiver(b, message), _selector(b, message)))


def _result(b: Builder, message: Node) -> Expr:
    """By convention, `alloc` and the `init` family give an instance of their receiver."""
    selector = _selector(b, message)
    same = selector in _OWN or re.match(r"init(?![a-z])", selector)
    return _receiver(b, message) if same else _sent(b, message)


def _conforming(b: Builder, node: Node) -> Expr:
    """`id<Protocol>`."""
    names = operands(child(node, "protocol_reference_list"))
    return ex.either(ex.instance(b.free(b.text(name))) for name in names) if names else None


def _named_type(b: Builder, node: Node) -> Expr:
    return b.type(child(node, *_TYPE_NAMES))


def _generic(b: Builder, node: Node) -> Expr:
    raw = b.type(first(node))
    return raw and ex.instance(raw[1], b.types(children(node, "type_name")))


_TYPE_NAMES = ("type_identifier", "generic_specifier", "typedefed_specifier", "primitive_type")

VALUES: dict[str, Converter] = {"message_expression": _result, "block_literal": entity_value}
TYPES: dict[str, Converter] = {
    "type_name": _named_type,
    "generic_specifier": _generic,
    "typedefed_specifier": _conforming,
}
