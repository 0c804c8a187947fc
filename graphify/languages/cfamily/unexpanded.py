"""What macros and headers that were not read may declare, which limits what `diff` can prove."""

from __future__ import annotations

import re

from graphify.languages.cfamily import includes
from graphify.languages.cfamily.names import STANDARD_PREFIXES
from graphify.languages.checks import Program, is_closed
from graphify.languages.values import AS_VALUE, Symbol
from graphify.model import expressions as ex
from graphify.model import kinds

#: A line of a class that is a macro or an `#include`.
_MEMBER_MACRO = re.compile(
    r"^\s*(?:#\s*(include)|(_*[A-Z][A-Za-z]*_[A-Z0-9_]+|[A-Z]{4,}|__\w+|\w+_group)"
    r"\s*(?:\(|;?\s*$))",
    re.MULTILINE,
)
#: Macros that by convention declare only special members.
_SPECIAL_MEMBERS = re.compile(r"DISALLOW_|_COPY|COPYABLE|GUARDED_BY|LOCKS?_")
_PASTED = re.compile(r"(\w{3,})\s*##|##\s*(\w{3,})")
#: Their names are in mixed case, as a project's are.
_SYSTEM_LIBRARIES = ("c/windows", "c/winsock2")


def has_macros(program: Program, type: Symbol) -> bool:
    """Whether a macro may give a class, or an ancestor, further members or friends."""
    return any(
        not _SPECIAL_MEMBERS.search(match[0]) and match[2] != each.symbol.name
        for each in program.ancestors(type)
        if each.symbol.id and each.symbol.kind != "enum"
        for match in _MEMBER_MACRO.finditer(program.text(each.symbol.id))
    )


def has_known_bases(program: Program, type: Symbol) -> bool:
    """Whether every ancestor is a class of the project, and none a template's parameter."""
    above = [each.symbol for each in program.ancestors(type)]
    bases = [(s.path, base) for s in above for d in s.declarations for _, base in d.bases]
    found = [program.resolve(*base) for base in bases]
    return is_closed(program, type) and all(v and v[0].symbol.kind in kinds.CLASSES for v in found)


def type_lacks(program: Program, type: Symbol, name: str) -> bool:
    """Whether all of a type's members are written out, and none has this name."""
    ancestors = [each.symbol for each in program.ancestors(type)]
    hints = re.compile(rf"\b{re.escape(name)}\b|operator\s*->|#\s*include|^\s*\w+\(\w+\)$", re.M)
    return (
        has_known_bases(program, type)
        and all(each.id and len(each.declarations) == 1 for each in ancestors)
        and not any(hints.search(program.text(each.id)) for each in ancestors)
        and not has_macros(program, type)
    )


def unit_lacks(program: Program, path: str, name: str) -> bool:
    """Whether a file only calls a name, and none of its project's headers can declare it."""
    files = includes.closure(program, path)
    if len(files) == 1 or not all(_is_in_sight(program, file) for file in files):
        return False
    own, *headers = map(program.text, files)
    word = re.escape(name)
    if re.search(rf"\b{word}\b(?!\s*\()", own) or any(name in text for text in headers):
        return False
    pieces = (piece for text in (own, *headers) for m in _PASTED.findall(text) for piece in m)
    return not any(piece and piece in name for piece in pieces)


def is_named_like_project(program: Program, path: str, name: str) -> bool:
    """Tell a name from the many that standard headers declare, by its case or its prefix."""
    if name not in (name.lower(), name.upper()):
        return not name.startswith("_")
    prefix, separator, _ = name.partition("_")
    if not prefix or not separator or prefix in STANDARD_PREFIXES:
        return False
    declared = re.compile(rf"^\w[\w *]*[ *]({prefix}_\w+)\(", re.MULTILINE)
    headers = includes.closure(program, path)[1:]
    return any(declared.search(program.text(header)) for header in headers)


def _is_in_sight(program: Program, path: str) -> bool:
    """Whether a file was read in full, and includes only the project's and standard headers."""
    found = [program.evaluate(path, ex.module(s), AS_VALUE) for s in program.notes(path, "include")]
    return (
        program.is_whole(path)
        and not includes.has_foreign(program, path)
        and all(values and values[0].symbol.path not in _SYSTEM_LIBRARIES for values in found)
    )
