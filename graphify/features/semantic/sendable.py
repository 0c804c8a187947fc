"""What may be shown to a model: text for people, without its blocks of code, and no secret."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from graphify.languages.registry import Language, language_of
from graphify.model import inputs

#: Text by their extension, yet input to a program.
_MANIFEST = re.compile(
    r"(^|/)(CMakeLists|CMakeCache|conanfile|robots|runtime|meson_options"
    r"|[^/]*(requirements|constraints)[^/]*|requirements/[^/]+)\.txt$"
    r"|(^|/)templates/.*\.(txt|x?html?)$"
)
_IMAGES = (
    (re.compile(rb"\x89PNG\r\n"), "image/png"),
    (re.compile(rb"\xff\xd8\xff"), "image/jpeg"),
    (re.compile(rb"GIF8[79]a"), "image/gif"),
    (re.compile(rb"RIFF....WEBP", re.S), "image/webp"),
)

#: Blocks that draw or state something, and are no program.
_FIGURES = ("mermaid", "plantuml", "dot", "graphviz", "math")
_ELEMENT = re.compile(r"<(pre|script|style)\b.*?(?:</\1\s*>|\Z)", re.S | re.I)
_TEMPLATE = re.compile(r"\{[{%]|<%|<\?")
_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})\s*\{?([\w-]*)")
_VERBATIM = re.compile(
    r"\s*(\.\. +(code|code-block|sourcecode|doctest|test\w+|ipython|raw|parsed-literal) ?::.*"
    r"|(?!\s|\.\. ).*::)\s*"
)


def readable_as(path: str, overrides: Mapping[str, str]) -> Language | None:
    """Return a source's language; None for a file that no model gets.

    A repository's settings can take a file out, but cannot pass code off as a document.
    """
    usual, chosen = language_of(path), language_of(path, overrides)
    if not (usual and usual.is_prose and chosen and chosen.is_prose):
        return None
    return None if path.startswith(inputs.FOLDER) or _MANIFEST.search(path) else chosen


def media_type(content: bytes) -> str:
    """Return the type of an image that models take; "" for anything else."""
    return next((name for start, name in _IMAGES if start.match(content)), "")


def without_code(text: str, markup: str) -> str:
    """Blank the blocks of code, and leave every other line where it is."""
    if markup == "html":
        return _visible(text)
    lines = text.split("\n")
    for number in [number for find in _FINDERS.get(markup, (_fenced,)) for number in find(lines)]:
        lines[number] = ""
    if markup == "text" and any(line.startswith("{%") for line in lines):
        return ""  # A template.
    # In a sentence, such a tag is only being talked about.
    marked = re.sub(r"`[^`\n]*`", lambda span: span[0].replace("<", "\0"), "\n".join(lines))
    return _ELEMENT.sub(lambda found: "\n" * found[0].count("\n"), marked).replace("\0", "<")


def _visible(page: str) -> str:
    """The words of a page. A template is a program, and has none."""
    from html import unescape

    from graphify.languages.embedded.markup import End, Tag, Text, scan

    parts: list[str] = []
    at = 0
    inside = dict.fromkeys(("pre", "code", "script", "style", "textarea"), False)
    for token in scan(page):
        if isinstance(token, Tag | End) and token.name in inside:
            inside[token.name] = isinstance(token, Tag) and not token.closed
        elif isinstance(token, Text):
            around = {name for name, is_open in inside.items() if is_open}
            if not around and _TEMPLATE.search(token.text):
                return ""
            if not around or (around == {"code"} and "\n" not in token.text):
                parts += ("\n" * page.count("\n", at, token.start) or " ", unescape(token.text))
                at = token.start + len(token.text)
    return re.sub(r"[ \t]+", " ", "".join(parts)) + "\n" * page.count("\n", at)


def _markdown(lines: list[str]) -> Iterator[int]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").disable("inline")
    for token in parser.parse("\n".join(lines)):
        if token.map and token.type in ("fence", "code_block") and token.info not in _FIGURES:
            yield from range(*token.map)


def _fenced(lines: list[str]) -> Iterator[int]:
    opening, is_code = "", False
    for number, line in enumerate(lines):
        fence = _FENCE.match(line)
        if fence and not opening:
            opening, is_code = fence[1], fence[2] not in _FIGURES
        elif not opening:
            continue
        elif fence and fence[1].startswith(opening) and not fence[2]:
            opening = ""
        if is_code:
            yield number


def _indented(lines: list[str]) -> Iterator[int]:
    """The literal blocks, code directives and doctests of reStructuredText."""
    depth, in_doctest = None, False
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        in_doctest = bool(line.strip()) and (in_doctest or line.startswith(">>>", indent))
        if in_doctest or (depth is not None and (indent > depth or not line.strip())):
            yield number
        else:
            depth = indent if _VERBATIM.fullmatch(line) else None


# Within HTML or a component CommonMark sees no fence, and a plain text may be in either markup.
_FINDERS = {"markdown": (_markdown, _fenced), "rst": (_indented,), "text": (_indented, _fenced)}
