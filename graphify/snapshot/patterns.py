"""Patterns in .gitignore's syntax, matched against one file or folder at a time.

Git decides folder by folder, and a pattern that names a folder says nothing of the files in it.
Layering several ignore files needs exactly that. pathspec 1.1 judges only whole paths, and differs
from git on `a/` followed by `!a/x`. The tests compare this module with git on random patterns.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

_TOKEN = r"\\.|\*+|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]\\])*+\]|."
_MEMBER = r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?"
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_NEVER = "(?!)"


class Pattern(NamedTuple):
    #: The folder of its ignore file.
    folder: str
    #: Without a slash at either end.
    glob: str
    #: Whether the glob is a path from the folder, rather than a name at any depth.
    anchored: bool
    negated: bool
    folders_only: bool

    def __str__(self) -> str:
        """Spell it for an ignore file at the top of the tree."""
        path = literal(self.folder) + ("" if self.anchored else "**/") + self.glob
        return f"{'!' * self.negated}/{path}{'/' * self.folders_only}"


def literal(path: str) -> str:
    """Return the glob that matches this path alone."""
    return "".join(f"\\{char}" if char in "\\*?[ " else char for char in path)


def parse(lines: Iterable[str], folder: str = "") -> list[Pattern]:
    """Return the patterns of an ignore file that lies in `folder`."""
    patterns = []
    for line in lines:
        text = line.rstrip(" ")
        if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
            text += " "
        glob = text.removeprefix("!").removesuffix("/")
        if glob and not text.startswith("#"):
            flags = "/" in glob, text[0] == "!", text[-1] == "/"
            patterns.append(Pattern(folder, glob.removeprefix("/"), *flags))
    return patterns


class Matcher:
    """Patterns in rising order of precedence, for paths below the folders of them all."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._patterns = [*patterns][::-1]

    @cached_property
    def _regexes(self) -> list[re.Pattern[str]]:
        """One for whole paths and one for bare names. In both, pattern n sets the group n + 1."""
        return [
            re.compile(
                "|".join(
                    _translate(p) if p.anchored == anchored else f"{_NEVER}()"
                    for p in self._patterns
                ),
                re.DOTALL,
            )
            for anchored in (True, False)
        ]

    def ignores(self, path: str) -> bool | None:
        """Return the last match's verdict, or None without one. A folder ends in a slash."""
        if not self._patterns:
            return None
        # A NUL marks a folder, so that `a/*` cannot match `a/` with an empty name.
        text = f"{path[:-1]}\0" if path[-1] == "/" else path
        paths, names = self._regexes
        by_path, by_name = paths.fullmatch(text), names.fullmatch(text, text.rfind("/") + 1)
        if not by_path and not by_name:
            return None
        group = min(found.lastindex or 0 for found in (by_path, by_name) if found)
        return not self._patterns[group - 1].negated


def _translate(pattern: Pattern) -> str:
    tokens = re.findall(_TOKEN, pattern.glob, re.DOTALL)
    segments: list[list[str]] = [[]]
    for token in tokens:
        if token in ("/", "\\/"):
            segments.append([])
        else:
            segments[-1].append(token)
    *folders, name = segments
    regex = re.escape(pattern.folder) if pattern.anchored else ""
    regex += "".join("(?:[^/]+/)*" if _any_depth(s) else f"{_segment(s)}/" for s in folders)
    regex += r"[^\0]+" if _any_depth(name) else _segment(name)
    # The empty group tells which pattern matched. At the end, it costs the others nothing.
    return regex + (r"\0()" if pattern.folders_only else r"\0?()")


def _any_depth(segment: list[str]) -> bool:
    return len(segment) == 1 and segment[0].startswith("**")


def _segment(tokens: list[str]) -> str:
    runs = [""]
    for token in tokens:
        if token[0] == "*":
            runs.append("")
        else:
            runs[-1] += _character(token)
    if len(runs) == 1:
        return runs[0]
    # The leftmost place is always right for a run between stars, so never try another:
    # backtracking would take for ever on `*a*a*a*a*a*a*b`.
    middle = "".join(rf"(?>[^/\0]*?{run})" for run in runs[1:-1])
    return rf"{runs[0]}{middle}[^/\0]*{runs[-1]}"


def _character(token: str) -> str:
    if token == "?":
        return r"[^/\0]"
    if token in ("[", "\\"):
        return _NEVER  # Left open, which git never matches.
    if token[0] != "[":
        return re.escape(token[-1])
    negated = token[1] in "!^"
    members = ""
    for name, first, last in re.findall(_MEMBER, token[1 + negated : -1], re.DOTALL):
        if name and name not in _CLASSES:
            return _NEVER
        members += _CLASSES[name] if name else re.escape(first)
        if last > first:
            members += f"-{re.escape(last)}"
    return rf"(?![/\0])[{'^' * negated}{members}]"
