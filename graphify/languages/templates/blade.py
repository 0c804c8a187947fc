"""Blade. A view is turned into the body of a function of PHP, whose code is then the file's own."""

from __future__ import annotations

import re
from typing import Any

from graphify.languages.embedded.markup import Tag, scan
from graphify.languages.embedded.program import Parse, Program
from graphify.languages.embedded.scripts import VALUE, with_scripts
from graphify.languages.templates import template as uses
from graphify.languages.templates.template import Template
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts, Reference
from graphify.model.urls import HOLE

_VIEW = "__view"
_UNREAD = re.compile(r"\{\{--.*?--\}\}|@verbatim.*?@endverbatim|@\{\{.*?\}\}|@@\w+", re.DOTALL)
_PIECE = re.compile(
    r"\{\{\{?(?P<echo>.*?)\}?\}\}|\{!!(?P<raw>.*?)!!\}|<\?=(?P<short>.*?)\?>"
    r"|(?:<\?php\b|@php\b(?!\s*\())(?P<code>.*?)(?:\?>|@endphp|\Z)"
    r"|(?<![\w@])@(?P<directive>\w+)[ \t]*"
    r"""|<x-(?!slot\b)(?P<tag>[\w.:-]+)(?P<attributes>(?:[^>"']|"[^"]*"|'[^']*')*)""",
    re.DOTALL,
)
_BOUND = re.compile(r"""\s:([\w-]+)="([^"]*)"|\{\{(.*?)\}\}""")
_IMPORT = re.compile(r"(?m)(?:^|(?<=;))\s*use\s+[\w\\][^;()]*;")
_ITEM = re.compile(r"(\$\w+)\s*\)$")
#: A directive -> the position of the view's name among its arguments.
_INCLUDING = {
    **dict.fromkeys(("include", "includeIf", "includeFirst", "extends", "each", "component"), 0),
    **dict.fromkeys(("includeWhen", "includeUnless"), 1),
}
#: Any other word may be a rule of CSS, or an attribute of Alpine or Vue.
_EVALUATING = re.compile(r"""\(\s*(?:[$'"!\[\\]|[\w\\]+(?:\(|::))""")
_SPOOFED = re.compile(r"""(?:@method|method_field)\(\s*['"](\w+)|name="_method"\s+value="(\w+)""")
_URL = re.compile(r"""\{\{\s*url\(\s*(['"])(.*?)\1(\s*\.)?.*?\}\}""")
_FILLED = re.compile(r"\{\{.*?\}\}|\{\$.*?\}|\$\w+(?:->\w+)*")


def read(text: str, parse: Parse) -> Facts:
    template, text = Template("blade", text), _UNREAD.sub(uses.blanked, text)
    view = _View(template)
    page = view.take(text)
    facts = view.program().read(parse, "php")
    _links(template, text)
    return template.added_to(with_scripts(_as_file(facts, template), page, parse))


class _View:
    def __init__(self, template: Template) -> None:
        self._template = template
        self._imports: list[tuple[str, int]] = []
        self._body: list[tuple[str, int]] = []
        #: The variable of each open loop.
        self._loops: list[str] = []

    def take(self, text: str) -> str:
        """Take in all the code, and return the page without it."""
        page, at = [], 0
        while found := _PIECE.search(text, at):
            start, end, kind = found.start(), found.end(), found.lastgroup or ""
            left = ""
            if kind == "directive":
                stop = uses.closing(text, end) if text.startswith("(", end) else 0
                self._directive(found[kind], text[end : stop or end], start)
                end, left = stop or end, VALUE if found[kind] in ("json", "js") else ""
            elif kind == "attributes":
                self._component(found["tag"], found[kind], start)
            elif kind == "code":
                self._imports += [(each, start) for each in _IMPORT.findall(found[kind])]
                code = _IMPORT.sub(uses.blanked, found[kind])
                is_open = code.rstrip().endswith((":", "{"))
                self._body += [(code, found.start(kind)), ("" if is_open else ";", end - 1)]
            else:
                self._body += [(f"echo {found[kind]}", found.start(kind)), (";", end - 1)]
                left = VALUE
            page += [text[at:start], left, "\n" * text.count("\n", start, end)]
            at = end
        return "".join(page) + text[at:]

    def program(self) -> Program:
        program = Program(self._template.lines)
        head = [("<?php", 0), *self._imports, (f"function {_VIEW}() {{", 0)]
        for code, at in (*head, *self._body, ("}" * (len(self._loops) + 1), 0)):
            program.add(code, at)
        return program

    def _directive(self, name: str, given: str, at: int) -> None:
        words = re.findall(r"""['"]([^'"]*)['"]""", given)
        if name in ("foreach", "forelse") and given:
            self._loops.append(item[1] if (item := _ITEM.search(given)) else "")
            self._body.append((f"foreach {given} {{", at))
        elif name in ("endforeach", "empty") and not given and self._loops:
            self._loops.pop()
            self._body.append(("}", at))
        elif name == "for" and given:
            self._body.append((f"for {given} {{}}", at))
        elif name == "inject" and len(words) == 2 and re.fullmatch(r"[\w\\]+", words[1]):
            self._body.append((f"/** @var \\{words[1].lstrip(chr(92))} ${words[0]} */;", at))
        elif name == "use" and given:
            self._imports.append((f"use {' as '.join(words) or given[1:-1]};", at))
        elif _EVALUATING.match(given):
            items = "".join(f"'{each[1:]}' => {each}, " for each in self._loops if each)
            self._body.append((f"{_VIEW}_{name}([{items}], {given[1:]};", at))

    def _component(self, tag: str, attributes: str, at: int) -> None:
        entries = (
            f"'{re.sub(r'-(.)', lambda m: m[1].upper(), key)}' => {bound}" if key else echoed
            for key, bound, echoed in _BOUND.findall(attributes)
        )
        self._body.append((f"{_VIEW}_x([{', '.join(filter(None, entries))}], '{tag}');", at))


def _as_file(facts: Facts, template: Template) -> Facts:
    """Take the function away, and turn the calls that stand for directives into their uses."""
    references = []
    for reference in facts.references:
        target = template.unbound(reference, _free_name)
        name = ex.last_name(target[1]) if target and target[0] == ex.CALL else ""
        if target and name.startswith(f"{_VIEW}_"):
            _directive(template, name.removeprefix(f"{_VIEW}_"), target[2] or (), reference)
        elif target and target[0] != ex.FOREIGN:
            source = "" if reference.source == _VIEW else reference.source
            references.append(reference._replace(source=source, target=target))
    return facts._replace(
        interface={key: row for key, row in facts.interface.items() if not key.endswith(_VIEW)},
        definitions=tuple(
            each._replace(owner="") if each.owner == _VIEW else each
            for each in facts.definitions
            if each.qualified != _VIEW
        ),
        references=tuple(references),
    )


def _free_name(part: tuple[Any, ...]) -> str:
    return part[1].lstrip("$") if part[0] == ex.LOCAL and len(part) == 2 else ""


def _directive(template: Template, name: str, given: tuple[Expr, ...], at: Reference) -> None:
    if name != "x" and name not in _INCLUDING:
        return
    view, *rest = given[1 + _INCLUDING.get(name, 0) :] or (None,)
    passed: tuple[Expr, ...] = tuple(
        e for each in (*given[:1], *rest) for e in _items(each) if e[0] == ex.KEYWORD
    )
    if name == "each" and len(rest) > 1 and rest[1] and rest[1][0] == ex.LITERAL:
        passed += (ex.keyword(str(rest[1][1]), uses.each(rest[0])),)
    how = {"x": uses.COMPONENT, "each": uses.IMPORT}.get(name, uses.INCLUDE)
    for each in (*_items(view),) or (view,):
        template.add(how, ex.call(each, passed), at.lines)


def _items(array: Expr) -> list[tuple[Any, ...]]:
    is_array = array and array[0] == ex.LITERAL and isinstance(array[1], tuple)
    return [*filter(None, array[1])] if array and is_array else []


def _links(template: Template, text: str) -> None:
    def spelled(found: re.Match[str]) -> str:
        path = "/" + _FILLED.sub(HOLE, found[2]).lstrip("/") + (HOLE if found[3] else "")
        return path.ljust(len(found[0]))

    page = _FILLED.sub(lambda found: "\1" * len(found[0]), _URL.sub(spelled, text))
    for tag in scan(page):
        if isinstance(tag, Tag) and (url := tag.get(uses.LINKING.get(tag.name, ""))):
            end = text.find("</form", tag.end) if tag.name == "form" else 0
            spoofed = _SPOOFED.search(text, tag.end, end)
            method = (spoofed[1] or spoofed[2]) if spoofed else tag.text("method")
            template.request(method, re.sub("\1+", HOLE, url.text), url.start)
