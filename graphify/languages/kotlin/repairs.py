"""Rewrites valid Kotlin that the grammar of tree-sitter-language-pack 0.13 cannot parse."""

from __future__ import annotations

import re

# A primary constructor on a line of its own loses the whole class.
_CONSTRUCTOR = re.compile(
    rb"(\bclass \w+(?:<[^\n{}()]*>)?)"
    rb"(\s+(?:(?:@[\w.]+(?:\([^()]*\))?|private|internal|protected|public|actual)\s+)*constructor\()"
)
_LEADING_CAST = re.compile(rb"(?<=[)}])(\r?\n[ \t]*)(as\??) ")
# A variable named like a modifier cannot start a statement.
_SOFT_KEYWORD = re.compile(
    rb"(\n[ \t]*)(annotation|open|sealed|enum|operator|override|internal|external|final|const"
    rb"|inline|infix|suspend|abstract)(?=\??\.| = )"
)
# A member needs a line break or a semicolon before the brace that ends its class.
_ONE_LINE_CLASS = re.compile(rb"(?<!::)\b(?:class|object|interface)\b[^\n\"{]*\{.*\}")
_CLOSER = re.compile(rb"(?<=[^\s{;,])(?<!->) \}")
# After `@Retention(...)`, an annotation class without a body is read as an infix call.
_BARE_ANNOTATION = re.compile(rb"(\bannotation class \w+)(?=[ \t]*(?:\r?\n\s*\n|\s*\Z))")
_BINARY = re.compile(rb"\b0b(?=[01])")


def repair(source: bytes) -> bytes:
    if b"constructor(" in source:
        source = _CONSTRUCTOR.sub(_joined, source)
    if b"annotation class" in source:
        source = _BARE_ANNOTATION.sub(rb"\1;", source)
    if b"0b" in source:
        source = _BINARY.sub(b"0x", source)
    source = _SOFT_KEYWORD.sub(rb"\1`\2`", _LEADING_CAST.sub(rb" \2\1", source))
    source = _ONE_LINE_CLASS.sub(lambda found: _CLOSER.sub(b";}", found[0]), source)
    return source.replace(b"..<", b".. ").replace(b"<*>::", b"::")


def _joined(found: re.Match[bytes]) -> bytes:
    return found[1] + found[2].replace(b"\n", b" ") + b"\n" * found[2].count(b"\n")
