"""Rewrites valid Kotlin that the grammar of tree-sitter-language-pack 0.13 misreads or rejects."""

from __future__ import annotations

import re

from graphify.languages.syntax import Repair

#: A supertype that is put in after a delegate, and means nothing.
FILLER = "__"

# A primary constructor on a line of its own loses the whole class.
_CONSTRUCTOR = re.compile(
    rb"(\bclass \w+(?:<[^{}()]{0,400}>)?)"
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
# The body after `: Base by delegate` is taken for a lambda that is passed to the delegate.
_DELEGATE = re.compile(
    rb"(?:\bclass \w+(?:<[^\n{}()]*>)?|\bobject(?: \w+)?|\))\s*:"
    rb"(?:(?!\b(?:va[lr]|fun)\b)[^={}:/]){1,400}?"
    rb"\sby [\w.@]+(?:<[^\n{}()]*>)?(?:\((?:[^(){}]|\([^(){}]*\))*\))?"
    rb"(?: as [\w.<>?]+)?(?=\s*\{)"
)


def _plain_string(found: re.Match[bytes]) -> bytes:
    """Turn a string in which only `$$` starts a template into an ordinary one."""
    return re.sub(rb"\$+", lambda signs: b"$" if len(signs[0]) > 1 else b"_", found[1])


REPAIRS: tuple[Repair, ...] = (
    # In a `when`: a trailing comma, a guard, and entries that seem to continue the one before.
    (rb",(?=\s*->)", b""),
    (
        rb"(?m)^([ \t]*(?:else|!?is [\w.<>*?, ]+|[\w.]+)) if\b((?:[^{}\n]|\{[^{}\n]*\})+?) ->",
        rb"\1 -> while (\2)",
    ),
    (rb"(?m)^([ \t]*)!?in (?=.*(?:->|,\r?$))", rb"\1"),
    (rb"(?m)-> if \((?:(?!else).)*?(?<![{\s])(?=\r?\n\s*else ->)", rb"\g<0>;"),
    (rb"-> .*[\w)\"](?=\r?\n\s*[(!])", rb"\g<0>;"),
    # Names that are, or start like, keywords.
    (
        rb"(?<![\w`$.])(?:in[\d_]\w*|dynamic|open(?=\()|annotation(?= ?[-?.,)}]))(?![\w`])",
        rb"`\g<0>`",
    ),
    # Modifiers and prefixes that no edge depends on, and a clause on a line of its own.
    (rb"\bactual (?=va[lr] )", b""),
    (rb"(\r?\n[ \t]*)(by|where) ", rb" \2\1"),
    (rb"(?m)^([ \t]*)context\(\w+: .*\)(?=\s)", rb"\1"),
    (rb'\$\$+("""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*")', _plain_string),
    (rb"(?<=@)all:", b""),
    # A callable reference's receiver, and an enum entry's body on one line.
    (rb"\b([A-Z]\w*)(?:<[\w ,.*?<>]*>\??|\?)::", rb"\1::"),
    (rb"(?m)^([ \t]*[A-Z]\w* *\{ override .*\S) \}(?=[,;]?\r?$)", rb"\1;}"),
)


def prepare(source: bytes) -> bytes:
    if b" by " in source:
        source = _DELEGATE.sub(rb"\g<0>, " + FILLER.encode(), source)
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
