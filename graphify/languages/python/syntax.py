"""Python's definitions, bindings and imports."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.python import expressions, narrowing
from graphify.languages.python.expressions import ENTERED, FIXTURE, FROM, PROVIDED
from graphify.languages.python.names import (
    ABC,
    ANNOTATED,
    HAS_DEFAULT,
    IS_TABLE,
    METACLASS,
    NO_PARAMETER,
    STORED,
)
from graphify.languages.syntax import Builder, Captures, Entity, Lazy, Syntax, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import BY_KEYWORD, BY_POSITION
from graphify.model.graph import CONVERTS

if TYPE_CHECKING:
    from tree_sitter import Node

_CODING = re.compile(rb"(?:[ \t\f]*(?:#[^\n]*)?\r?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
#: What a view adds to its context, its template can use.
_CONTEXT_ENTRY = re.compile(r"""\w*(?:context|ctx)\w*\[["'](\w+)["']\]""")
_TYPE_ALIAS = re.compile(r"_*[A-Z]\w*[a-z]\w*")
_TYPE_EXPRESSION = re.compile(
    r"(?:\w+\.)*(?:[A-Z]\w*[a-z]\w*|list|dict|set|tuple|type|str)\s*[\[|]"
)
_FLAGS = {
    **{name: name for name in ("staticmethod", "classmethod", "overload", "override", "fixture")},
    "abstractmethod": "abstract",
}
_FIELD_CALL = re.compile(r"(?:\w+\.)?field\(")
_ACCESSORS = ("property", "setter", "getter", "deleter")
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_ENUMS = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"})
# Bases that add no member, and so could hide none.
_MARKERS = frozenset({"object", "ABC"})


class Python(Syntax):
    values = expressions.VALUES
    types = expressions.TYPES
    repairs = (
        # The default of a type parameter.
        (
            rb"\b(?:def|class|type) \w+\[(?:[^\[\]]|\[[^\[\]]*\])*\]",
            lambda found: re.sub(rb" ?=(?:[^,\[\]\n]|\[[^\[\]\n]*\])+", b"", found[0]),
        ),
        (rb"(?m)^([ \t]*)lazy (?=import |from )", rb"\1"),
    )
    blocks = frozenset({"block", "for_statement"})
    choices = frozenset({"if_statement", "match_statement"})
    exits = narrowing.EXITS
    hoists = True
    table_signs = (b"migrations.Migration", b"Column(")
    members_in_scope = False
    sees_earlier_parameters = False
    assignment_declares_fields = True
    assignment_narrows = True
    has_outline = True
    constructors = frozenset({"__init__"})

    def encoding(self, source: bytes) -> str | None:
        declared = _CODING.match(source)
        return declared[1].decode() if declared else None

    def unpack(self, b: Builder, target: Node, value: Lazy) -> Iterable[tuple[Node, Lazy]]:
        return expressions.unpack(b, target, value)

    def describe(self, b: Builder, entity: Entity, node: Node) -> None:
        if node.type != "decorated_definition":
            return
        for decorator in operands(node)[:-1]:
            b.decorate(entity, first(decorator))
            text = b.text(decorator)
            name = text.partition("(")[0].partition("#")[0].strip("@ ").rpartition(".")[2]
            if name in _FLAGS:
                entity.flags.append(_FLAGS[name])
            elif name.endswith(_ACCESSORS) and entity.kind == "method":
                entity.kind = "property"
                if name in ("setter", "deleter"):
                    entity.type = None
            if name == "fixture" and (renamed := re.search(r"\bname=['\"](\w+)", text)):
                b.alias(renamed[1], ex.declared(entity.key), owner="#fixtures")

    def expected(self, b: Builder, function: Node) -> Expr:
        keyword = function.parent
        if keyword is None or keyword.type != "keyword_argument" or keyword.parent is None:
            return super().expected(b, function)
        call, name = b.value(keyword.parent.parent), first(keyword)
        return ex.argument(call, b.text(name)) if name and call and call[0] == ex.CALL else None

    def do_bases(self, b: Builder, node: Node, captures: Captures) -> None:
        for base in operands(node):
            text = b.text(base)
            name = text.partition("[")[0].rpartition(".")[2]
            if b.container and name.endswith(("ABC", "ABCMeta")):
                b.container.flags.append(ABC)
            elif b.container and text.startswith("metaclass"):
                b.container.flags.append(METACLASS)
            elif b.container and text.replace(" ", "") == IS_TABLE:
                b.container.flags.append(IS_TABLE)
            if base.type != "keyword_argument" and name not in _MARKERS:
                b.base("inherits", base, partial(_base, b, base))
                if b.container and name in _ENUMS:
                    b.container.kind = "enum"

    def do_type_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        for parameter in operands(node):
            written = first(parameter) or parameter
            name, *bound = operands(written) if written.type == "constrained_type" else [written]
            b.type_parameter(b.text(name).lstrip("*"), bound[0] if bound else None)

    def do_type_alias(self, b: Builder, node: Node, captures: Captures) -> None:
        left, *_, right = operands(node)
        if (
            left.type == "type"
            and (name := first(left))
            and name.type != "parenthesized_expression"
        ):
            b.define(node, "type", b.text(name).partition("[")[0], type=right)
            if name.type == "generic_type":
                self.do_type_parameters(b, operands(name)[-1], captures)

    def do_parameters(self, b: Builder, node: Node, captures: Captures) -> None:
        function = b.routine
        if function is None:
            return
        receiver = _receiver(b, function)
        injected = "fixture" in function.flags or function.name.startswith("test")
        parameters = operands(node)
        has_slash = any(parameter.type == "positional_separator" for parameter in parameters)
        passed = BY_POSITION if has_slash else ""
        for parameter in parameters:
            kind, type = parameter.type, parameter.child_by_field_name("type")
            name = parameter if kind == "identifier" else first(parameter)
            if name is None:  # A bare `*` or `/`.
                passed = BY_KEYWORD if kind == "keyword_separator" else ""
                continue
            text = b.text(name).lstrip("*")
            if "splat" in kind or "splat" in name.type:
                if b.text(parameter).startswith("**"):
                    b.parameter(text, parameter, value=partial(_keywords, b, type), arity="**")
                else:
                    b.parameter(text, parameter, type=type, arity="*")
                    passed = BY_KEYWORD
            elif receiver:
                b.bind(text, parameter, value=receiver)
            elif "default" in kind:
                b.parameter(text, parameter, type=type, arity="?", passed=passed)
            elif injected:
                fixture = (FIXTURE, text, b.container.key if b.container else "", function.key)
                b.parameter(text, parameter, type=type, value=(PROVIDED, fixture), passed=passed)
                b.use("references", fixture, name, "fixture")
            else:
                b.parameter(text, parameter, type=type, passed=passed)
            receiver = None

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        b.call(node, node.children[0], partial(expressions.call_site, b, node))

    def do_decorator_call(self, b: Builder, node: Node, captures: Captures) -> None:
        b.call(node, node.children[0], partial(expressions.call_site, b, node), "decorator")

    def do_yield(self, b: Builder, node: Node, captures: Captures) -> None:
        delegates = node.child_count > 1 and node.children[1].type == "from"
        b.returns(partial(_yielded, b, first(node), delegates))

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        left, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        type = node.child_by_field_name("type")
        if left is None:
            return
        if left.type == "identifier":
            name = b.text(left)
            if b.level == "function" or not _declare_type(b, node, name, type, value):
                declared = b.bind(name, node, type=type, value=value)
                if declared and declared.kind == "field" and type is not None:
                    declared.flags += _field_flags(b, type, value)
            if name == "__all__" and b.level == "file":
                items = operands(value)
                b.note("all", tuple(b.text(i).strip("'\"") for i in items if i.type == "string"))
            return
        for target, part in expressions.unpack(b, left, value):
            if target.type == "identifier":
                b.bind(b.text(target), node, value=part)
            elif target.type == "attribute":
                b.store(target, type=type, value=part)
                if b.level == "file" and value is not None and value.type == "dictionary":
                    b.note(STORED, (b.text(target).rpartition(".")[2], b.value(value)))
            elif entry := _CONTEXT_ENTRY.fullmatch(b.text(target)):
                b.use(CONVERTS, partial(_entry, b, entry[1], part), target)

    def do_walrus(self, b: Builder, node: Node, captures: Captures) -> None:
        if name := node.child_by_field_name("name"):
            b.bind(b.text(name), node, value=node.child_by_field_name("value"), kind="hidden")

    def do_as(self, b: Builder, node: Node, captures: Captures) -> None:
        subject, *_, alias = operands(node)
        parent = node.parent.type if node.parent else ""
        value: Lazy = None
        if parent.startswith("except"):
            value = partial(narrowing.instances, b, subject)
        elif parent != "case_pattern":
            value = partial(_entered, b, subject)
        for target, part in expressions.unpack(b, alias, value):
            if target.type == "identifier":
                b.skip(target)
                b.bind(b.text(target), node, value=part, kind="hidden")

    def do_case(self, b: Builder, node: Node, captures: Captures) -> None:
        pattern = first(node)
        if pattern is not None and pattern.type == "keyword_pattern":
            pattern = operands(pattern)[-1]
        if pattern is None:
            return
        if pattern.type == "class_pattern" or (
            pattern.type == "dotted_name" and pattern.child_count > 1
        ):
            name = first(pattern) if pattern.type == "class_pattern" else pattern
            b.use("references", partial(expressions.dotted, b, b.text(name or pattern)), pattern)
        elif pattern.type in ("dotted_name", "splat_pattern"):
            b.bind(b.text(pattern).lstrip("*"), pattern, kind="hidden")

    def do_global(self, b: Builder, node: Node, captures: Captures) -> None:
        for name in operands(node):
            b.share(b.text(name))

    def do_condition(self, b: Builder, node: Node, captures: Captures) -> None:
        narrowing.narrow(b, node)

    def do_import(self, b: Builder, node: Node, captures: Captures) -> None:
        context = "type_import" if _only_for_types(b, node) else "import"
        origin = node.child_by_field_name("module_name")
        specifier = "".join(b.text(origin).split()) if origin else ""
        if origin is not None:
            b.use("imports_from", ex.module(specifier), node, context)
            if node.named_children[-1].type == "wildcard_import":
                b.note("star", specifier)
        elif node.type != "import_statement":
            return
        for item in node.children_by_field_name("name"):
            name = b.text(item.child_by_field_name("name") or item)
            alias = item.child_by_field_name("alias")
            if origin is not None:
                b.alias(b.text(alias) if alias else name, (FROM, name, specifier))
                b.use("imports", (FROM, name, specifier), item, context)
            else:
                top = name.partition(".")[0]
                b.alias(b.text(alias) if alias else top, ex.module(name if alias else top))
                b.use("imports", ex.module(name), item, context)


def _receiver(b: Builder, function: Entity) -> Expr:
    """What a function's first parameter stands for."""
    container = b.container
    if (
        container is None
        or function.kind in ("function", "lambda")
        or "staticmethod" in function.flags
    ):
        return None
    on_class = "classmethod" in function.flags or function.name in _IMPLICIT_CLASS_METHODS
    return ex.own_class(container.key) if on_class else ex.self_(container.key)


def _declare_type(b: Builder, node: Node, name: str, type: Node | None, value: Node | None) -> bool:
    """Declare a type variable or a type alias, if that is what an assignment is."""
    if value is None:
        return False
    if value.type == "call":
        callee, arguments = operands(value)[0], operands(operands(value)[-1])
        maker = b.text(callee).rpartition(".")[2]
        if maker == "TypeVar":
            bounds = [
                a.child_by_field_name("value") for a in arguments if b.text(a).startswith("bound")
            ]
            b.bind(name, node, type=bounds[0] if bounds else None, kind="typevar")
        elif maker == "NewType" and len(arguments) == 2:
            b.bind(name, node, type=arguments[1], kind="type")
        return maker == "TypeVar" or (maker == "NewType" and len(arguments) == 2)
    if type is not None:
        is_alias = b.text(type).endswith("TypeAlias")
    else:
        spelled = value.type in ("subscript", "binary_operator")
        is_alias = bool(
            spelled and _TYPE_ALIAS.fullmatch(name) and _TYPE_EXPRESSION.match(b.text(value))
        )
    if is_alias:
        b.bind(name, node, type=value, kind="type")
    return is_alias


def _field_flags(b: Builder, type: Node, value: Node | None) -> list[str]:
    """What the constructor of a dataclass needs to know of an annotated field."""
    if "ClassVar" in b.text(type):
        return []
    written = b.text(value) if value is not None else ""
    options = written if _FIELD_CALL.match(written) else ""
    flags = {
        ANNOTATED: True,
        HAS_DEFAULT: bool(written) and (not options or "default" in options),
        NO_PARAMETER: re.search(r"\binit\s*=\s*False", options) is not None,
        BY_KEYWORD: "kw_only" in options or "KW_ONLY" in b.text(type),
    }
    return [flag for flag, holds in flags.items() if holds]


def _base(b: Builder, node: Node) -> Expr:
    return ex.instance(b.value(node)) if node.type != "subscript" else b.type(node)


def _keywords(b: Builder, type: Node | None) -> Expr:
    return ex.library("dict", ex.library("str"), b.type(type))


def _yielded(b: Builder, value: Node | None, delegates: bool) -> Expr:
    return ex.library("Iterator", ex.element(b.value(value)) if delegates else b.value(value))


def _entry(b: Builder, key: str, value: Lazy) -> Expr:
    return ex.keyword(key, b.value(value))


def _entered(b: Builder, manager: Node) -> Expr:
    value = b.value(manager)
    return value and (ENTERED, value)


def _only_for_types(b: Builder, statement: Node) -> bool:
    if not statement.start_point[1]:
        return False
    block = statement.parent
    guard = block.parent if block is not None else None
    condition = guard.child_by_field_name("condition") if guard is not None else None
    return condition is not None and b.text(condition).endswith("TYPE_CHECKING")


SYNTAX = Python()
