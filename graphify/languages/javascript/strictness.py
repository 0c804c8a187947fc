"""Where TypeScript's compiler holds code to the types that the graph has found."""

from __future__ import annotations

import re

from graphify.languages.checks import Program, Site
from graphify.model import expressions as ex

_TYPED_SCRIPT = re.compile(r"""<script\b[^>]*\blang=["']?(?:tsx?|typescript)\b""")
_SUPPRESSED = re.compile(r"@ts-(?:ignore|expect-error)")


def is_typed(program: Program, path: str) -> bool:
    if path.endswith((".vue", ".svelte")):
        is_typescript = bool(_TYPED_SCRIPT.search(program.text(path)))
    else:
        is_typescript = path.endswith((".ts", ".tsx", ".mts", ".cts"))
    return is_typescript and "@ts-nocheck" not in program.text(path)


def is_enforced(program: Program, site: Site) -> bool:
    """Whether a use is checked, and against what it was found to name."""
    named = site.named
    if not named or named[0] in (ex.OTHERWISE, ex.EITHER) or not is_typed(program, site.path):
        return False
    name = ex.last_name(named) if named[0] != ex.SUPER else "super"
    rows = rows_of(program, site)
    # A line that does not spell the name reaches it through a local, which has a type of its own.
    if is_suppressed(program, site) or not all(name in row for row in rows):
        return False
    text = program.text(site.path)
    return not any(_is_any(word, text) for word in receivers(rows, name))


def is_suppressed(program: Program, site: Site) -> bool:
    rows = program.text(site.path).split("\n")
    return any(_SUPPRESSED.search(row) for n in site.lines for row in rows[max(n - 2, 0) : n - 1])


def rows_of(program: Program, site: Site) -> list[str]:
    rows = program.text(site.path).split("\n")
    return [row for line in site.lines for row in rows[line - 1 : line]]


def receivers(rows: list[str], name: str) -> set[str]:
    """The words that stand before `.name`."""
    pattern = re.compile(rf"([\w$]+)[?!]?\.{re.escape(name)}\b")
    return {word for row in rows for word in pattern.findall(row)}


def _is_any(variable: str, text: str) -> bool:
    """Whether the compiler takes a variable as `any`, where the graph goes by its value."""
    word = re.escape(variable)
    declared = rf"\b{word}[?!]?: *(?:any|unknown)\b[^=,;)\n]*=|\b(?:let|var) {word} *(?:;|\r?$)"
    return bool(re.search(declared, text, re.MULTILINE))
