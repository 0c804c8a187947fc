"""What the readers of documents share: sections, their anchors, and the kinds of links."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from graphify.languages.prose.mentions import LANGUAGE, WORD, mention_code, mention_words
from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex

# How a link names its target.
URL = "url"  # A relative address, perhaps with an anchor.
WIKI = "wiki"  # A page's name, wherever it lies.
DOC = "doc"  # Sphinx's name of a document: its path without the extension.
LABEL = "label"  # A Sphinx label.
MODULE = "module"  # The dotted name of a Python module.
PATH = "path"  # Text that looks like a path.

_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z\d+.-]*:|//")
_PATH = re.compile(r"[\w./@+-]*\w\.[A-Za-z]\w{0,7}")
_QUOTED = re.compile(r"`([^`]+)`")
_LONGEST_NAME = 120


class Heading(NamedTuple):
    #: Lower is further out.
    level: int
    title: str
    line: int
    #: Where it is in a source whose lines are not those of its text, such as `page 3`.
    place: str = ""


class Page:
    """A document's outline, in which a line belongs to the last heading at or above it."""

    def __init__(self, text: str, headings: Sequence[Heading]) -> None:
        self.outline = Outline(text)
        self._starts, self._sections = [0], [""]
        headings = [heading for heading in headings if _name(heading.title)]
        owners: list[tuple[int, str]] = []
        repeats: Counter[str] = Counter()
        for heading, end in zip(headings, _ends(text, headings), strict=True):
            while owners and owners[-1][0] >= heading.level:
                owners.pop()
            owner = owners[-1][1] if owners else ""
            section = self.outline.define(
                _name(heading.title),
                "heading",
                heading.line,
                end,
                owner=owner,
                signature=heading.place,
                distinct=True,
            )
            owners.append((heading.level, section))
            self._starts.append(heading.line)
            self._sections.append(section)
            anchor = slug(heading.title)
            self.anchor(f"{anchor}-{repeats[anchor]}" if repeats[anchor] else anchor, heading.line)
            repeats[anchor] += 1

    def section_at(self, line: int) -> str:
        return self._sections[bisect_right(self._starts, line) - 1]

    def anchor(self, name: str, line: int) -> None:
        """Let `#name` lead to the section that holds a line."""
        self.outline.note(anchor_note(name), self.section_at(line))

    def label(self, name: str, line: int) -> None:
        """Let any document reach that section by the name alone."""
        self.anchor(name, line)
        self.outline.note(LABEL, (name, self.section_at(line)))

    def link(self, how: str, target: str, line: int, context: str = "link") -> None:
        if target and not (how == URL and _OUTSIDE.match(target)):
            expression = ex.foreign(target, LANGUAGE, (how, ""))
            self.outline.use(self.section_at(line), "references", expression, line, context)

    def code(self, text: str, line: int, how: str = WORD, module: str = "") -> None:
        """Take in a code span, which may name a file or a symbol."""
        if how == WORD and len(text) < _LONGEST_NAME and _PATH.fullmatch(text):
            self.link(PATH, text, line, "mention")
        mention_code(self.outline, self.section_at(line), text, line, how, module)

    def words(self, text: str, line: int) -> None:
        """Take in a line of plain text, in which only spelling tells a name from a word."""
        for code in _QUOTED.findall(text):
            self.code(code, line)
        text = _QUOTED.sub(lambda found: found[1] if " " in found[1] else " ", text)
        for word in text.split():
            word = word.lstrip("([\"'").rstrip(".,:;!?)]\"'")
            if "." in word and len(word) < _LONGEST_NAME and _PATH.fullmatch(word):
                self.link(PATH, word, line, "mention")
        mention_words(self.outline, self.section_at(line), text, line)


def slug(title: str) -> str:
    """A heading's anchor. Sites differ in which punctuation leaves a hyphen, so runs are one."""
    return re.sub(r"[\s_-]+", "-", re.sub(r"[^\w\s-]", "", title.casefold())).strip("-")


def anchor_note(name: str) -> str:
    return f"anchor {slug(name)}"


def _name(title: str) -> str:
    # A key that starts with `#` is a note's.
    return " ".join(title.split()).lstrip("# ")[:_LONGEST_NAME].rstrip()


def _ends(text: str, headings: Sequence[Heading]) -> list[int]:
    """The last line of each section that is not blank."""
    lines = text.split("\n")
    ends = [len(lines)] * len(headings)
    unfinished: list[int] = []
    for place, heading in enumerate(headings):
        while unfinished and headings[unfinished[-1]].level >= heading.level:
            ends[unfinished.pop()] = heading.line - 1
        unfinished.append(place)
    for place, heading in enumerate(headings):
        while ends[place] > heading.line and not lines[ends[place] - 1].strip():
            ends[place] -= 1
    return ends
