"""Handlers for functions, variables and types."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.cfamily import declarators, expressions
from graphify.languages.cfamily.declarators import Declarator, components, skip_name, spelling
from graphify.languages.cfamily.tags import (
    APART,
    EMPTY_LIST,
    FRIEND,
    MEMBER_APART,
    PROTOTYPE,
    SCOPE,
)
from graphify.languages.syntax import Builder, Captures, Lazy, Syntax, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {"class_specifier": "class", "enum_specifier": "enum"}
_CLASS_NAMES = ("type_identifier", "qualified_identifier", "template_type")
_AUTO = "placeholder_type_specifier"


class Definitions(Syntax):
    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        declarator = declarators.read(node.child_by_field_name("declarator"))
        if declarator.name is None or b.level not in ("file", "container"):
            return  # Inside a function, this is a macro with a block, such as `foreach (x) {}`.
        type, listed = node.child_by_field_name("type"), _listed(declarator.function)
        # The grammar of C needs a type, so `invocations` has put `void` before such a macro.
        only_names = all(b.text(each).isidentifier() and b.text(each) != "void" for each in listed)
        is_void = type is not None and b.text(type) == "void" and bool(listed) and only_names
        typeless = (type is None or is_void) and not _in_class(b)
        is_macro = declarator.name.type == "identifier" and b.text(declarator.name).isupper()
        if not declarator.is_function or (typeless and is_macro):
            _macro_function(b, node, declarator)
        else:
            _function(b, node, declarator)

    def do_declaration(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.parent is not None and node.parent.type == "friend_declaration":
            for written in node.children_by_field_name("declarator"):
                _skip_declarator(b, declarators.read(written))
            return
        type = node.child_by_field_name("type")
        found = [declarators.read(child) for child in node.children_by_field_name("declarator")]
        functions = [d for d in found if d.is_function and not _is_construction(b, node, d)]
        for declarator in found:
            if declarator in functions:
                _skip_declarator(b, declarator)
            elif declarator.name is not None:
                _variable(b, node, type, declarator)
        if functions and functions[0].name is not None:
            _function(b, node, functions[0])  # Last, since its scope takes in the whole node.

    def do_typedef(self, b: Builder, node: Node, captures: Captures) -> None:
        type = node.child_by_field_name("type")
        tag = type.child_by_field_name("name") if type and type.type.endswith("specifier") else None
        for written in node.children_by_field_name("declarator"):
            declarator = declarators.read(written)
            if declarator.name is None or type is None:
                continue
            _skip_declarator(b, declarator)
            name = b.text(declarator.name)
            nameless = tag is None and type.child_by_field_name("body") is not None
            if nameless and not declarator.shape and type.id not in b.memory["typedefs"]:
                b.memory["typedefs"][type.id] = name
            elif tag is not None and b.text(tag) == name:
                b.note("forward", key_here(b, name))
            else:
                b.bind(name, node, type=_type(b, type, declarator.shape), kind="type")

    def do_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            b.skip(name)
            type = node.child_by_field_name("type")
            if _template_parameters(node):
                b.define(node, "type", b.text(name), type=type)
                _declare_template_parameters(b, node)
            else:
                b.bind(b.text(name), node, type=type, kind="type")

    def do_record(self, b: Builder, node: Node, captures: Captures) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        parent = node.parent
        alone = parent is None or not (
            parent.child_by_field_name("declarator")
            or parent.type.endswith(("ptor", "r_declaration"))
        )
        if body is None:
            if name is not None and alone:
                skip_name(b, name)
                b.note("forward", key_here(b, spelling(b, name)))
            return
        kind = _KINDS.get(node.type, "struct")
        enumerators = _enumerators(b, body) if kind == "enum" else []
        *owners, own = _spellings(b, name) if name else [b.memory["typedefs"].get(node.id, "")]
        if enumerators and node.children[1].type not in ("class", "struct"):
            _expose(b, enumerators, own)
        if not own and alone:
            return  # The members of an anonymous union are its container's.
        _note_linkage(b, node, own)
        entity = b.define(node, kind, own, body=body, owner=".".join(owners))
        entity.flags += [APART] if owners else []
        _declare_template_parameters(b, node)
        b.memory["access"][entity.key] = "private" if kind == "class" else ""
        for enumerator in enumerators:
            b.field(b.text(enumerator), enumerator.parent)
        for clause in node.children:
            for base in operands(clause) if clause.type == "base_class_clause" else ():
                if base.type in _CLASS_NAMES:
                    skip_name(b, base)
                    b.base("inherits", base)

    def do_access(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.container is not None:
            b.memory["access"][b.container.key] = b.text(node).replace("public", "")

    def do_friend(self, b: Builder, node: Node, captures: Captures) -> None:
        if b.container is not None and (friend := first(node)):
            name = declarators.read(friend.child_by_field_name("declarator")).name or friend
            b.container.flags.append(FRIEND + spelling(b, components(name)[-1]))

    def do_lambda(self, b: Builder, node: Node, captures: Captures) -> None:
        declarator = node.child_by_field_name("declarator")
        b.anonymous(node, node.child_by_field_name("body"), _trailing_type(declarator), None)
        _parameters(b, declarator)
        for capture in operands(node.child_by_field_name("captures")):
            if name := capture.child_by_field_name("left"):
                b.skip(name)
                b.bind(b.text(name), capture, value=capture.child_by_field_name("right"))

    def do_range(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        declarator = declarators.read(node.child_by_field_name("declarator"))
        collection = node.child_by_field_name("right")
        if collection is not None:
            type = _type(b, node.child_by_field_name("type"), declarator.shape)
            _bind(b, declarator.name, collection, type, lambda: ex.element(b.value(collection)))

    def do_catch(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        for parameter in operands(node.child_by_field_name("parameters")):
            name = declarators.read(parameter.child_by_field_name("declarator")).name
            _bind(b, name, parameter, parameter.child_by_field_name("type"), None)


def key_here(b: Builder, name: str) -> str:
    return f"{b.container.key}.{name}" if b.container else name


def construct(b: Builder, type: Node, arguments: Node | None) -> None:
    """Record that an object of a type is made."""
    if type.type in _CLASS_NAMES:
        skip_name(b, type)
        b.use("instantiates", partial(_made, b, type, arguments), type)


def _made(b: Builder, type: Node, arguments: Node | None) -> Expr:
    return ex.call(b.type(type), expressions.arguments(b, arguments))


def _in_class(b: Builder) -> bool:
    return b.level == "container" and b.container is not None and b.container.kind != "namespace"


def _visibility(b: Builder) -> str:
    return str(b.memory["access"].get(b.container.key, "")) if b.container and _in_class(b) else ""


def _expose(b: Builder, enumerators: list[Node], enum: str) -> None:
    """Declare the members of an unscoped enum in the scope around it. In C, a struct is none."""
    owner = "" if _in_class(b) and not b.memory["cpp"] else None
    for enumerator in enumerators:
        name = b.text(enumerator)
        if enum and not b.routine:
            b.alias(name, ex.declared(key_here(b, f"{enum}.{name}")), owner=owner)
        else:
            b.bind(name, enumerator)


def _modifiers(b: Builder, node: Node, function: Node | None) -> list[str]:
    words = {b.text(c) for c in operands(function) if c.type == "virtual_specifier"}
    words |= {child.type for child in node.children}
    is_pure = "pure_virtual_clause" in words or node.child_by_field_name("default_value")
    found = {
        "abstract": is_pure,
        "override": "override" in words,
        "virtual": is_pure or words & {"virtual", "override", "final"},
        "static": _has_storage(b, node, "static"),
        EMPTY_LIST: not _listed(function),
    }
    return [flag for flag, present in found.items() if present]


def _spellings(b: Builder, name: Node) -> list[str]:
    skip_name(b, name)
    return [spelling(b, part) for part in components(name) if part is not None]


def _has_storage(b: Builder, node: Node, word: str) -> bool:
    return any(c.type == "storage_class_specifier" and b.text(c) == word for c in node.children)


def _note_linkage(b: Builder, node: Node, name: str) -> None:
    """Note a name that other translation units cannot link to."""
    if b.routine or _in_class(b):
        return
    if node.start_byte < b.memory["anonymous until"] or _has_storage(b, node, "static"):
        b.note("internal", key_here(b, name))


def _type(b: Builder, type: Node | None, shape: str) -> Lazy:
    if type is None or type.type == _AUTO:
        return None
    plain = not shape.strip("&" if b.memory["cpp"] else "*") and type.type != "primitive_type"
    return type if plain else partial(expressions.shaped, b, type, shape)


def _mention(b: Builder, type: Node | None, context: str) -> None:
    """Record a type in a signature, whatever its declarator makes of it."""
    if type is not None and type.type in _CLASS_NAMES:
        skip_name(b, type)
        b.use("references", lambda: ex.instance(expressions.named(b, type, True)), type, context)


def _trailing_type(function: Node | None) -> Node | None:
    return next((first(c) for c in operands(function) if c.type == "trailing_return_type"), None)


def _function(b: Builder, node: Node, declarator: Declarator) -> None:
    assert declarator.name is not None
    *owners, name = _spellings(b, declarator.name)
    body = node.child_by_field_name("body")
    type = node.child_by_field_name("type")
    class_name = b.container.name if b.container and _in_class(b) else ""
    kind = "constructor" if name == (owners[-1] if owners else class_name) else "function"
    # A pure virtual function has no other place to be.
    defined = node.type == "function_definition" or node.child_by_field_name("default_value")
    if class_name and not defined and type is None and name.isupper() and kind == "function":
        return  # A macro that declares members.
    is_friend = node.parent is not None and node.parent.type == "friend_declaration"
    key = key_here(b, ".".join([*owners, name])) if owners or b.routine else ""
    if not owners and not is_friend:
        _note_linkage(b, node, name)
    # Namespaces stay out of ids. Only the case of a qualifier tells that it is one.
    while owners and (owners[0] in b.memory["namespaces"] or (owners[1:] and owners[0].islower())):
        del owners[0]
    result = _trailing_type(declarator.function) or _type(b, type, declarator.shape[:-1])
    visibility = "" if is_friend else _visibility(b)
    entity = b.define(
        node, kind, name, body=body, type=result, owner=".".join(owners), key=key,
        in_graph=bool(defined),
    )  # fmt: skip
    entity.visibility = visibility
    entity.flags += [] if name.startswith("~") else _modifiers(b, node, declarator.function)
    entity.flags += [] if defined else [PROTOTYPE]
    _declare_template_parameters(b, node)
    _mention(b, type, "return_type")
    _parameters(b, declarator.function)
    if owners and defined:
        _attach(b, node, entity.key)
    if key and defined:
        entity.flags.append(APART)


def _attach(b: Builder, node: Node, key: str) -> None:
    owner, _, name = key.rpartition(".")
    b.use("method", (MEMBER_APART, name, key), node, source=(SCOPE, owner))


def _macro_function(b: Builder, node: Node, declarator: Declarator) -> None:
    """`TEST(Suite, Case) { ... }` defines a function, which is named after the arguments."""
    assert declarator.name is not None
    listed = declarator.function and declarator.function.child_by_field_name("parameters")
    words = [b.text(word) for word in (operands(listed) if listed else [declarator.name])]
    name = "_".join(word for word in words if word.isidentifier()) or b.text(declarator.name)
    # The case of a fixture is a method of a class that derives from the fixture.
    has_fixture = len(words) == 2 and b.text(declarator.name).endswith(("TEST_F", "TEST_P"))
    key = key_here(b, f"{words[0]}.{name}") if has_fixture else ""
    skip_uses(b, node.child_by_field_name("declarator") or declarator.name)
    if not key:
        b.note("internal", key_here(b, name))
    body = node.child_by_field_name("body")
    if has_fixture:
        b.define(node, "method", words[1], body=body, owner=words[0], key=key)
    else:
        b.define(node, "function", name, body=body)


def skip_uses(b: Builder, node: Node) -> None:
    b.skip(node)
    b.memory["handled"].add(node.id)
    for child in node.named_children:
        skip_uses(b, child)


def _listed(function: Node | None) -> list[Node]:
    listed = function.child_by_field_name("parameters") if function else None
    return [c for c in listed.children if c.is_named or c.type == "..."] if listed else []


def _skip_declarator(b: Builder, declarator: Declarator) -> None:
    if declarator.name is not None:
        skip_name(b, declarator.name)
    for parameter in _listed(declarator.function):
        _skip_declarator(b, declarators.read(parameter.child_by_field_name("declarator")))


def _parameters(b: Builder, function: Node | None) -> None:
    for node in _listed(function):
        if node.is_extra or b.text(node) == "void":
            continue
        declarator = declarators.read(node.child_by_field_name("declarator"))
        _skip_declarator(b, declarator)
        name = node if node.type == "identifier" else declarator.name  # K&R lists only names.
        type = _type(b, node.child_by_field_name("type"), declarator.shape)
        rest = node.type == "..." or node.type.startswith("variadic")
        arity = "*" if rest else "?" if node.type.startswith("optional") else ""
        _mention(b, node.child_by_field_name("type"), "parameter_type")
        b.parameter(b.text(name) if name else "", node, type=type, arity=arity)


def _template_parameters(node: Node) -> list[Node]:
    found: list[Node] = []
    while node.parent is not None and node.parent.type == "template_declaration":
        node = node.parent
        found = operands(node.child_by_field_name("parameters")) + found
    return found


def _declare_template_parameters(b: Builder, node: Node) -> None:
    for parameter in _template_parameters(node):
        name = declarators.read(parameter.child_by_field_name("declarator")).name
        if name := name or next((c for c in operands(parameter) if c.type in _CLASS_NAMES), None):
            b.skip(name)
            b.type_parameter(b.text(name))


def _enumerators(b: Builder, body: Node) -> list[Node]:
    names = [name for item in operands(body) if (name := item.child_by_field_name("name"))]
    for name in names:
        b.skip(name)
    return names


def _is_construction(b: Builder, node: Node, declarator: Declarator) -> bool:
    """Whether `T name(a, b);` makes an object. The grammar always takes it for a prototype."""
    if b.routine is None or not b.memory["cpp"] or _has_storage(b, node, "extern"):
        return False
    listed = _listed(declarator.function)
    named = any(declarators.read(p.child_by_field_name("declarator")).name for p in listed)
    type = node.child_by_field_name("type")
    return bool(listed) and (not named or (type is not None and type.type in _CLASS_NAMES))


def _variable(b: Builder, node: Node, type: Node | None, declarator: Declarator) -> None:
    name, shape, _, value = declarator
    assert name is not None
    if declarator.is_function and declarator.function is not None:
        shape, value = shape[:-1], declarator.function.child_by_field_name("parameters")
        if value is not None:
            skip_uses(b, value)
    else:
        _skip_declarator(b, declarator)
    value = value or node.child_by_field_name("value")
    declared_only = value is None and _has_storage(b, node, "extern")
    listed = value is None or value.type.endswith("_list")
    if b.memory["cpp"] and type and listed and not (shape or declared_only or _in_class(b)):
        construct(b, type, value)
    if name.type == "qualified_identifier":
        return  # The class has declared it.
    _note_linkage(b, node, b.text(name))
    # What a local function pointer is given says more than its type.
    stated = None if "(" in shape and b.routine else _type(b, type, shape)
    if stated is None and b.routine:
        b.memory["untyped"].add(b.text(name))
    if declared_only:
        b.bind(b.text(name), name, type=stated, kind="hidden")
    else:
        _bind(b, name, name if b.routine else node, stated, None if stated else value)


def _bind(b: Builder, name: Node | None, after: Node, type: Lazy, value: Lazy) -> None:
    if name is None:
        return
    if name.type != "structured_binding_declarator":
        b.skip(name)
        if entity := b.bind(b.text(name), after, type=type, value=value):
            entity.visibility = _visibility(b)
        return
    parts = operands(name)
    for position, part in enumerate(parts):
        b.skip(part)
        b.bind(b.text(part), after, value=partial(_unpacked, b, value, position, len(parts)))


def _unpacked(b: Builder, value: Lazy, position: int, count: int) -> Expr:
    whole = b.value(value)
    item = ex.indexed(whole, position)
    return (
        ex.otherwise(ex.member(whole, ("first", "second")[position]), item) if count == 2 else item
    )
