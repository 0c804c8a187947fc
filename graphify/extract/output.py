"""From a filled builder to the file's facts."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any
from zlib import crc32

from graphify.extract.conversion import FileBuilder
from graphify.extract.scopes import Draft
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Facts, Interface

MAX_SIGNATURE = 240

#: (source, relation, target, context) -> lines
References = dict[tuple[str | Expr, str, Expr, str], list[int]]

_NAMING = (ex.NAME, ex.MEMBER, ex.DECLARED, ex.CALLABLE, ex.INSTANCE)


def facts_of(b: FileBuilder, problem: str) -> Facts:
    references: References = {}
    _declare_stored_fields(b)
    interface = _interface(b)
    _mentions(b, references)
    definitions = _definitions(b)
    # Converting a use may record further ones, such as the names in a quoted type.
    for scope, relation, target, line, context, source in b.uses:
        b.begin(scope)
        origin = scope.source if source is None else b.value(source)
        references.setdefault((origin, relation, b.value(target), context), []).append(line)
    return Facts(
        interface,
        definitions,
        tuple([(*reference, tuple(lines)) for reference, lines in references.items()]),
        "partial" if problem else "parsed",
        problem,
    )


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
                b.field(stored[2], type=type, value=value, owner=receiver[1])


def _interface(b: FileBuilder) -> Interface:
    rows: dict[str, list[tuple[Any, ...]]] = {}
    for draft in b.drafts:
        row = rows.setdefault(draft.key, [])
        declaration = _declaration(b, draft)
        if declaration not in row:
            row.append(declaration)
    for name, value in b.notes:
        rows.setdefault(f"#{name}", []).append(tuple(Declaration("note", value=value)))
    return {key: tuple(row) for key, row in rows.items()}


def _declaration(b: FileBuilder, draft: Draft) -> tuple[Any, ...]:
    def convert(lazy: Any) -> Expr:
        if lazy is None:
            return None
        b.begin(draft.scope)
        return b.type(lazy)

    type = convert(draft.type)
    b.begin(draft.scope)
    value = b.results(draft) if draft.values and type is None else None
    return (
        draft.kind,
        draft.qualified,
        draft.owner,
        type,
        value,
        tuple([(name, convert(lazy), arity) for name, lazy, arity in draft.parameters]),
        tuple(draft.type_parameters),
        tuple([(relation, convert(lazy)) for relation, lazy in draft.bases]),
        tuple(draft.flags),
    )


def _mentions(b: FileBuilder, references: References) -> None:
    annotations = sorted(b.annotations)
    starts = [start for start, _, _ in annotations]
    identifiers, skipped = b.syntax.identifiers, b.skipped
    for scope, node, context in b.mentions:
        if node.id in skipped:
            continue
        skipped.add(node.id)
        b.begin(scope)
        if context == "type":
            target = b.type(node)
            target = ex.instance(target[1]) if target and target[0] == ex.INSTANCE else None
        else:
            target = b.mention(node) if node.type in identifiers else b.value(node)
        if not target or (target[0] not in _NAMING and target[0] in ex.TAGS):
            continue
        start = node.start_byte
        if starts and (index := bisect_right(starts, start)) and start < annotations[index - 1][1]:
            begins, _, context = annotations[index - 1]
            if context == "base":
                if begins == start:
                    continue  # The supertype or the instantiated class has an edge of its own.
                context = "generic_arg"
        key = (scope.source, "references", target, context)
        references.setdefault(key, []).append(node.end_point[0] + 1)


def _definitions(b: FileBuilder) -> tuple[tuple[Any, ...], ...]:
    """One definition for each node, however many declarations share it."""
    groups: dict[str, list[Draft]] = {}
    children: dict[str, list[tuple[int, int]]] = {}
    for draft in b.drafts:
        if draft.qualified and draft.node is not None:
            groups.setdefault(draft.qualified, []).append(draft)
            children.setdefault(draft.parent, []).append(draft.node.byte_range)
    definitions = [("", "", "file", "", 1, b.source.count(b"\n", 0, -1) + 1, "", 0)]
    for qualified, drafts in groups.items():
        main = max(drafts, key=_importance) if len(drafts) > 1 else drafts[0]
        assert main.node is not None
        digest = 0
        for draft in drafts:
            digest = crc32(_own_text(b, draft, children.get(qualified, [])), digest)
        parent = main.parent if main.parent in groups else ""
        end_line = main.node.end_point[0] + 1
        summary = (main.line, end_line, _signature(b, main), digest)
        definitions.append((qualified, main.name, main.kind, parent, *summary))
    return tuple(definitions)


def _importance(draft: Draft) -> tuple[bool, bool]:
    """Of declarations that share a node, the first implementation stands for it."""
    implemented = draft.body is not None and "overload" not in draft.flags
    return draft.kind in kinds.CLASSES or draft.kind in kinds.ROUTINES, implemented


def _signature(b: FileBuilder, draft: Draft) -> str:
    assert draft.node is not None
    if draft.kind == "variable":
        return ""
    start = draft.node.start_byte
    end = draft.body.start_byte if draft.body is not None else draft.node.end_byte
    # A decorator's line is no part of a signature, nor a comment before the body.
    lines = b.source[start : min(end, start + 20 * MAX_SIGNATURE)].split(b"\n")
    lines = lines[draft.line - 1 - draft.node.start_point[0] :]
    kept = b" ".join(line for line in lines if not line.lstrip().startswith((b"#", b"//")))
    text = b" ".join(kept.split()).decode(errors="replace")
    return (
        text.replace("( ", "(").replace(", )", ")").replace(" )", ")")[:MAX_SIGNATURE].rstrip(" :;")
    )


def _own_text(b: FileBuilder, draft: Draft, holes: list[tuple[int, int]]) -> bytes:
    assert draft.node is not None
    start, end = draft.node.byte_range
    parts = []
    for hole_start, hole_end in holes:
        if start <= hole_start and hole_end <= end:
            parts.append(b.source[start:hole_start])
            start = hole_end
    parts.append(b.source[start:end])
    # Without its name, so that a renamed definition can be recognised.
    return b"".join(parts).replace(draft.name.encode(), b"", 1).translate(None, b" \t\n")
