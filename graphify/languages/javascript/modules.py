"""Imports and exports: ECMAScript's and CommonJS's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphify.languages.javascript import bundlers, definitions, expressions, prototypes
from graphify.languages.javascript.erasure import is_erased
from graphify.languages.javascript.state import (
    EXPORTS,
    FROM,
    FUNCTIONS,
    NAMING,
    REQUIRED,
    WHOLE,
    Owner,
    bare,
    property_name,
    required,
    state,
    string,
)
from graphify.languages.javascript.type_syntax import dotted
from graphify.languages.syntax import Builder, Captures, first, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

#: The module that a file is itself.
ITSELF = ex.module("")

_MODULE = Owner("", EXPORTS, ITSELF)
_MADE = ("call_expression", "new_expression")
_EXPORT = re.compile(r"(?:module\.)?exports(?:\.([\w$]+))?")
_TYPE_ONLY = re.compile(r"(?:import\s+|export\s+)?type(?:\s+(?!as\b|from\b)|\s*[{*])")


def mark(b: Builder) -> None:
    """Say that the file is a module, so that its names are not global."""
    if not state(b).is_module:
        state(b).is_module = True
        b.note("module", True)


def do_program(b: Builder, node: Node, captures: Captures) -> None:
    if any(child.type in ("import_statement", "export_statement") for child in node.children):
        b.note("esm", True)
    bundlers.read(b, node, state(b).source)


def do_import(b: Builder, node: Node, captures: Captures) -> None:
    mark(b)
    clause = first(node) or node
    source = node.child_by_field_name("source") or clause.child_by_field_name("source")
    specifier = string(b, source)
    if not specifier:
        return
    names: list[tuple[Node, str, Expr]] = []
    namespace = ""
    for part in operands(clause) if clause.type != "string" else ():
        if part.type == "identifier":
            whole = clause.type == "import_require_clause"
            target = (REQUIRED, specifier) if whole else (FROM, "default", specifier)
            names.append((part, b.text(part), target))
        elif part.type == "namespace_import":
            namespace = b.text(first(part) or part)
            b.alias(namespace, (REQUIRED, specifier))
        elif part.type == "named_imports":
            for item in operands(part):
                name, alias = _renaming(b, item)
                names.append((item, alias, (FROM, name, specifier)))
    contexts = [_context(b, node, item, alias) for item, alias, _ in names]
    if namespace or not names:
        contexts.append(_context(b, node, node, namespace))
    b.use("imports_from", ex.module(specifier), node, min(contexts))
    for (item, alias, imported), context in zip(names, contexts, strict=False):
        b.alias(alias, imported)
        b.use("imports", imported, item, context)


def do_import_alias(b: Builder, node: Node, captures: Captures) -> None:
    name, *_, target = operands(node)
    b.alias(b.text(name), lambda: dotted(b, b.text(target)))


def do_export(b: Builder, node: Node, captures: Captures) -> None:
    if b.level != "file":
        return  # All of a namespace's members are found through it.
    mark(b)
    keywords = [child.type for child in node.children if not child.is_named]
    parts = [part for part in operands(node) if part.type != "decorator"]
    if specifier := string(b, node.child_by_field_name("source")):
        _re_export(b, node, parts[0], specifier)
    elif not parts or "namespace" in keywords:
        return
    elif parts[0].type == "export_clause":
        for item in operands(parts[0]):
            name, alias = _renaming(b, item)
            b.alias(alias, b.free(name), owner=EXPORTS)
    elif node.child_by_field_name("declaration"):
        for name in _declared_names(b, parts[0]):
            b.alias("default" if "default" in keywords else name, b.free(name), owner=EXPORTS)
    else:
        _export_value(b, node, WHOLE if "=" in keywords else "default", parts[0])


def assign(b: Builder, node: Node, target: Node, value: Node) -> bool:
    """Declare what an assignment to `exports` exports, if it is one."""
    written = _EXPORT.fullmatch(b.text(target))
    if written is None:
        return False
    mark(b)
    b.skip(target)
    if written[1]:
        _export_member(b, node, written[1], value)
    elif written[0] != "exports":
        _export_value(b, node, WHOLE, value)
    return True


def bind_required(b: Builder, pattern: Node, value: Node) -> bool:
    """Declare the names of `const ... = require("...")` as the imports that they are."""
    call = value.child_by_field_name("object") if value.type == "member_expression" else value
    if call is None or required(b, call) is None:
        return False
    for target, part in expressions.unpack(b, pattern, value):
        b.alias(b.text(target), part)
        b.use("imports", part, target, "import")
    b.skip(value)
    return True


def worker_script(b: Builder, new: Node) -> str:
    """The specifier, if a node is the `new URL("./x.js", import.meta.url)` of a worker."""
    arguments = operands(new.child_by_field_name("arguments"))
    if len(arguments) != 2 or b.text(arguments[1]) != "import.meta.url":
        return ""
    script, around = string(b, arguments[0]) or "", (new.parent or new).parent or new
    is_script = "." not in script.rpartition("/")[2] or script.endswith(("js", "ts"))
    if not script or script.endswith("/") or not is_script or "orker" not in b.text(around)[:200]:
        return ""
    return script if script.startswith(".") else f"./{script}"


def _export_member(b: Builder, node: Node, name: str, value: Node) -> None:
    if b.text(value).endswith("void 0") or definitions.define_value(b, node, name, value, _MODULE):
        return  # Compilers start with `exports.a = exports.b = void 0`.
    if value.type in NAMING or required(b, value) or b.level != "file":
        b.alias(name, value, owner=EXPORTS)
    else:
        b.define(node, "variable", name, key=f"{EXPORTS}.{name}", value=value)


def _export_value(b: Builder, node: Node, name: str, value: Node) -> None:
    inner = bare(value)
    if name == WHOLE and inner.type == "object" and inner.id not in state(b).done:
        prototypes.adopt(b, inner, _MODULE)
        for part in operands(inner):
            spread = first(part) if part.type == "spread_element" else None
            if spread and (specifier := required(b, spread)):
                b.note("star", specifier)
            elif spread:
                b.alias("...", spread, owner=EXPORTS)
        return
    own = inner.child_by_field_name("name") if inner.type in (*FUNCTIONS, "class") else None
    defined = inner.id in state(b).done or definitions.define_value(
        b, node, b.text(own) if own else "default", value
    )
    if name == WHOLE and inner.type in _MADE and not required(b, inner):
        # A variable remembers the call that made its value, which frameworks ask for.
        key = f"{EXPORTS}.{name}"
        b.define(node, "variable", name, key=key, value=value, in_graph=False)
    elif defined or name == WHOLE or inner.type in NAMING:
        b.alias(name, value, owner=EXPORTS)
    else:
        b.define(node, "variable", name, key=f"{EXPORTS}.{name}", value=value)


def _re_export(b: Builder, node: Node, clause: Node, specifier: str) -> None:
    b.use("re_exports", ex.module(specifier), node, _context(b, node, node))
    if clause.type == "export_clause":
        for item in operands(clause):
            name, alias = _renaming(b, item)
            b.alias(alias, (FROM, name, specifier), owner=EXPORTS)
            b.use("re_exports", (FROM, name, specifier), item, _context(b, node, item))
    elif clause.type == "namespace_export":
        b.alias(property_name(b, first(clause)) or "default", ex.module(specifier), owner=EXPORTS)
    else:
        b.note("star", specifier)


def _declared_names(b: Builder, declaration: Node) -> list[str]:
    if declaration.type == "ambient_declaration":
        declaration = first(declaration) or declaration
    if declaration.type not in ("lexical_declaration", "variable_declaration"):
        name = declaration.child_by_field_name("name") or first(declaration)
        return [b.text(name).partition(".")[0]] if name else []
    patterns = filter(None, map(first, operands(declaration)))
    return [b.text(name) for p in patterns for name, _ in expressions.unpack(b, p, None)]


def _renaming(b: Builder, item: Node) -> tuple[str, str]:
    """The two names of `a as b`."""
    name = property_name(b, item.child_by_field_name("name"))
    return name, property_name(b, item.child_by_field_name("alias")) or name


def _context(b: Builder, statement: Node, item: Node, name: str = "") -> str:
    start = statement.start_byte
    head = state(b).source[start : start + 40].decode(errors="replace")
    is_marked = _TYPE_ONLY.match(head) or _TYPE_ONLY.match(b.text(item))
    return "type_import" if is_marked or is_erased(b, statement, name) else "import"
