"""Living without a preprocessor: hides the macros that break parsing, and reads macros' bodies."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from graphify.languages.cfamily import attributes, conditionals, gaps, invocations
from graphify.languages.cfamily.draft import Draft
from graphify.languages.cfamily.names import KEYWORDS

_MACRO = rb"_*[A-Z][A-Z0-9_]+\b"
_ARGUMENTS = rb"(?:\((?:[^()\n]|\([^()\n]*\))*\))"
_CPLUSPLUS = rb"#[ \t]*if[^\n!]{0,12}(?<!ndef )__cplusplus\)?\s+"
# The group `hide` of each match becomes spaces.
_NOISE = [
    re.compile(pattern)
    for pattern in (
        # The braces of `extern "C"`, each in an `#ifdef` of its own.
        _CPLUSPLUS + rb'(?P<hide>extern\s+"C"\s*\{|\};?)(?=[ \t]*(?:/[/*][^\n]*)?\s+#\s*endif)',
        # class EXPORT Name
        *(
            rb"%s\s+(?P<hide>(?:%s%s?\s+)+)(?!final\b)(?=\w[\w:]*\s*(?:final\s*)?[:{])"
            % (keyword, _MACRO, _ARGUMENTS)
            for keyword in (b"class", b"struct")
        ),
        # DEFINE_LIST(name), with no semicolon
        rb"\n\r?\n(?P<hide>(?:%s%s\r?\n)+)(?=\r?\n\s*[^\s{])" % (_MACRO, _ARGUMENTS),
        # EXPORT(int) name(
        rb"\n(?:extern +)?(?P<hide>%s\()(?=[\w *]+\)\s+(?![A-Z_]+\()\w+ ?\()"
        rb"[\w *]+(?P<also>\))" % _MACRO,
        # (CDECL *name)(
        rb"\((?P<hide>%s)(?= ?\* ?\w+\)\s*\()" % _MACRO,
    )
]
#: After trailing spaces, the grammar takes the next line for the body.
_EMPTY_DEFINITION = re.compile(rb"(#[ \t]*(?:define|undef)[ \t]+\w+(?:\([^()\n]*\))?)[ \t]+(?=\n)")
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|(?:\.|->|\#|::)\s*\w+"""
    r"|\b([A-Za-z_]\w*)(?=\s*(\(|\Z))"
)


def without_noise(source: bytes, objective: bool = False) -> bytes:
    """Rewrite the macros that stand where the grammar allows no name. No line moves."""
    # tree-sitter-cpp takes `A::~A() = default;` outside a class for an assignment.
    draft = Draft(source.replace(b") = default;", b") {}        "))
    for pattern in _NOISE:
        for match in list(pattern.finditer(draft.text)):
            for group in pattern.groupindex:
                draft.blank(*match.span(group))
    conditionals.mend(draft)
    gaps.mend(draft)
    attributes.blank_known(draft)
    if not objective:
        invocations.mend(draft)
    attributes.blank_surplus(draft)
    return _EMPTY_DEFINITION.sub(rb"\1", draft.finished())


def names_used(body: str, parameters: Container[str]) -> Iterator[tuple[str, bool]]:
    """(name, whether it is called) for a macro's calls, and for a body that is only a name."""
    for match in _TOKEN.finditer(body):
        name, called = match[1], bool(match[2])
        if name and name not in parameters and name not in KEYWORDS and (called or name == body):
            yield name, called
