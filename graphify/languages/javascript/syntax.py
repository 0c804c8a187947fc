"""The handlers that the queries name. Those for variables and calls are here."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from graphify.languages.javascript import (
    definitions,
    expressions,
    functions,
    jsdoc,
    modules,
    narrowing,
    prototypes,
    type_syntax,
)
from graphify.languages.javascript.repairs import REPAIRS, without_bare_ampersands
from graphify.languages.javascript.state import FUNCTIONS, State, bare, required, state, string
from graphify.languages.syntax import (
    Builder,
    Captures,
    Lazy,
    Parse,
    Syntax,
    called,
    element_of,
    first,
    operands,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.graph import CONVERTS

if TYPE_CHECKING:
    from tree_sitter import Node

QUERIES = {
    "javascript": ["queries.scm", "javascript.scm", "jsx.scm"],
    "typescript": ["queries.scm", "typescript.scm"],
    "tsx": ["queries.scm", "typescript.scm", "jsx.scm"],
}

# tree-sitter-typescript 0.23 knows neither `<in out T>` nor `export type *`.
_PARAMETER = rb"(?=[A-Z]\w*(?:[,>]| = | extends |\r?\n\s*>))"
_UNREADABLE = re.compile(rb"\b(?:in out|in|out) %b|(?<=export )type(?= \*)" % _PARAMETER)
#: A file that needs that has one of these, which are found ten times as fast.
_HINTS = (b"out " + _PARAMETER, b"in " + _PARAMETER, rb"export type \*")
# It also reads `a - b!.c` as `(a - b)!.c`.
_NON_NULL = re.compile(rb"!(?<=[\w)\]]!)(?=[.\[])")
_GIVES_VALUE = ("=", "||=", "??=")
_FUNCTION = (ex.INSTANCE, (ex.LIBRARY, "fn"))
_CLIENT_BASE = ".defaults.baseURL"


class JavaScript(Syntax):
    values = expressions.VALUES
    types = type_syntax.TYPES
    repairs = REPAIRS
    table_signs = (b"DataTypes.", b"queryInterface")
    identifiers = frozenset(
        {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
    )
    blocks = frozenset({"statement_block", "switch_case", "switch_default", "if_statement"})
    choices = frozenset({"if_statement"})
    exits = frozenset({"return_statement", "throw_statement"})
    hoists = True
    members_in_scope = False
    members_in_body = False
    assignment_declares_fields = True
    constructors = frozenset({"constructor"})

    do_function = staticmethod(functions.do_function)
    do_lambda = staticmethod(functions.do_lambda)
    do_method = staticmethod(functions.do_method)
    do_function_type = staticmethod(functions.do_function_type)
    do_return = staticmethod(functions.do_return)
    do_yield = staticmethod(functions.do_yield)
    do_class = staticmethod(definitions.do_class)
    do_field = staticmethod(definitions.do_field)
    do_object = staticmethod(definitions.do_object)
    do_pair = staticmethod(definitions.do_pair)
    do_interface = staticmethod(definitions.do_interface)
    do_type_alias = staticmethod(definitions.do_type_alias)
    do_type_literal = staticmethod(definitions.do_type_literal)
    do_type_variable = staticmethod(definitions.do_type_variable)
    do_index_signature = staticmethod(definitions.do_index_signature)
    do_enum = staticmethod(definitions.do_enum)
    do_namespace = staticmethod(definitions.do_namespace)
    do_program = staticmethod(modules.do_program)
    do_import = staticmethod(modules.do_import)
    do_import_alias = staticmethod(modules.do_import_alias)
    do_export = staticmethod(modules.do_export)
    do_condition = staticmethod(narrowing.do_condition)
    do_comment = staticmethod(jsdoc.do_comment)

    def prepare(self, source: bytes) -> bytes:
        source = _NON_NULL.sub(b" ", source)
        if b"out " not in source and b"<in " not in source and b"type *" not in source:
            return source
        hinted = any(re.search(hint, source) for hint in _HINTS)
        return _UNREADABLE.sub(_blank, source) if hinted else source

    def repair(self, source: bytes, parse: Parse) -> bytes:
        return without_bare_ampersands(super().repair(source, parse), parse)

    def begin(self, b: Builder, source: bytes) -> None:
        b.memory["state"] = State(source)

    def expected(self, b: Builder, function: Node) -> Expr:
        return expressions.expected(b, function)

    def do_typescript(self, b: Builder, node: Node, captures: Captures) -> None:
        state(b).is_typescript = True

    def do_block(self, b: Builder, node: Node, captures: Captures) -> None:
        if node.id not in state(b).done:
            b.block(node)

    def do_var(self, b: Builder, node: Node, captures: Captures) -> None:
        state(b).var_declarators.update(child.id for child in node.named_children)

    def do_declarator(self, b: Builder, node: Node, captures: Captures) -> None:
        pattern, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if pattern is None or (value and modules.bind_required(b, pattern, value)):
            return
        hoisted = b.level == "block" and node.id in state(b).var_declarators
        simple = pattern.type == "identifier"
        if simple and value and not hoisted and _define(b, node, b.text(pattern), value):
            return
        type = node.child_by_field_name("type")
        written = type or jsdoc.tagged(b, jsdoc.tags_before(b, node), "type")
        if simple:
            b.bind(b.text(pattern), node, type=written, value=value, hoisted=hoisted)
            return
        whole = partial(b.type, written) if written else value
        expressions.read_members(b, pattern, whole)
        for target, part in expressions.unpack(b, pattern, whole):
            b.bind(b.text(target), node, value=part, hoisted=hoisted)

    def do_loop(self, b: Builder, node: Node, captures: Captures) -> None:
        b.block(node)
        pattern, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if pattern is None or right is None:
            return
        keyword, operator = node.child_by_field_name("kind"), node.child_by_field_name("operator")
        value: Lazy = type_syntax.PRIMITIVES["string"]
        if operator is None or operator.type == "of":
            value = partial(element_of, b, right)
        for target, part in expressions.unpack(b, pattern, value):
            if keyword is not None:
                b.bind(b.text(target), right, value=part)
            else:
                b.assign(b.text(target), right, part)

    def do_catch(self, b: Builder, node: Node, captures: Captures) -> None:
        if pattern := node.child_by_field_name("parameter"):
            b.block(node)
            for target, _ in expressions.unpack(b, pattern, None):
                b.bind(b.text(target), target)

    def do_assignment(self, b: Builder, node: Node, captures: Captures) -> None:
        left, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator = node.child_by_field_name("operator")
        if left is None or value is None:
            return
        if operator and operator.type not in _GIVES_VALUE:
            _write(b, left)
            return
        if b.text(left).endswith(_CLIENT_BASE):
            # The rules of frameworks see it as a call that passes the value.
            b.use(CONVERTS, lambda: ex.call(b.value(left), (b.value(value),)), left)
        if left.type == "member_expression" and (
            modules.assign(b, node, left, value) or prototypes.assign(b, node, left, value)
        ):
            b.skip(left)
            return
        for target, part in expressions.unpack(b, left, value):
            if target.type in self.identifiers:
                b.assign(b.text(target), node, part)
                continue
            if _write(b, target) and not operator:
                b.skip(target)  # It is not read.
            if (first(target) or target).type == "this" and _declares_field(b, target):
                type = jsdoc.tagged(b, jsdoc.tags_before(b, node), "type")
                b.store(target, type=type, value=part)

    def do_update(self, b: Builder, node: Node, captures: Captures) -> None:
        _write(b, first(node) or node)

    def do_call(self, b: Builder, node: Node, captures: Captures) -> None:
        callee = expressions.callee_of(node)
        if callee is None or node.id in state(b).done:
            return
        b.skip(callee)
        kind = callee.type
        if kind == "import":
            if specifier := string(b, first(node.child_by_field_name("arguments"))):
                b.use("dynamic_import", ex.module(specifier), node, "import")
        elif specifier := required(b, node):
            modules.mark(b)
            b.use("imports_from", ex.module(specifier), node, "import")
        elif kind != "parenthesized_expression" or bare(callee).type not in FUNCTIONS:
            _call(b, node, callee, "call")
            if callee.end_byte - callee.start_byte < 24 and b.text(callee) in prototypes.HELPERS:
                arguments = operands(node.child_by_field_name("arguments"))
                prototypes.helper(b, b.text(callee), arguments)

    def do_new(self, b: Builder, node: Node, captures: Captures) -> None:
        if class_ := node.child_by_field_name("constructor"):
            b.skip(class_)
            b.use("instantiates", partial(_new, b, node), class_)
            if script := modules.worker_script(b, node):
                b.use("dynamic_import", ex.module(script), node, "import")

    def do_element(self, b: Builder, node: Node, captures: Captures) -> None:
        """A JSX element calls its component. A lower-case name is the platform's."""
        name = node.child_by_field_name("name")
        if name and (name.type == "member_expression" or b.text(name)[:1].isupper()):
            b.skip(name)
            _call(b, node, name, "jsx")

    def do_decorator(self, b: Builder, node: Node, captures: Captures) -> None:
        # TypeScript's grammar puts it before a method or an `export`, not inside the definition.
        decorated = node.next_named_sibling
        while decorated is not None and decorated.type in ("decorator", "comment"):
            decorated = decorated.next_named_sibling
        beside = decorated and decorated.type.endswith(("method_definition", "class_declaration"))
        source = None
        if decorated and beside:
            source = partial(b.entity, decorated)
            state(b).decorators.setdefault(decorated.id, []).append(node)
        written = first(node)
        if written is None:
            return
        if written.type == "call_expression" and (callee := expressions.callee_of(written)):
            state(b).done.add(written.id)
            b.skip(callee)
            _call(b, written, callee, "decorator", source)
        else:
            b.skip(written)
            b.use("references", written, written, "decorator", source=source)

    def do_qualified_type(self, b: Builder, node: Node, captures: Captures) -> None:
        for part in node.named_children:
            b.skip(part)


def _blank(found: re.Match[bytes]) -> bytes:
    before = found.string[max(found.start() - 2, 0) : found.start()]
    # `key in Table,` is an operator.
    is_operator = found[0] == b"in " and not before.endswith((b"<", b", ", b"  ", b"\t"))
    return found[0] if is_operator else b" " * len(found[0])


def _define(b: Builder, declarator: Node, name: str, value: Node) -> bool:
    """Declare a variable as the definition that it holds, if it holds one."""
    while bare(value).type == "assignment_expression":  # `var app = module.exports = {}`
        value = operands(bare(value))[-1]
    if definitions.define_value(b, declarator, name, value):
        return True
    if b.level != "file":
        return False
    plain = value.type == "object" or state(b).source.startswith(
        b"Object.create(", value.start_byte
    )
    if plain and prototypes.is_given_methods(b, name):
        definitions.define_object(b, declarator, value, name)
        return True
    arguments = value.child_by_field_name("arguments") if value.type == "call_expression" else None
    if any(argument.type in FUNCTIONS for argument in operands(arguments)):
        # In `const Button = memo(() => ...)`, what the function does is the variable's doing.
        type = declarator.child_by_field_name("type")
        b.define(declarator, "variable", name, type=type, value=value)
        return True
    return False


def _call(b: Builder, node: Node, callee: Node, context: str, source: Lazy = None) -> None:
    passed = expressions.attributes if context == "jsx" else expressions.arguments
    # A chain of calls spans lines, and each call belongs to the line of its own name.
    place = callee.child_by_field_name("property") or callee
    b.use(
        "calls",
        lambda: ex.call(_selected(called(b, callee)), passed(b, node)),
        place,
        context,
        source=source,
        whole=node,
    )


def _selected(callee: Expr) -> Expr:
    """What `useStore((state) => state.clear)` gives is named as plainly as a member is."""
    selector = callee[2][0] if callee and callee[0] == ex.CALL and callee[2] else None
    picked = selector[2][0] if selector and selector[:2] == _FUNCTION else None
    return ex.callable_(callee) if picked and picked[0] == ex.MEMBER else callee


def _new(b: Builder, node: Node) -> Expr:
    return ex.call(expressions.constructed(b, node), expressions.arguments(b, node))


def _write(b: Builder, target: Node) -> bool:
    """Record an assignment, if it is to a member."""
    name = target.child_by_field_name("property")
    if name is None or b.text(name) in ("prototype", "constructor"):
        return False
    owner = target.child_by_field_name("object")
    b.use("references", lambda: expressions.member(b.value(owner), b.text(name)), name, "write")
    return True


def _declares_field(b: Builder, target: Node) -> bool:
    """Whether `this.x = ...` says something of a field. In a TypeScript class it makes none."""
    file, container = state(b), b.container
    if container is None:
        return True
    must_be_declared = file.is_typescript and container.kind == "class"
    name = b.text(target).rpartition(".")[2]
    return not file.fields.get(f"{container.key}.{name}", must_be_declared)


SYNTAX = JavaScript()
