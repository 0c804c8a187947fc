"""Namespaces, classes and their members, functions and constants."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.php import modifiers, phpdoc
from graphify.languages.php.context import (
    Doc,
    Namespace,
    class_key,
    class_named,
    export,
    file_of,
    named,
)
from graphify.languages.php.expressions import NAMES, class_value, spelled
from graphify.languages.php.includes import note_constant
from graphify.languages.php.tags import CLASS, CONSTANT, FUNCTION, lookup_key
from graphify.languages.syntax import (
    Builder,
    Captures,
    Entity,
    Lazy,
    Syntax,
    first,
    line_of,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT_TAGS = {"function": FUNCTION, "const": CONSTANT}
_BASES = {"base_clause": "inherits", "class_interface_clause": "implements"}
_NO_DOC: Doc = {}
_END_OF_FILE = 1 << 40


class Definitions(Syntax):
    def do_namespace(self, b: Builder, node: Node, captures: Captures) -> None:
        written = node.child_by_field_name("name")
        name = b.text(written) if written else ""
        namespaces = file_of(b).namespaces
        namespaces.append(Namespace(node.start_byte, name))
        b.note("namespace", name.lower())
        if len(namespaces) > 2:
            # Only a further namespace can repeat a name of this file, and needs keys of its own.
            end = node.end_byte if node.child_by_field_name("body") else _END_OF_FILE
            b.define(node, "namespace", f"{name}\\", in_graph=False, end=end)

    def do_use(self, b: Builder, node: Node, captures: Captures) -> None:
        group = node.child_by_field_name("body")
        prefix = f"{b.text(first(node) or node)}\\" if group else ""
        tag = _import_tag(node, CLASS)
        for clause in operands(group or node):
            if clause.type != "namespace_use_clause" or not (name := first(clause)):
                continue
            own = _import_tag(clause, tag)
            tag = tag if group else own  # Without a group, the first clause holds the keyword.
            full = (prefix + b.text(name)).lstrip("\\")
            short, alias = full.rpartition("\\")[2], clause.child_by_field_name("alias")
            key = lookup_key(own, b.text(alias) if alias else short)
            file_of(b).namespaces[-1].imports[own, key] = full
            b.use("imports", (own, short, full), clause, "import")

    def do_class(self, b: Builder, node: Node, captures: Captures) -> None:
        body = node.child_by_field_name("body")
        entity = _define(b, node, node.type.removesuffix("_declaration"), CLASS)
        if entity is None:
            return
        doc = file_of(b).docs.get(node.start_byte, _NO_DOC)
        _describe_class(b, entity, node, body, doc)
        position = node.start_byte
        for name, text in doc.get("property", {}).items():
            b.field(name, type=partial(phpdoc.type_of, b, text, position))
        for name, text in doc.get("method", {}).items():
            b.alias(name, partial(_magic_method, b, text, position), owner=f"#magic.{entity.key}")
        if entity.kind == "enum":
            entity.bases.append(("implements", ex.library("BackedEnum")))
        for text in doc.get("mixin", {}).values():
            # Its members come last, as an interface's do.
            entity.bases.append(("implements", partial(phpdoc.type_of, b, text, position)))
        for name, text in doc.get("type", {}).items():
            file_of(b).type_names.add(name)
            b.type_parameter(name, partial(phpdoc.type_of, b, text, position))

    def do_anonymous_class(self, b: Builder, node: Node, captures: Captures) -> None:
        # It starts at its body, since the constructor's arguments belong to the code around it.
        _describe_class(b, b.define(node, "class", ""), node.parent or node, node, _NO_DOC)

    def do_traits(self, b: Builder, node: Node, captures: Captures) -> None:
        key = class_key(b)
        if not key or b.container is None:
            return
        doc = file_of(b).docs.get(node.start_byte, _NO_DOC).get("use", {})
        traits = [child for child in node.named_children if child.type in NAMES]
        for trait in traits:
            _add_base(b, b.container, "mixes_in", trait, doc)
        for rule in operands(operands(node)[-1]) if traits else ():
            if not rule.type.endswith("_clause"):
                continue
            method, *_, last = operands(rule) * 2
            parts = operands(method) or [method]
            owners = parts[:-1] or traits
            member = b.text(parts[-1])
            name = member if rule.type == "use_instead_of_clause" else b.text(last)
            for owner in owners if last.type in NAMES else ():
                b.alias(name, ex.callable_(ex.member(class_value(b, owner), member)), owner=key)

    def do_function(self, b: Builder, node: Node, captures: Captures) -> None:
        is_method = node.type == "method_declaration" and class_key(b)
        entity = _define(b, node, "function", "" if is_method else FUNCTION)
        if entity is not None:
            doc = file_of(b).docs.get(node.start_byte, _NO_DOC)
            returned = doc.get("return", {}).get("")
            written = node.child_by_field_name("return_type")
            entity.type = declared_type(b, node, written, returned, "return_type")
            if not returned and (written or "inheritdoc" in doc):
                entity.type = _overridden(b, written) or entity.type
            b.memory["function"] = node

    def do_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        routine = b.routine
        if routine is None:
            return
        function = (node.parent or node) if routine.kind == "lambda" else b.memory["function"]
        docs = file_of(b).docs
        if routine.kind == "lambda":
            written = function.child_by_field_name("return_type")
            routine.type = declared_type(b, node, written, None, "return_type")
        documented = docs.get(function.start_byte, _NO_DOC).get("param", {})
        for position, parameter in enumerate(operands(node)):
            variable = parameter.child_by_field_name("name")
            if variable is None:
                continue
            name = b.text(variable).lstrip("& ")
            own = docs.get(parameter.start_byte, _NO_DOC).get("var", {})
            text = documented.get(name) or own.get(name) or own.get("")
            written = parameter.child_by_field_name("type")
            type = declared_type(b, parameter, written, text, "parameter_type")
            if not text:
                type = ex.argument(_overridden(b, written), position) or type
            arity = "*" if parameter.type == "variadic_parameter" else ""
            if parameter.child_by_field_name("default_value"):
                arity = "?"
            b.parameter(name, parameter, type=type, arity=arity)
            if parameter.type == "property_promotion_parameter":
                modifiers.describe(b, b.field(name, parameter, type=type), parameter)

    def do_property(self, b: Builder, node: Node, captures: Captures) -> None:
        doc = file_of(b).docs.get(node.start_byte, _NO_DOC).get("var", {})
        written = node.child_by_field_name("type")
        for element in node.named_children:
            if element.type == "property_element" and (variable := first(element)):
                name = b.text(variable)
                type = declared_type(b, node, written, doc.get(name) or doc.get(""), "type")
                default = element.child_by_field_name("default_value")
                value = default and partial(_written_out, b, default)
                modifiers.describe(b, b.field(name, element, type=type, value=value), node)

    def do_constant(self, b: Builder, node: Node, captures: Captures) -> None:
        name = node.child_by_field_name("name") or first(node)
        if name is None:
            return
        text, key = b.text(name), class_key(b)
        if node.type == "enum_case":
            modifiers.describe(b, b.field(text, node, type=ex.instance(ex.declared(key))), node)
        elif key:
            constant = b.field(text, node, value=partial(spelled, b, operands(node)[-1]))
            modifiers.describe(b, constant, node.parent or node)
        else:
            define_constant(b, node, file_of(b).namespaces[-1].prefix + text, operands(node)[-1])


def _written_out(b: Builder, default: Node) -> Expr:
    """A property's default says nothing of its later type, so only its spelling is kept."""
    value = spelled(b, default)
    return ex.literal(value[1], ex.NOTHING) if value and value[0] == ex.LITERAL else ex.NOTHING


def define_constant(b: Builder, node: Node, full_name: str, value: Node) -> None:
    entity = b.define(node, "variable", full_name.rpartition("\\")[2])
    export(b, CONSTANT, full_name, ex.declared(entity.key))
    note_constant(b, full_name, value)


def declared_type(
    b: Builder, at: Node, written: Node | None, documented: str | None, context: str
) -> Lazy:
    """Record the classes in a declared type, and return it as PHPDoc refines it."""
    if written is not None:
        _refer_to_types(b, written, context)
    return partial(_refined, b, written, documented, at.start_byte) if documented else written


def _refined(b: Builder, written: Node | None, documented: str, position: int) -> Expr:
    refined, plain = phpdoc.type_of(b, documented, position), b.type(written)
    if plain is None or plain in (ex.NOTHING, refined):
        return refined
    return ex.otherwise(refined, plain)


def _refer_to_types(b: Builder, type: Node, context: str) -> None:
    if type.type != "named_type":
        for part in type.named_children:
            _refer_to_types(b, part, context)
    elif (found := b.type(type)) and found[0] == ex.INSTANCE and found[1] and found[1][0] == CLASS:
        b.use("references", found, type, context)


def _overridden(b: Builder, written: Node | None) -> Expr:
    """A call of the method that this one overrides, if its PHPDoc could say more than `written`."""
    method, class_ = b.routine, b.container
    if method is None or class_ is None or method.kind != "method" or not class_.bases:
        return None
    if written is not None and b.text(written).lstrip("?") not in ("array", "iterable", "callable"):
        return None
    return ex.call(ex.member(ex.super_(class_.key), method.name))


def _magic_method(b: Builder, result: str, position: int) -> Expr:
    return ex.function(phpdoc.type_of(b, result, position))


def _import_tag(node: Node, default: str) -> str:
    keyword = node.child_by_field_name("type")
    return _IMPORT_TAGS.get(keyword.type, default) if keyword else default


def _define(b: Builder, node: Node, kind: str, tag: str) -> Entity | None:
    written = node.child_by_field_name("name")
    if written is None:
        return None
    name, file = b.text(written), file_of(b)
    body = node.child_by_field_name("body")
    entity = b.define(node, kind, name, body=body, line=line_of(written))
    modifiers.describe(b, entity, node)
    if tag:
        export(b, tag, file.namespaces[-1].prefix + name, ex.declared(entity.key))
    for template, bound in file.docs.get(node.start_byte, _NO_DOC).get("template", {}).items():
        file.type_names.add(template)
        b.type_parameter(template, partial(phpdoc.type_of, b, bound, node.start_byte))
    return entity


def _describe_class(b: Builder, entity: Entity, node: Node, body: Node | None, doc: Doc) -> None:
    members = body.named_children if body else []
    applied = {**doc.get("extends", {}), **doc.get("implements", {})}
    for clause in node.named_children:
        for base in operands(clause) if clause.type in _BASES else ():
            _add_base(b, entity, _BASES[clause.type], base, applied)
            if clause.type == "base_clause":
                # The linker's `super` would look in the class's own traits first.
                has_traits = any(member.type == "use_declaration" for member in members)
                parent = ex.instance(class_named(b, b.text(base), base.start_byte))
                file_of(b).parents[entity.key] = parent if has_traits else ex.super_(entity.key)
    names = (m.child_by_field_name("name") for m in members if m.type == "method_declaration")
    methods = tuple([b.text(name) for name in names if name])
    b.note(f"methods.{entity.key}", methods)
    old_style = entity.name in methods and not file_of(b).namespaces[-1].prefix
    if old_style and "__construct" not in methods:
        b.alias("__construct", ex.declared(f"{entity.key}.{entity.name}"), owner=entity.key)


def _add_base(b: Builder, entity: Entity, relation: str, node: Node, doc: dict[str, str]) -> None:
    text = b.text(node)
    plain = ex.instance(named(b, CLASS, text, node.start_byte))
    generic = doc.get(text.rpartition("\\")[2])
    entity.bases.append(
        (relation, partial(_applied, b, plain, generic, node.start_byte) if generic else plain)
    )
    # An anonymous class has no node, and the function around it inherits nothing.
    b.use("references" if entity.name == "#" else relation, plain, node)


def _applied(b: Builder, plain: Expr, documented: str, position: int) -> Expr:
    found = phpdoc.type_of(b, documented, position)
    if plain and found and found[0] == ex.INSTANCE:
        return ex.instance(plain[1], found[2])
    return plain
