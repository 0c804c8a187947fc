"""PHP files, and the scripts in the HTML that they print outside their `<?php` blocks."""

from __future__ import annotations

import re

from graphify.languages.embedded.program import Parse
from graphify.model.facts import Facts

_HAS_SCRIPT = re.compile(r"<script|\son[a-z]+\s*=\s*[\"']", re.IGNORECASE)
# `?>` ends a block even in a line's comment, but not in a string.
_BLOCK = re.compile(
    r"""<\?(?:[^?'"/\#<]+
    | '(?:[^'\\]+|\\.)*+' | "(?:[^"\\]+|\\.)*+" | /\*.*?\*/ | (?://|\#(?!\[))(?:[^?\n]|\?(?!>))*+
    | <<<[ ]*['"]?(\w+)['"]?\n.*?^[ \t]*\1\b
    | (?!\?>).)*+(?:\?>)?""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CONTROL = re.compile(r"<\?(?:php)?\s*(?:\}|/[/*]|\$\w+\s*=|(?:if|else|end|for|while|switch|case))")


def read(text: str, parse: Parse) -> Facts:
    facts = parse("php", text)
    if ("?>" not in text and text.startswith("<?")) or not _HAS_SCRIPT.search(text):
        return facts
    from graphify.languages.embedded.scripts import VALUE, with_scripts

    def blanked(block: re.Match[str]) -> str:
        return ("" if _CONTROL.match(block[0]) else VALUE) + "\n" * block[0].count("\n")

    return with_scripts(facts, _BLOCK.sub(blanked, text), parse)
