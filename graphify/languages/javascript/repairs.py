"""Rewrites valid code that tree-sitter-javascript 0.25 and -typescript 0.23 cannot parse."""

from __future__ import annotations

import re

from graphify.languages.syntax import Parse, Repair, line_breaks

#: A line break with the comments around it.
_BREAK = rb"(?:[ \t]+//.*|[ \t]*)\r?\n(?:\s|//.*|/\*(?s:.*?)\*/)*"
#: Lines that the grammar takes to continue the one before: a name that starts like the operator
#: `in`, and a call signature with type parameters.
_FALSE_SEQUEL = (
    rb"in(?:stanceof)?(?:[_\d$]|\??:)|<(?:\s*\n|(?:const )?\w+(?:,| extends | = |>\(\w*[?:)]))"
)
_IMPORT = rb"""import\((?:'[^'\n]*'|"[^"\n]*")\)"""


def _with_semicolon(found: re.Match[bytes]) -> bytes:
    last, gap, sequel = found.groups()
    is_open = last in (b"=>", *(bytes([mark]) for mark in b"{([,;:=?|&<"))
    return last + gap + b";" + sequel if sequel and not is_open else found[0]


REPAIRS: tuple[Repair, ...] = (
    (rb"(=>|\S)(%b)(%b)?" % (_BREAK, _FALSE_SEQUEL), _with_semicolon),
    # A module's type, where the grammar expects a simple one or takes it for a comparison.
    (rb"(<typeof %b>\()\)" % _IMPORT, rb"\1[])"),
    (rb"keyof %b\.[\w.]+" % _IMPORT, b"string"),
    (rb"(%b\.[\w.]+)\[\]" % _IMPORT, rb"Array<\1>"),
    (rb"%b\.[A-Z][\w.]*(?=<)" % _IMPORT, b"Object"),
    (rb"""(\bexport [^;'"()=]*from ['"][^'"\n]+['"]) with \{[^}\n]*\}""", rb"\1"),
    (rb"(?<=import )defer (?=\*)", b""),
    # Keywords as names.
    (rb"(?m)(^[ \t]*|[{;] )abstract(?=\??:)", rb'\1"abstract"'),
    (rb"\b(static|override) accessor (?=[\w#])", rb"\1 "),
    # A tagged template's type argument, if it is an object's type.
    (rb"(?<=\w)<\{[^`]{0,500}?\}(?:\[\])?>(?=`)", line_breaks),
)


def without_bare_ampersands(source: bytes, parse: Parse) -> bytes:
    """In JSX, the grammar takes every `&` for the start of an entity.

    `|` is valid wherever `&` is, so a tree of the text with bars tells which ones are in JSX.
    """
    if b"&" not in source or not re.search(rb"</|/>", source):
        return source
    root = parse(source.replace(b"&", b"|"))

    def replace(found: re.Match[bytes]) -> bytes:
        node = root.descendant_for_byte_range(*found.span())
        if node and node.type == "string_fragment" and node.parent:
            node = node.parent.parent
        return b"|" if node and node.type in ("jsx_text", "jsx_attribute") else b"&"

    return re.sub(rb"&", replace, source)
