"""Words of a text that may name a symbol. `symbols.py` finds out which of them do."""

from __future__ import annotations

import re

from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex

#: Any language whose rules are this folder's.
LANGUAGE = "markdown"

# How firmly the text says that a word is a symbol.
WORD = "word"  # It is only set as code, as the names of options and fields are too.
SYMBOL = "symbol"  # It has parentheses, or a role or a directive names it.

_NAME = r"[A-Za-z_$][\w$]*"
_JOINT = r"\.|::|->|#|\\"
_DOTTED = rf"{_NAME}(?:(?:{_JOINT}){_NAME})*"
_SPAN = re.compile(rf"(?:[@~.#\\]|new |await )?({_DOTTED}[!?]?)(\(.*\))?;?")
# An address is matched only to be passed over.
_IN_TEXT = re.compile(rf"(?<![\w$./@\\-])(?:\w+://\S*|({_DOTTED})(\(\))?(?![\w$/@]|-\w))")
_COMPOUND = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w\w\.\w\w")
_LONGEST = 200


def mention_words(outline: Outline, source: str, text: str, line: int = 1) -> None:
    """Add the mentions in a stretch of plain text, which starts on `line`, to the node `source`.

    Only what no sentence would hold counts: snake_case, CamelCase, `name()` and dotted names.
    """
    for number, row in enumerate(text.split("\n"), line):
        for found in _IN_TEXT.finditer(row):
            name, called = found.groups()
            if name and (called or is_compound(_dotted(name))):
                mention(outline, source, name, number, SYMBOL if called else WORD)


def mention_code(
    outline: Outline, source: str, code: str, line: int, how: str = WORD, module: str = ""
) -> None:
    """Add the mention that text set as code is, if all of it is one name or one call."""
    if len(code) <= _LONGEST and (found := _SPAN.fullmatch(code.strip())):
        mention(outline, source, found[1], line, SYMBOL if found[2] else how, module)


def mention(
    outline: Outline, source: str, name: str, line: int, how: str = SYMBOL, module: str = ""
) -> None:
    """Add a reference to the one symbol with this name, looking in `module` first."""
    target = ex.foreign(_dotted(name), LANGUAGE, (how, module))
    outline.use(source, "references", target, line, "mention")


def is_compound(name: str) -> bool:
    """Whether a name is spelt as no word of a sentence is."""
    return _COMPOUND.search(name) is not None


def _dotted(name: str) -> str:
    return re.sub(_JOINT, ".", name)
