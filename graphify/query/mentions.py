"""Every line that spells a name, and what the name means there."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from graphify.languages.registry import LANGUAGES
from graphify.model import ids, kinds
from graphify.model.graph import EXTERNAL, FileGraph, Node
from graphify.model.media import is_media
from graphify.model.text import decode, is_binary
from graphify.query.graph import Graph

#: From paths to (path, content), where None stands for a file that cannot be read.
Read = Callable[[Iterable[str]], Iterable[tuple[str, bytes | None]]]
#: From a name to the paths and contents of the files that may spell it.
Search = Callable[[str], Iterable[tuple[str, bytes | None]]]

# The kinds of mention.
POSSIBLE = "possible"
WORD = "word"  # Probably a local or a word of a sentence: an ordinary word in parsed code.
COMMENT = "comment"  # Or a line of a document.
OWN = "own"  # A known use that the answer leaves out, as a class's use of itself.
NAMESAKE = "namesake"  # It is known to mean something else.

#: Media, archives, compiled files and translations. They are many and large, and use no code.
_NOT_CODE = (
    ".ico", ".svg", ".ttf", ".otf", ".eot", ".woff", ".woff2", ".zip", ".gz", ".jar", ".whl",
    ".so", ".pyc", ".mo", ".po", ".xlf", ".xliff",
)  # fmt: skip
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]")
_COMMENT = re.compile(r"\s*(?:#(?![\[{]|define|if)|//|/\*|\*(?:[\s/]|$)|<!--|\{#|\{\{--|--\s|;)")
_BEFORE_NAME = r"""(?:["'][\w.:\\/@#-]*|(?<![\w:]):)(?<![\w-])"""
_AFTER_NAME = r"""(?:\.\w+)*(?:["']|\s*[,)\]]|$)"""


class Mention(NamedTuple):
    path: str
    lines: tuple[int, ...]


class Mentions(NamedTuple):
    #: The possible uses.
    found: list[Mention]
    #: Kind -> the mentions of each other kind that there are.
    others: Mapping[str, list[Mention]]
    #: The files that could not be searched, as they are too large or unreadable.
    unread: list[str]


def may_hold_code(path: str) -> bool:
    return not path.lower().endswith(_NOT_CODE) and not is_media(path)


def is_compound(name: str) -> bool:
    """Whether a name is made of several words, and so is unlikely to be written by chance."""
    return _COMPOUND.search(name) is not None


def is_comment(row: str) -> bool:
    return _COMMENT.match(row) is not None


def is_in_string(row: str, name: str) -> bool:
    """Whether a string or a symbol is the name, or a dotted path to it, and no sentence."""
    return re.search(_BEFORE_NAME + re.escape(name) + _AFTER_NAME, row) is not None


def meanings(file: FileGraph, name: str) -> dict[int, set[str]]:
    """Return line -> the ids that a name is bound to there, or the reasons why it is not."""
    found = defaultdict(set)
    for node in (*file.nodes, *file.fields):
        if node.name == name:
            found[node.line].add(node.id)
    for edge in (*file.edges, *file.accesses):
        if name in edge.target and _last_name(edge.target) == name:
            for line in edge.lines:
                found[line].add(edge.target)
    for use in file.unresolved:
        if use.name == name:
            for line in use.lines:
                found[line].add(use.reason)
    return dict(found)


def _last_name(id: str) -> str:
    return ids.short_name(id).rpartition(".")[2].partition("~")[0]


def holder(file: FileGraph, line: int) -> str:
    """Return the id of the innermost node around a line."""
    around = [node for node in file.nodes if node.line <= line <= node.end_line]
    return max(around, key=lambda node: (node.line, len(node.id))).id if around else file.path


def mentions(
    graph: Graph, subject: Node, search: Search, listed: Mapping[str, Collection[int]]
) -> Mentions:
    """Search the project for the subject's name, but for the lines that are `listed` already."""
    is_always_bound = ids.is_external(subject.id) or subject.is_prose
    found: dict[str, list[Mention]] = {}
    unread = []
    word, name = subject.name.encode(), re.escape(subject.name)
    # With the name first, the search skips ahead to it.
    pattern = re.compile(rf"{name}(?<!\w{name})(?!\w)")
    for path, content in search(subject.name):
        if is_always_bound and (file := graph.file(path)) and file.status == "parsed":
            continue
        if content is None:
            unread.append(path)
        elif word in content or content.startswith(_UTF16_MARKS):
            rows = dict(_rows(decode(content), pattern))
            if rows := {n: row for n, row in rows.items() if n not in listed.get(path, ())}:
                for kind, lines in _by_kind(graph, subject, path, rows, pattern).items():
                    found.setdefault(kind, []).append(Mention(path, tuple(lines)))
    return Mentions(found.pop(POSSIBLE, []), dict(sorted(found.items())), unread)


def _rows(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that matches."""
    number, start, end = 1, 0, 0
    while (found := pattern.search(text, end)) and (end or not is_binary(text)):
        number += text.count("\n", start, found.start())
        start = text.rfind("\n", 0, found.start()) + 1
        end = text.find("\n", start) + 1 or len(text) + 1
        yield number, text[start : end - 1]


def _by_kind(
    graph: Graph, subject: Node, path: str, rows: Mapping[int, str], pattern: re.Pattern[str]
) -> dict[str, list[int]]:
    info = graph.file(path)
    language = LANGUAGES.get(info.language) if info else None
    is_prose = language and language.is_prose and not language.host
    if is_prose or all(map(is_comment, rows.values())):
        return {COMMENT: [*rows]}
    is_code = bool(info and info.status == "parsed" and language and not language.host)
    file = next(iter(graph.graphs([path])), None)
    meant = meanings(file, subject.name) if file else {}
    if path == ids.split_id(subject.id)[0] and subject.kind != "file":
        # Decorators may stand between the start of a definition and its name.
        own = next((n for n in rows if subject.line <= n <= subject.end_line), 0)
        if own == subject.line or (own not in meant and subject.kind not in kinds.VARIABLES):
            rows = {n: row for n, row in rows.items() if n != own}
    by_kind = defaultdict(list)
    for number, row in rows.items():
        times = len(pattern.findall(row)) - (f"{subject.name} as {subject.name}" in row)
        kind = _bound(subject, meant.get(number, set()), times)
        by_kind[kind or _unbound(subject, row, is_code and file is not None)].append(number)
    return by_kind


def _bound(subject: Node, meant: set[str], times: int) -> str:
    """Return the kind of a line that has the name so many `times`, if the graph knows each."""
    if subject.id in meant:
        return OWN
    # What an outside library hands back may be the project's own object.
    known = [m for m in meant if ids.SEPARATOR in m or ids.is_external(m) or m == EXTERNAL]
    if EXTERNAL in meant and is_compound(subject.name):
        return ""
    return NAMESAKE if len(known) == len(meant) >= times else ""


def _unbound(subject: Node, row: str, is_code: bool) -> str:
    if is_comment(row):
        return COMMENT
    name = subject.name
    if not is_code or is_compound(name) or is_in_string(row, name):
        return POSSIBLE
    is_member = subject.kind in kinds.MEMBERS or subject.kind == "field"
    if is_member and re.search(rf"(?:\.|->|::\$?){re.escape(name)}\b", row):
        return POSSIBLE
    return WORD
