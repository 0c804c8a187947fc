"""Macro invocations, whose arguments the grammar leaves as bare tokens.

One that holds a list of expressions or of items is rewritten before parsing, so that they are read
like any code. In the rest, chains such as `a::b(c).d()` are picked out of the tokens.
"""

from __future__ import annotations

import re
from functools import cache, partial
from typing import TYPE_CHECKING

from tree_sitter_language_pack import get_parser

from graphify.languages.rust import imports
from graphify.languages.rust.expressions import BANG, field, path, receiver, start_of_path, tried
from graphify.languages.rust.names import CALL_MACROS
from graphify.languages.rust.tags import MACRO, PATH
from graphify.languages.syntax import Builder, operands
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_CALL_MACRO = re.compile(rf"\b({'|'.join(sorted(CALL_MACROS))})!(?=\()".encode())
_BANG = re.compile(rb"!(?<=\w!) ?[(\[{]")
#: Names that the tokens themselves bind: in a closure, a `let`, a loop, an arm or a signature.
_BINDERS = re.compile(
    r"\|([\w\s,&():]{1,200})\||\b(?:let|for)\s([^=;{]{1,200}?)(?:=|\bin\b)"
    r"|\(([\w\s,]{1,200})\)+\s*=>|\bfn\s+(\w+[^{;]{0,400})"
)
#: Their tokens are not code that runs here.
_QUOTING = frozenset({"quote", "quote_spanned", "parse_quote", "stringify", "cfg"})
_NAMES = ("identifier", "self", "super", "crate", "primitive_type", "default", "union")
#: A name after one of these is being declared, or is not a name at all.
_NO_START = (".", "::", "fn", "struct", "enum", "mod", "$", "#", "'")
_KEYWORDS = frozenset({"in", "else", "move", "ref", "dyn"})
_ITEMS = ("_item", "use_declaration", "macro_invocation", "macro_definition")
_MAX_CHAIN = 60
_MAX_NESTING = 4


def expose(source: bytes) -> bytes:
    # The commonest ones are known to take expressions, which spares most files a second parse.
    source = _CALL_MACRO.sub(rb"\1" + BANG.encode(), source)
    return _rewritten(source, _parser().parse(source).root_node) if _BANG.search(source) else source


@cache
def _parser() -> Parser:
    return get_parser("rust")


def _rewritten(source: bytes, root: Node, depth: int = 0) -> bytes:
    parts, done = [], 0
    for found in _BANG.finditer(source):
        start = found.start()
        bang = root.descendant_for_byte_range(start, start + 1) if start >= done else None
        node = bang.parent if bang else None
        if node is None or node.type != "macro_invocation" or node.has_error:
            continue
        name = source[node.start_byte : start].decode(errors="replace").rpartition("::")[2]
        if name in _QUOTING or name == "matches" or depth > _MAX_NESTING:
            continue
        tokens = source[found.end() : node.end_byte - 1]
        rewrite = _as_items if found[0].endswith(b"{") else _as_arguments
        if text := rewrite(node, tokens, depth + 1):
            parts += [source[done:start], text]
            done = node.end_byte
    return b"".join([*parts, source[done:]])


def _as_arguments(node: Node, tokens: bytes, depth: int) -> bytes:
    if not _is_expression(node):
        return b""
    call = b"f(" + tokens + b");"
    root = _parser().parse(call).root_node
    return b"" if root.has_error else BANG.encode() + _rewritten(call, root, depth)[1:-1]


def _as_items(node: Node, tokens: bytes, depth: int) -> bytes:
    """`m! { items }` becomes `m!{} items`: such a macro all but always declares them."""
    if node.parent is None or node.parent.type not in ("source_file", "declaration_list"):
        return b""
    root = _parser().parse(tokens).root_node
    if root.has_error or not all(item.type.endswith(_ITEMS) for item in operands(root)):
        return b""
    return b"!{}" + _rewritten(tokens, root, depth)


def _is_expression(node: Node) -> bool:
    """A macro may stand for a type, a pattern or an item too, where no call could."""
    parent = node.parent
    if parent is None or parent.type in ("expression_statement", "block", "arguments"):
        return True
    return node in (parent.child_by_field_name("value"), parent.child_by_field_name("right")) or (
        parent.type in ("try_expression", "return_expression", "tuple_expression")
    )


def invoke(b: Builder, node: Node) -> None:
    written, tokens = node.children[0], node.children[-1]
    name = b.text(written).rpartition("::")[2]
    b.call(node, written, lambda: ex.call((MACRO, name, path(b, written))), "macro")
    if name not in _QUOTING:
        binders = " ".join("".join(groups) for groups in _BINDERS.findall(b.text(tokens)))
        hidden = {word for word in re.findall(r"\w+", binders) if word.islower()} - {"self"}
        _scan(b, tokens, hidden, name == "matches")


def _scan(b: Builder, tree: Node, hidden: set[str], has_pattern: bool) -> None:
    tokens = [token for token in tree.children if not token.is_extra]
    in_pattern = False
    for index, token in enumerate(tokens[:-1]):
        kind, before = token.type, tokens[index - 1].type
        if kind == "token_tree":
            if before != "#" and b.text(tokens[index - 2]) not in _QUOTING:
                _scan(b, token, hidden, False)
        elif kind == ",":
            in_pattern = has_pattern
        elif before == "mod" and tokens[index + 1].type == ";":
            imports.declare_mod(b, b.text(token), token)
            imports.export(b, b.text(token))
        elif kind in _NAMES and before not in _NO_START and b.text(token) not in _KEYWORDS:
            _chain(b, tokens[index : index + _MAX_CHAIN], hidden, in_pattern)


def _chain(b: Builder, tokens: list[Node], hidden: set[str], in_pattern: bool) -> None:
    """Record the calls of the chain that these tokens start with."""
    steps: list[tuple[str, str]] = []
    start = partial(_value, b, tokens[0], b.text(tokens[0]) in hidden)
    index = 1
    while index < len(tokens):
        token, named = tokens[index], tokens[index - 1]
        kind = token.type
        following = tokens[index + 1].type if index + 1 < len(tokens) else ""
        if kind in (".", "::") and following in (*_NAMES, "integer_literal"):
            index += 1
            steps.append((kind, b.text(tokens[index])))
        elif kind == "?":
            steps.append((kind, ""))
        elif kind == "!" and following == "token_tree":
            b.call(token, named, partial(start, (*steps, ("!", b.text(named)))), "macro")
            return
        elif kind == "token_tree" and token.children[0].type == "(" and not in_pattern:
            steps.append(("(", ""))
            b.call(token, token.children[0], partial(start, tuple(steps)))
        else:
            break
        index += 1
    if steps and all(step == "::" for step, _ in steps):
        b.use("references", partial(start, tuple(steps)), tokens[0])
        if b.text(tokens[2 * len(steps) - 2])[:1].isupper():  # A variant's enum is used too.
            b.use("references", partial(start, tuple(steps[:-1])), tokens[0])


def _value(b: Builder, head: Node, is_hidden: bool, steps: tuple[tuple[str, str], ...]) -> Expr:
    text = b.text(head)
    if not steps or steps[0][0] in ("::", "!") or text == "Self":
        found = start_of_path(b, text)
    elif text == "self":
        found = receiver(b)
    else:
        found = ex.local(text) if is_hidden else b.value(head) or ex.local(text)
    for step, name in steps:
        if step == "::":
            found = (PATH, name, found)
        elif step == ".":
            found = field(found, name)
        elif step == "?":
            found = tried(found)
        else:
            found = ex.call((MACRO, name, found) if step == "!" else found)
    return found
