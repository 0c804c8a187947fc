"""Models and enums with their fields. Attributes such as `@map("x")` are decorators."""

from __future__ import annotations

import re

from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//.*')
_BLOCK = re.compile(r"(?ms)^[ \t]*(model|view|type|enum)\s+(\w+)\s*\{(.*?)^[ \t]*\}")
_FIELD = re.compile(r"\s*(\w+)\s+(\w+)")
_ATTRIBUTE = re.compile(r'@(map|schema|ignore)\b(?:\(\s*(?:name:\s*)?"([^"]*)")?')
_KINDS = {"model": "class", "view": "class", "type": "struct", "enum": "enum"}
_SCALARS = "String Boolean Int BigInt Float Decimal DateTime Json Bytes Unsupported"


def read(text: str) -> Facts:
    outline, code = Outline(text), _COMMENT.sub(lambda found: found[1] or "", text)
    details: dict[str, tuple[Expr, tuple[Expr, ...]]] = {}
    for block in _BLOCK.finditer(code):
        first, lines = code.count("\n", 0, block.start()) + 1, block[3].split("\n")
        key = outline.define(block[2], _KINDS[block[1]], first, first + len(lines) - 1)
        own = " ".join(line for line in lines if line.lstrip().startswith("@@"))
        details[key] = (None, _attributes(own))
        for number, line in enumerate(lines if block[1] != "enum" else (), first):
            if field := _FIELD.match(line):
                type = None if field[2] in _SCALARS.split() else ex.instance(ex.name(field[2]))
                name = outline.define(field[1], "field", number, owner=key, signature=line.strip())
                details[name] = (type, _attributes(line))
                if type:
                    outline.use(key, "references", type, number, "type")
    facts = outline.facts()
    for key, (type, decorators) in details.items():
        facts.interface[key] = (facts.interface[key][0]._replace(type=type, decorators=decorators),)
    return facts


def _attributes(text: str) -> tuple[Expr, ...]:
    found = _ATTRIBUTE.findall(text)
    return tuple(ex.call(ex.name(f"@{name}"), (ex.literal(given, None),)) for name, given in found)
