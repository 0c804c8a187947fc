"""Angular's templates, in a file of their own or in a component's decorator."""

from __future__ import annotations

import re

from graphify.languages.embedded.markup import MUSTACHE, Code, End, Tag, Text, scan
from graphify.languages.templates import template as uses
from graphify.languages.templates.expressions import Scopes
from graphify.languages.templates.template import Template
from graphify.model import expressions as ex
from graphify.model.facts import Facts

_INLINE = re.compile(r"""\btemplate\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)
_REFERENCE = re.compile(r"\s#(\w+)(?=[\s=/>])")
_INTERPOLATION = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_BLOCK = re.compile(r"@let\s+(\w+)\s*=([^;]*);|@(\w+(?: if)?)\s*(?=[({])|\}")
_LOOP = re.compile(r"\s*(?:let\s+)?([\w$]+)\s+of\s")
_ALIAS = re.compile(r"(?:^|\s)as\s+([\w$]+)|\blet\s+([\w$]+)")
_LABEL = re.compile(r"^\s*(?:trackBy|track|else|then|context|when|index)\b:?")
_OWN = ("$index", "$first", "$last", "$even", "$odd", "$count")
#: Attributes without brackets are HTML's own, unless they are spelled as directives are.
_DIRECTIVE = re.compile(r"[\[(*]+([a-zA-Z][\w-]*)[\])]*|([a-z]+[A-Z]\w*)")


def template_of(text: str) -> Template:
    template = Template("angular", text)
    _read(Scopes(template), text, 0)
    return template


def with_inline(facts: Facts, text: str) -> Facts:
    """Add the templates that stand in a file of TypeScript. Each is its class's own code."""
    template = Template("angular", text)
    classes = [each for each in facts.definitions if each.kind == "class"]
    for found in _INLINE.finditer(text):
        before, line = text[: found.start()], template.lines.at(found.start())
        owner = min((c for c in classes if c.end_line >= line), key=lambda c: c.line, default=None)
        if owner and before.rfind("@Component") > before.rfind("class "):
            template.owner = owner.qualified
            scopes = Scopes(template, ex.self_(owner.key or owner.qualified))
            _read(scopes, text[: found.end(2)], found.start(2))
    return template.added_to(facts) if template else facts


def _read(scopes: Scopes, text: str, start: int) -> None:
    scopes.open(dict.fromkeys((*_OWN, *_REFERENCE.findall(text, start))))
    done = 0
    for token in scan(text, MUSTACHE, start):
        if isinstance(token, Tag) and token.start >= done:
            with scopes.element(token):
                _element(scopes, token)
        elif isinstance(token, End):
            scopes.end(token.name)
        elif isinstance(token, Code) and isinstance(code := token.parts[0], Text):
            scopes.read(*code)
        elif isinstance(token, Text):
            done = _blocks(scopes, text, max(done, token.start), token.start + len(token.text))


def _blocks(scopes: Scopes, text: str, at: int, end: int) -> int:
    """Read `@if`, `@for` and their like, and return how far that went."""
    while found := _BLOCK.search(text, at, end):
        at = found.end()
        if found[1]:
            scopes.bind(found[1], scopes.read(found[2], found.start(2)).first)
        elif not found[3]:
            scopes.close()
        else:
            scopes.open()
            if text[at] == "(" and (stop := uses.closing(text, at)):
                _clauses(scopes, text[at + 1 : stop - 1], at + 1)
                at = stop
    return at


def _element(scopes: Scopes, tag: Tag) -> None:
    if "-" in tag.name and not tag.name.startswith("ng-"):
        scopes.template.use(uses.COMPONENT, tag.name, tag.start)
    for name, (code, at), _ in sorted(tag.attributes, key=lambda a: a.name[:1] != "*"):
        if directive := _DIRECTIVE.fullmatch(name):
            scopes.template.use(uses.COMPONENT, f"[{directive[1] or directive[2]}]", tag.start)
        if name.startswith("*"):
            _clauses(scopes, code, at)
        elif name.startswith("let-"):
            scopes.bind(name[4:], None)
        elif name.startswith(("[", "(")):
            scopes.read(code, at)
        else:
            for found in _INTERPOLATION.finditer(code):
                scopes.read(found[1], at + found.start(1))


def _clauses(scopes: Scopes, code: str, at: int) -> None:
    """Read what a structural directive or a block is given: `let a of list; track a.id`."""
    subject = None
    for clause in re.finditer(r"[^;]+", code):
        words, start = _LABEL.sub(uses.blanked, clause[0]), at + clause.start()
        if loop := _LOOP.match(words):
            listed = scopes.read(words[loop.end() :], start + loop.end()).first
            scopes.bind(loop[1], uses.each(listed))
            continue
        alias = _ALIAS.search(words)
        subject = scopes.read(words[: alias.start()] if alias else words, start).first or subject
        if alias:
            scopes.bind(alias[1] or alias[2], subject if alias[1] else None)
