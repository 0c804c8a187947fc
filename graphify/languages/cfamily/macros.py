"""Living without a preprocessor: hides the macros that break parsing, and reads macros' bodies."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from graphify.languages.cfamily.conditionals import blank, mend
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
        # Q_OBJECT, on a line of its own
        rb"[;{}:/\n][ \t]*\r?\n[ \t]*(?P<hide>(?:[A-Z0-9]*_[A-Z0-9_]+\r?\n[ \t]*)+)"
        rb"(?![ \t]*[,=|?)(]|\w+\([^;]*\{)",
        # DEFINE_LIST(name), with no semicolon
        rb"\n\r?\n(?P<hide>(?:%s%s\r?\n)+)(?=\r?\n\s*[^\s{])" % (_MACRO, _ARGUMENTS),
        # EXPORT int name(
        rb"\n[ \t]*(?:(?:static|inline|extern|virtual|friend) +)*(?P<hide>(?:%s\s+)+)"
        rb"(?=(?:const +)?(?!const\b|operator\b)[A-Za-z_][\w:]*(?:<[^;(){}\n]*>)?[\s*&]+[A-Za-z_])"
        % _MACRO,
        # EXPORT(int) name(
        rb"\n(?:extern +)?(?P<hide>%s\()(?=[\w *]+\)\s+\w+ ?\()[\w *]+(?P<also>\))" % _MACRO,
        # int CDECL name(
        rb"\n(?:(?:static|inline|extern|const|unsigned) +)*(?:void|int|char|long|bool|\w+_t)"
        rb"[ *]+(?P<hide>%s)(?=\s+\w+\()" % _MACRO,
        # container_of(item, struct name, field)
        rb", (?P<hide>struct)(?= \w+[,)])",
        # (CDECL *name)(
        rb"\((?P<hide>%s)(?= ?\* ?\w+\)\s*\()" % _MACRO,
        # int field GUARDED_BY(lock);
        rb" (?<!define )(?P<hide>[A-Z_]*(?:GUARDED_BY|LOCKS?_[A-Z]+ED|IVE_LOCK|LOCK_FUNCTION"
        rb"|NOEXCEPT|NOTHROW"
        rb"|_OVERRIDE|NORETURN|_ATTRIBUTE_[A-Z_]+|_UNUSED_RESULT|SAFETY_ANALYSIS)\b%s?)"
        rb"(?=\s*(?:[;{:]|= 0|override))" % _ARGUMENTS,
    )
]
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|(?:\.|->|\#|::)\s*\w+"""
    r"|\b([A-Za-z_]\w*)(?=\s*(\(|\Z))"
)


def without_noise(source: bytes) -> bytes:
    """Blank out macros that stand where the grammar allows no name. Nothing moves."""
    # tree-sitter-cpp takes `A::~A() = default;` outside a class for an assignment.
    cleaned = bytearray(b"\n" + source.replace(b") = default;", b") {}        "))
    for pattern in _NOISE:
        for match in list(pattern.finditer(cleaned)):
            for group in pattern.groupindex:
                blank(cleaned, *match.span(group))
    mend(cleaned)
    return bytes(cleaned[1:])


def names_used(body: str, parameters: Container[str]) -> Iterator[tuple[str, bool]]:
    """(name, whether it is called) for a macro's calls, and for a body that is only a name."""
    for match in _TOKEN.finditer(body):
        name, called = match[1], bool(match[2])
        if name and name not in parameters and name not in KEYWORDS and (called or name == body):
            yield name, called
