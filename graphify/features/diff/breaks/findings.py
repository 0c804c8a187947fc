"""The two kinds of finding: what is provably broken, and what a person has to check."""

from __future__ import annotations

from typing import NamedTuple

# The causes of a broken reference. docs/diff.md describes them.
REMOVED, MOVED, UNREACHABLE = "removed", "moved", "unreachable"
PRIVATE, ARGUMENTS, NONEXISTENT = "private", "arguments", "nonexistent"
ABSTRACT, OVERRIDE = "abstract", "override"
#: The relation of a finding on a definition, not on a use.
DEFINES = "defines"


class Finding(NamedTuple):
    path: str
    lines: tuple[int, ...]
    source: str
    #: The id of what was meant: the base's if that is gone, and "" if it never existed.
    target: str
    #: As the source spells it.
    name: str
    relation: str
    cause: str
    #: The target's new id, if it moved.
    moved_to: str = ""
    #: What the use gets wrong, in words that follow the target and "which"; "" if it is just gone.
    detail: str = ""
    #: Why it cannot be proved; "" if it is broken.
    doubt: str = ""


class Findings(NamedTuple):
    broken: list[Finding]
    to_check: list[Finding]
