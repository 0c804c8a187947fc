"""ERB. Its tags are joined into a program of Ruby, whose code is the file's own."""

from __future__ import annotations

import re
from typing import Any

from graphify.languages.embedded.markup import Tag, scan
from graphify.languages.embedded.program import Parse, Program
from graphify.languages.embedded.scripts import VALUE, with_scripts
from graphify.languages.ruby import keys
from graphify.languages.templates import template as uses
from graphify.languages.templates.template import Template
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts

_TAG = re.compile(r"<%(?!%)([=#-]*)(.*?)[-=]?%>", re.DOTALL)
#: The rules of Rails see these calls as they see a controller's.
_KEPT = re.compile(r"render|\w+_(?:path|url)")


def read(text: str, parse: Parse) -> Facts:
    template = Template("erb", text)
    program = Program(template.lines)
    program.add("", 0)
    for found in _TAG.finditer(text):
        if "#" not in found[1]:
            program.add(found[2], found.start(2))
    facts = program.read(parse, "ruby")
    references = []
    for reference in facts.references:
        if name := _bare_call(reference.target):
            template.add(uses.CALL, uses.variable(name), reference.lines)
        target = template.unbound(reference, _free_name)
        if target and target[0] != ex.FOREIGN:
            references.append(reference._replace(target=target))
    page = _TAG.sub(lambda tag: VALUE * ("=" in tag[1]) + "\n" * tag[0].count("\n"), text)
    for token in scan(_TAG.sub(lambda tag: re.sub(r"[^\n]", VALUE, tag[0]), text)):
        if isinstance(token, Tag):
            template.follow(token, re.compile(f"{VALUE}+"))
    facts = facts._replace(references=tuple(references))
    return template.added_to(with_scripts(facts, page, parse))


def _bare_call(e: Expr) -> str:
    """Return the name of a method that is called on the view itself."""
    callee = e[1] if e and e[0] == ex.CALL and len(e) == 4 else None
    return str(callee[1]) if callee and callee[0] == keys.BARE and len(callee) == 2 else ""


def _free_name(part: tuple[Any, ...]) -> str:
    if part[0] == keys.STATE and part[2:] == (None,):
        return str(part[1])
    name = _bare_call(part)
    return "" if _KEPT.fullmatch(name) else name
