"""Reads reStructuredText with Sphinx's roles and directives, line by line.

Docutils is not used: it runs directives, some of which read files, and it drops the content of
those that only Sphinx knows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.prose.mentions import SYMBOL
from graphify.languages.prose.page import DOC, LABEL, MODULE, URL, Heading, Page
from graphify.model.facts import Facts

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?(?:\w+:)?([\w-]+) ?::(?: +(.*))?")
_TARGET = re.compile(r"\.\. +_`?([^`]+?)`?:(?: +(.*))?")
_INLINE = re.compile(
    r"(?<![\w`])(?:``(?P<literal>[^`]+)``"
    r"|(?::(?:\w{1,20}:)?(?P<role>[\w-]{1,30}):)?`(?P<text>[^`]+)`(?P<link>_{0,2}))"
)
_TITLED = re.compile(r"(.*)<([^<>]+)>", re.S)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Directives whose content is not prose.
_VERBATIM = _words(
    "code code-block sourcecode doctest testcode testoutput testsetup testcleanup ipython math raw"
    " graphviz mermaid productionlist console"
)
_DESCRIBING = _words(
    "class exception function decorator method classmethod staticmethod attribute property data"
    " struct macro type"
)
_SYMBOL_ROLES = _words("class exc func deco meth attr data const obj any struct macro type member")


def read(text: str) -> Facts:
    lines = [line.expandtabs().rstrip() for line in text.split("\n")]
    page = Page(text, list(headings(lines)))
    _Body(page, lines).read()
    return page.outline.facts()


def headings(lines: list[str]) -> Iterator[Heading]:
    """A style of adornment has the level at which it is first met."""
    styles: dict[tuple[str, bool], int] = {}
    free = 0  # The first line that no heading has taken.
    for at in range(1, len(lines)):
        under, title = lines[at], lines[at - 1]
        if at <= free or not title or not _ADORNMENT.fullmatch(under):
            continue
        overlined = at - 2 >= free and lines[at - 2] == under
        start = at - 2 if overlined else at - 1
        fits = len(under) >= min(4, len(title.strip())) and not _ADORNMENT.fullmatch(title)
        apart = start == free or lines[start - 1][:1] in ("", " ") or lines[start - 1][:3] == ".. "
        if fits and apart and (overlined or not title.startswith((" ", ".. "))):
            level = styles.setdefault((under[0], overlined), len(styles))
            yield Heading(level, _INLINE.sub(_shown, title), start + 1)
            free = at + 1


def _shown(markup: re.Match[str]) -> str:
    text = markup["literal"] or markup["text"]
    titled = None if markup["literal"] else _TITLED.fullmatch(text)
    return titled[1].strip() or titled[2] if titled else text.lstrip("~")


def _target(text: str) -> str:
    """`title <target>` or `target`, on one line."""
    titled = _TITLED.fullmatch(text)
    return " ".join((titled[2] if titled else text).split())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Body:
    """One pass over the lines. Places count from 0, and the page's lines from 1."""

    def __init__(self, page: Page, lines: list[str]) -> None:
        self._page, self._lines = page, lines
        self._module = ""
        #: Labels that wait for whatever follows them.
        self._labels: list[str] = []

    def read(self) -> None:
        at = 0
        while at < len(self._lines):
            line = self._lines[at].lstrip()
            if not line:
                at += 1
            elif target := _TARGET.fullmatch(line):
                if target[2]:
                    self._page.link(URL, target[2], at + 1)
                else:
                    self._labels.append(target[1])
                at += 1
            elif directive := _DIRECTIVE.fullmatch(line):
                if directive[1] != "index":
                    self._place_labels(at)
                at = self._directive(directive[1], directive[2] or "", at)
            elif line == ".." or (line.startswith(".. ") and not line.startswith(".. [")):
                at = self._block_end(at, _indent(self._lines[at]))  # A comment.
            else:
                self._place_labels(at)
                at = self._paragraph(at)
        self._place_labels(at)

    def _place_labels(self, at: int) -> None:
        for label in self._labels:
            self._page.label(label, at + 1)
        self._labels = []

    def _block_end(self, at: int, indent: int) -> int:
        """The first line after this one that is indented no further than `indent`."""
        for end in range(at + 1, len(self._lines)):
            if self._lines[end] and _indent(self._lines[end]) <= indent:
                return end
        return len(self._lines)

    def _entries(self, at: int) -> Iterator[tuple[str, int]]:
        """The lines of a directive's content, without its options."""
        for place in range(at + 1, self._block_end(at, _indent(self._lines[at]))):
            if (entry := self._lines[place].strip()) and not entry.startswith((":", "..")):
                yield entry, place + 1

    def _directive(self, name: str, argument: str, at: int) -> int:
        page = self._page
        if name == "toctree":
            for entry, line in self._entries(at):
                page.link(DOC, _target(entry), line, "toctree")
        elif name == "autosummary":
            for entry, line in self._entries(at):
                page.code(entry, line, SYMBOL, self._module)
        elif name in ("include", "literalinclude"):
            page.link(URL, argument, at + 1, "include")
        elif name in ("module", "currentmodule", "automodule"):
            self._module = "" if argument == "None" else argument
            if name != "currentmodule":
                page.link(MODULE, argument, at + 1, "mention")
            return at + 1
        elif name.removeprefix("auto") in _DESCRIBING:
            page.code(argument, at + 1, SYMBOL, self._module)
            return at + 1
        elif name not in _VERBATIM:
            return self._paragraph(at, directive=True)
        return self._block_end(at, _indent(self._lines[at]))

    def _paragraph(self, start: int, directive: bool = False) -> int:
        lines, end = self._lines, start + 1
        while end < len(lines) and lines[end] and not lines[end].lstrip().startswith(".. "):
            end += 1
        text = "\n".join(lines[start:end])
        if not text.lstrip().startswith(">>>"):
            line, counted = start + 1, 0
            for found in _INLINE.finditer(text):
                line, counted = line + text.count("\n", counted, found.start()), found.start()
                self._inline(found, line)
        last = lines[end - 1]
        announces_code = last.endswith("::") and not _ADORNMENT.fullmatch(last.lstrip()[1:])
        if announces_code and not (directive and end == start + 1):
            # What is indented past a list item's text is code; the item's own text is not.
            marker = re.match(r" *(?:(?:[-*+]|\d+\.|#\.) +)?", last)
            return self._block_end(end - 1, marker.end() if marker else 0)
        return end

    def _inline(self, found: re.Match[str], line: int) -> None:
        page, role, text = self._page, found["role"], found["text"]
        if found["literal"] or role in ("code", "file"):
            page.code(found["literal"] or text, line)
        elif found["link"]:
            page.link(URL, _target(text) if text.endswith(">") else f"#{text}", line)
        elif role in _SYMBOL_ROLES:
            page.code(_target(text), line, SYMBOL, self._module)
        elif role == "mod":
            page.link(MODULE, _target(text).lstrip("~"), line, "mention")
        elif role in ("doc", "ref", "numref", "download"):
            page.link({"doc": DOC, "download": URL}.get(role, LABEL), _target(text), line)
        elif not role:
            page.code(text, line)
