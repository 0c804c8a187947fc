"""What single-file components share: a script that is a module, and a template that sees it.

A template is turned into JavaScript and parsed apart, so that a fault in it costs no definition.
"""

from __future__ import annotations

import re
from typing import Any

from graphify.languages.embedded.markup import Tag
from graphify.languages.embedded.program import Parse, Program, extended, with_note
from graphify.languages.javascript.state import COMPONENT, IN_TEMPLATE
from graphify.languages.shared.located import Lines
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts, Reference
from graphify.model.graph import USES_COMPONENT

_DIALECTS = {
    **dict.fromkeys(("", "js", "jsx", "javascript", "babel"), "javascript"),
    **dict.fromkeys(("ts", "typescript"), "typescript"),
    "tsx": "tsx",
}
_ALIASES = re.compile(r"\s*(\{.*\}|\[.*\]|[^,]*)\s*(?:,(.*))?", re.DOTALL)


class Template(Program):
    def __init__(self, lines: Lines) -> None:
        super().__init__(lines)
        self._uses: list[Reference] = []
        self.add("async () => {", 0)

    def expression(self, code: str, at: int) -> None:
        self.add(f";[{code}", at)  # An array may also be empty, or hold `...rest`.
        self.add("];", at + len(code))

    def loop(self, aliases: str, collection: str, at: int) -> None:
        """Open a block in which the first alias is an element of the collection."""
        found = _ALIASES.match(aliases)
        assert found
        item, others = found[1].strip() or "_", (found[2] or "").strip()
        self.add(f"for (const {item} of (", at, spread=False)
        self.add(collection, at)
        self.add(f")) {{ let {others};" if others else ")) {", at, spread=False)

    def use(self, relation: str, target: Expr, at: int, context: str) -> None:
        self._uses.append(Reference("", relation, target, context, (self.lines.at(at),)))

    def component(self, name: str, at: int) -> None:
        first, *members = name.split(".")
        target: Expr = (COMPONENT, first)
        for member in members:
            target = ex.member(target, member)
        self.use(USES_COMPONENT, target, at, "template")

    def joined(self, script: Facts, parse: Parse, language: str) -> Facts:
        """Return the script's facts with the template's references, which are the file's own."""
        self.add("}", 0)
        facts = self.read(parse, language)
        references = [
            r._replace(source="", target=_from_template(r.target), context=r.context or "template")
            for r in facts.references
            if r.relation == "calls" or _is_named(r.target)
        ]
        return extended(script, [*references, *self._uses], facts.problem)


class Component:
    def __init__(self, text: str) -> None:
        lines = Lines(text)
        self.script, self.template = Program(lines), Template(lines)
        self.language = "javascript"
        self.problem = ""

    def add_script(self, tag: Tag, code: str) -> None:
        dialect = _DIALECTS.get(tag.text("lang"))
        if dialect is None:
            self.problem = f"unsupported language: a script in {tag.text('lang')}"
            return
        if dialect != "javascript":
            self.language = dialect
        if source := tag.text("src"):
            self.template.use("imports_from", ex.module(source), tag.start, "import")
        if tag.content:
            self.script.add(code, tag.content.start)
            self.script.add(";", tag.end - 1)

    def facts(self, parse: Parse) -> Facts:
        script = with_note(self.script.read(parse, self.language), "module", [True])
        return extended(self.template.joined(script, parse, self.language), problem=self.problem)


def _is_named(target: Expr) -> bool:
    return bool(target and target[0] != ex.DECLARED)


def _from_template(part: Any) -> Any:
    """Mark the free names of an expression. What the template declares has no nodes."""
    if not isinstance(part, tuple):
        return part
    if len(part) > 1 and isinstance(part[1], str):
        if part[0] == ex.NAME:
            return (IN_TEMPLATE, part[1])
        if part[0] in (ex.DECLARED, ex.SELF, ex.OWN_CLASS, ex.SUPER):
            return ex.local(ex.last_name(part))
    return tuple(map(_from_template, part))
