"""What readers of manifests share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

import orjson

from graphify.model.facts import Declaration, Facts

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')


def read_json(text: str) -> dict[str, Any]:
    """Parse a JSON object that may have comments and trailing commas. Raises ValueError."""
    return table(orjson.loads(plain_json(text).rstrip() or "{}"))


def plain_json(text: str) -> str:
    """The text without comments and trailing commas, every line in its place."""
    for pattern in (_COMMENT, _TRAILING_COMMA):
        text = pattern.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return text


def read_xml(text: str) -> Element:
    """Parse XML, and take the namespaces off its tags. Raises ValueError."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def table(value: Any) -> dict[str, Any]:
    """The value if it is a table, else an empty one: a manifest may hold anything anywhere."""
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> tuple[str, ...]:
    """The strings in a value that should be a string or a list of them."""
    items = value if isinstance(value, list) else [value]
    return tuple(item for item in items if isinstance(item, str))


def matches(glob: str, path: str) -> bool:
    """Whether a path fits a glob, in which only `**` stands for several folders."""
    names = path.split("/")
    ends = {0}
    for part in glob.split("/"):
        if part == "**":
            ends = set(range(min(ends, default=len(names) + 1), len(names) + 1))
        else:
            part = part.replace("[", "[[]")
            ends = {at + 1 for at in ends if at < len(names) and fnmatchcase(names[at], part)}
    return len(names) in ends


def facts_of(notes: Mapping[str, Iterable[Any]]) -> Facts:
    """The facts of a file that only holds notes for the rules."""
    rows = {
        f"#{name}": tuple(Declaration("note", value=value) for value in values)
        for name, values in notes.items()
    }
    return Facts({key: row for key, row in rows.items() if row})
