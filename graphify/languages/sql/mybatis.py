"""A MyBatis mapper: each statement, what it reads and writes, and the method that runs it."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graphify.languages.shared.outline import Outline
from graphify.languages.sql.scanner import scan
from graphify.languages.sql.tokens import tokenize
from graphify.languages.sql.uses import TABLE
from graphify.model import expressions as ex
from graphify.model.facts import Facts
from graphify.model.graph import STRONG

_STATEMENTS = ("select", "insert", "update", "delete")
_CLAUSES = {"where": "WHERE", "set": "SET"}
_PARAMETER = re.compile(r"#\{[^}]*\}")
_MAX_INCLUDES = 3


def read(text: str) -> Facts:
    outline, (root, lines) = Outline(text), _parse(text)
    namespace = root.get("namespace", "")
    fragments = {each.get("id"): each for each in root.findall("sql")}
    for statement in root if root.tag == "mapper" else ():
        if statement.tag in _STATEMENTS and (name := statement.get("id")):
            line, end_line = lines[statement]
            key = outline.define(name.lstrip("#") or "_", "function", line, end_line)
            outline.use(ex.foreign(name, "java", namespace), "calls", ex.declared(key), line)
            query = _PARAMETER.sub("?", _text(statement, fragments, _MAX_INCLUDES))
            for use in scan([*tokenize(query)]):
                # Conditional parts may leave anything where a column would stand.
                target = use._replace(sure=use.sure and use.space == TABLE).target(STRONG)
                outline.use(key, use.relation, target, line, "sql")
    return outline.facts()


def _parse(text: str) -> tuple[Element, dict[Element, list[int]]]:
    """Return the root, and each element's first and last line, which only expat knows."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    lines: dict[Element, list[int]] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag, attributes)] = [parser.CurrentLineNumber]

    parser.StartElementHandler, parser.CharacterDataHandler = start, builder.data
    parser.EndElementHandler = lambda tag: lines[builder.end(tag)].append(parser.CurrentLineNumber)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(f"line {error.lineno}") from None
    return builder.close(), lines


def _text(element: Element, fragments: dict[str | None, Element], depth: int) -> str:
    """Return a statement with all its conditional parts."""
    if element.tag == "include":
        fragment = fragments.get(element.get("refid", "").rpartition(".")[2])
        return "?" if fragment is None or not depth else _text(fragment, fragments, depth - 1)
    if element.tag == "selectKey":
        return ""
    opening = _CLAUSES.get(element.tag) or element.get("prefix") or element.get("open", "")
    inner = (f"{_text(child, fragments, depth)} {child.tail or ''}" for child in element)
    closing = element.get("suffix") or element.get("close", "")
    return " ".join((opening, element.text or "", *inner, closing))
