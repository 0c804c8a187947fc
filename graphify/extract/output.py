"""From a filled builder to the file's facts."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple
from zlib import crc32

from tree_sitter import Node

from graphify.extract.conversion import FileBuilder
from graphify.extract.fields import place_fields
from graphify.extract.scopes import Draft, Scope
from graphify.languages.syntax import Lazy
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Definition, Facts, Interface, Parameter, Reference

MAX_SIGNATURE = 240

#: (source, relation, target, context, extent) -> lines
References = dict[tuple[str | Expr, str, Expr, str, int], list[int]]

_make = tuple.__new__  # Twice as fast as calling the class.
_COMMENT_LINE = re.compile(rb"\n\s*(?:#|//).*")
_COMMENT_MARK = re.compile(rb"#|//")
_NAMING = (ex.NAME, ex.MEMBER, ex.DECLARED, ex.CALLABLE, ex.INSTANCE)


class Converted(NamedTuple):
    """All that a builder holds, as plain values."""

    #: A key and a `Declaration` for each of its drafts.
    declarations: list[tuple[str, Declaration]]
    definitions: list[Definition]
    references: list[Reference]


def convert(b: FileBuilder) -> Converted:
    """Run the second phase. It adds drafts for the fields that assignments declare."""
    references: References = {}
    _declare_stored_fields(b)
    fields = place_fields(b)
    declarations = [(draft.key, _declaration(b, draft)) for draft in b.drafts]
    _mentions(b, references)
    definitions = [*_definitions(b), *b.implied.values(), *fields]
    # Converting a use may record further ones, such as the names in a quoted type.
    for place, (scope, relation, target, line, context, source) in enumerate(b.uses):
        b.begin(scope)
        origin = scope.source if source is None else b.value(source)
        key = (origin, relation, b.value(target), context, b.extents.get(place, 0))
        references.setdefault(key, []).append(line)
    rows = [_make(Reference, (*key[:4], tuple(lines), key[4])) for key, lines in references.items()]
    return Converted(declarations, definitions, rows)


def facts_of(b: FileBuilder, converted: Converted, problem: str) -> Facts:
    """Return the finished facts, and free the builder."""
    interface = _interface(converted.declarations, b.notes)
    b.release()
    status = "partial" if problem else "parsed"
    return Facts(interface, (*converted.definitions,), (*converted.references,), status, problem)


def _declare_stored_fields(b: FileBuilder) -> None:
    """`self.x = ...` declares a field."""
    for scope, target, type, value in b.stores:
        b.begin(scope)
        narrowings, b.narrowings = b.narrowings, {}
        stored = b.value(target)
        b.narrowings = narrowings
        if stored and stored[0] == ex.MEMBER and stored[1]:
            receiver = stored[1]
            if receiver[0] in (ex.SELF, ex.OWN_CLASS):
                b.field(stored[2], target, type=type, value=value, owner=receiver[1])
    b.forget()  # Those targets were read without narrowings.


def _interface(
    declarations: list[tuple[str, Declaration]], notes: list[tuple[str, Any]]
) -> Interface:
    grouped: dict[str, list[Declaration]] = {}
    for key, declaration in declarations:
        grouped.setdefault(key, []).append(declaration)
    rows: Interface = {
        key: tuple(dict.fromkeys(row) if len(row) > 1 else row) for key, row in grouped.items()
    }
    noted: dict[str, list[Declaration]] = {}
    for name, value in notes:
        noted.setdefault(f"#{name}", []).append(Declaration("note", value=value))
    for key, row in noted.items():
        rows[key] = (*rows.get(key, ()), *row)
    return rows


def _declaration(b: FileBuilder, draft: Draft) -> Declaration:
    type = draft.type and _type(b, draft, draft.type)
    value = None
    is_kept = type is None or draft.kind in ("variable", "field") or "const" in draft.flags
    if draft.values and is_kept:
        b.begin(draft.scope)
        value = b.results(draft)
    parameters = [
        Parameter(p.name, p.type and _type(b, draft, p.type), p.arity, p.passed)
        for p in draft.parameters
    ]
    bases = [(relation, _type(b, draft, base)) for relation, base in draft.bases]
    return Declaration(
        draft.kind,
        draft.qualified,
        draft.owner,
        type,
        value,
        tuple(parameters),
        tuple(draft.type_parameters),
        tuple(bases),
        tuple(draft.flags),
        draft.visibility,
        tuple([_decorator(b, draft, each) for each in draft.decorators]),
    )


def _decorator(b: FileBuilder, draft: Draft, decorator: Lazy) -> Expr:
    b.begin(draft.scope)
    return b.value(decorator)


def _type(b: FileBuilder, draft: Draft, type: Lazy) -> Expr:
    b.begin(draft.scope)
    return b.type(type)


def _mentions(b: FileBuilder, references: References) -> None:
    annotations = sorted(b.annotations)
    starts = [start for start, _, _ in annotations]
    for context, nodes in b.mentions:
        for scope, target, start, end in _mentioned(b, nodes, context == "type"):
            if target[0] not in _NAMING and target[0] in ex.TAGS:
                continue
            place = context
            if (index := bisect_right(starts, start)) and start < annotations[index - 1][1]:
                begins, _, place = annotations[index - 1]
                if place == "base":
                    if begins == start:
                        continue  # The supertype or the instantiated class has an edge of its own.
                    place = "generic_arg"
            key = (scope.source, "references", target, place, 0)
            references.setdefault(key, []).append(bisect_right(b.line_starts, end))


def _mentioned(
    b: FileBuilder, nodes: list[Node], are_types: bool
) -> Iterator[tuple[Scope, tuple[Any, ...], int, int]]:
    """(scope, target, start, end) of each node that is not a local. This is the hottest loop."""
    identifiers, skipped, characters = b.syntax.identifiers, b.skipped, b.characters
    borders, regions = [*b.borders, len(b.source) + 1], b.regions
    built_in, blank = b.syntax.built_in_types, b.syntax.blank
    scope, since, until = b.top, 0, 0
    for node in nodes:
        id = node.id
        if id in skipped:
            continue
        start, end = node.byte_range
        if not since <= start < until:
            index = bisect_right(borders, start, 0, len(regions))
            scope, since, until = regions[index - 1], borders[index - 1], borders[index]
        if are_types:
            if built_in and characters[start:end] in built_in:
                continue
            b.begin(scope)
            target = b.type(node)
            target = ex.instance(target[1]) if target and target[0] == ex.INSTANCE else None
        elif node.type in identifiers:
            text = characters[start:end]
            if text in scope.names and scope.level == "function":
                bindings = scope.names[text]
                if not bindings[-1].fixed and bindings[0].start <= start >= scope.body_start:
                    continue
            if text == blank:
                continue
            b.begin(scope)
            target = b.mention(text, start)
            if target and b.syntax.implicit_receivers and text not in b.narrowings:
                target = b.value(node)
        else:
            b.begin(scope)
            target = b.value(node)
        skipped.add(id)
        if target:
            yield scope, target, start, end


def _definitions(b: FileBuilder) -> list[Definition]:
    """One definition for each node, however many declarations share it."""
    groups: dict[str, list[Draft]] = {}
    children: dict[str, list[tuple[int, int]]] = {}
    for draft in b.drafts:
        if draft.qualified and draft.node is not None and draft.kind != "field":
            groups.setdefault(draft.qualified, []).append(draft)
            children.setdefault(draft.parent, []).append(_span(draft))
    definitions = [Definition("", "", "file", "", 1, b.source.count(b"\n", 0, -1) + 1)]
    for qualified, drafts in groups.items():
        main = max(drafts, key=_importance) if len(drafts) > 1 else drafts[0]
        digest = 0
        for draft in drafts:
            digest = crc32(_own_text(b, draft, children.get(qualified, [])), digest)
        parent = main.parent if main.parent in groups else ""
        span = _span(main)
        if b.syntax.clauses and len(drafts) > 1:
            span = _last_clause(span, drafts, children[main.parent])
        end_line = bisect_right(b.line_starts, span[1] - 1)
        summary = (main.line, end_line, _signature(b, main), digest)
        key = main.key if main.key != qualified else ""
        definitions.append(Definition(qualified, main.name, main.kind, parent, *summary, key))
    return definitions


def _last_clause(
    first: tuple[int, int], drafts: list[Draft], siblings: list[tuple[int, int]]
) -> tuple[int, int]:
    """The last of a definition's clauses that follow each other with no other one between."""
    own = set(map(_span, drafts))
    return max(takewhile(own.__contains__, siblings[siblings.index(first) :]))


def _span(draft: Draft) -> tuple[int, int]:
    """A definition's bytes. Some grammars put its body beside it, not inside it."""
    assert draft.node is not None
    start, end = draft.node.byte_range
    return start, end if draft.body is None else max(end, draft.body.end_byte)


def _importance(draft: Draft) -> tuple[bool, bool]:
    """Of declarations that share a node, the first implementation stands for it."""
    implemented = draft.body is not None and "overload" not in draft.flags
    return draft.kind in kinds.CLASSES or draft.kind in kinds.ROUTINES, implemented


def _signature(b: FileBuilder, draft: Draft) -> str:
    assert draft.node is not None
    if draft.kind == "variable":
        return ""
    # A decorator's line is no part of a signature, nor is a comment.
    start = max(draft.node.start_byte, b.line_starts[draft.line - 1])
    end = draft.body.start_byte if draft.body is not None else draft.node.end_byte
    header = b.source[start : min(end, start + 20 * MAX_SIGNATURE)]
    if _COMMENT_MARK.search(header):
        header = _without_comments(draft.node, header, start)
    text = b" ".join(header.split()).decode("utf-8", "replace")
    return (
        text.replace("( ", "(").replace(", )", ")").replace(" )", ")")[:MAX_SIGNATURE].rstrip(" :;")
    )


def _without_comments(node: Node, header: bytes, start: int) -> bytes:
    for mark in reversed([*_COMMENT_MARK.finditer(header)]):
        at = start + mark.start()
        inner = node.descendant_for_byte_range(at, at + 1)
        if inner is not None and inner.start_byte == at and "comment" in inner.type:
            header = header[: mark.start()] + header[inner.end_byte - start :]
    return _COMMENT_LINE.sub(b"", header)


def _own_text(b: FileBuilder, draft: Draft, holes: list[tuple[int, int]]) -> bytes:
    start, end = _span(draft)
    parts = []
    for hole_start, hole_end in holes:
        if start <= hole_start and hole_end <= end:
            parts.append(b.source[start:hole_start])
            start = hole_end
    parts.append(b.source[start:end])
    # Without its name, so that a renamed definition can be recognised.
    return b"".join(parts).replace(draft.name.encode(), b"", 1).translate(None, b" \t\n")
