"""What macros and headers that were not read may declare, which limits what `diff` can prove."""

from __future__ import annotations

import re

from graphify.languages.cfamily import includes
from graphify.languages.cfamily.draft import without_comments
from graphify.languages.cfamily.names import STANDARD_PREFIXES
from graphify.languages.checks import Program, is_closed
from graphify.languages.values import AS_VALUE, Symbol
from graphify.model import expressions as ex
from graphify.model import kinds

#: A member that is an `#include`, a lone word, or a macro's call.
_MEMBER_MACRO = re.compile(
    r"(?:^|;)[ \t]*(?:#\s*include|(?!const|override|final|noexcept)\w+[ \t]*;"
    r"|[A-Z]\w*_[A-Z]+[ \t]*$|(_*[A-Z]\w*_[A-Z0-9_]+|[A-Z]{4,}|__\w+|\w+_group\w*)\s*\()",
    re.MULTILINE,
)
#: Macros that by convention declare only special members.
_SPECIAL_MEMBERS = re.compile(r"DISALLOW_|_COPY|COPYABLE|GUARDED_BY|LOCKS?_")
_BLOCK = re.compile(r"\{[^{}]*\}")
_PASTED = re.compile(r"(\w{3,})\s*##|##\s*(\w{3,})")
#: Their many names look like a project's.
_SYSTEM_LIBRARIES = ("c/windows", "c/winsock2", "c/linux", "c/mach")


def has_macros(program: Program, type: Symbol) -> bool:
    """Whether a macro may give a class, or an ancestor, further members or friends."""
    above = [each.symbol for each in program.ancestors(type)]
    own = [each for each in above if each.id and each.kind != "enum"]
    return any(program.memo((each, "macros"), _own_macros, program, each) for each in own)


def _own_macros(program: Program, type: Symbol) -> tuple[str, ...]:
    found = _MEMBER_MACRO.finditer(_members(program.text(type.id)))
    return tuple(m[0] for m in found if not _SPECIAL_MEMBERS.search(m[0]) and m[1] != type.name)


def _members(text: str) -> str:
    """A class's body, without comments and the bodies of its methods."""
    body = without_comments(text.encode()).decode(errors="replace").partition("{")[2]
    while (shorter := _BLOCK.sub(" @", body)) != body:
        body = shorter
    return body


def has_known_bases(program: Program, type: Symbol) -> bool:
    """Whether every ancestor is a class of the project, and none a template's parameter."""
    above = [each.symbol for each in program.ancestors(type)]
    bases = [(s.path, base) for s in above for d in s.declarations for _, base in d.bases]
    found = [program.resolve(*base) for base in bases]
    return is_closed(program, type) and all(v and v[0].symbol.kind in kinds.CLASSES for v in found)


def type_lacks(program: Program, type: Symbol, name: str) -> bool:
    """Whether all of a type's members are written out, and none has this name."""
    ancestors = [each.symbol for each in program.ancestors(type)]
    hints = re.compile(rf"\b{re.escape(name)}\b|operator\s*->")
    return (
        has_known_bases(program, type)
        and all(each.id and len(each.declarations) == 1 for each in ancestors)
        and not any(hints.search(program.text(each.id)) for each in ancestors)
        and not has_macros(program, type)
    )


def unit_lacks(program: Program, path: str, name: str) -> bool:
    """Whether a file only calls a name, and none of its project's headers can declare it."""
    texts = program.memo((path, "unit"), _unit, program, path)
    if len(texts) < 2:
        return False
    own, *headers = texts
    word = re.escape(name)
    if re.search(rf"\b{word}\b(?!\s*\()", own) or any(name in text for text in headers):
        return False
    rows = (row for text in texts if "##" in text for row in text.split("\n") if "##" in row)
    pieces = (piece for row in rows for pair in _PASTED.findall(row) for piece in pair)
    return not any(piece and piece in name for piece in pieces)


def is_named_like_project(program: Program, path: str, name: str) -> bool:
    """Tell a name from the many that standard headers declare, by its case or its prefix."""
    if name not in (name.lower(), name.upper()):
        return not name.startswith("_")
    prefix, separator, _ = name.partition("_")
    if not prefix.islower() or not separator or prefix in STANDARD_PREFIXES:
        return False
    return any(
        program.declares(header, other)
        for header in [*program.included(path)][1:]
        for other in re.findall(rf"{re.escape(prefix)}_\w+", program.text(header))
    )


def _unit(program: Program, path: str) -> tuple[str, ...]:
    """The texts of a file and of all that it includes; none, if any is out of sight."""
    files = program.included(path)
    is_known = all(_is_in_sight(program, file) for file in files)
    return tuple(map(program.text, files)) if is_known else ()


def _is_in_sight(program: Program, path: str) -> bool:
    """Whether a file was read in full, and includes only the project's and standard headers."""
    found = [program.evaluate(path, ex.module(s), AS_VALUE) for s in program.notes(path, "include")]
    return (
        program.is_whole(path)
        and not includes.has_foreign(program, path)
        and all(values and values[0].symbol.path not in _SYSTEM_LIBRARIES for values in found)
    )
