"""Tells C++ from C, by what only C++ can write."""

from __future__ import annotations

import re

from graphify.languages.cfamily.draft import without_comments

_DIRECTIVE = re.compile(rb"\n[ \t]*#(?:[^\n\\]+|\\\r?\n|\\)*")
_LIBRARY_HEADER = re.compile(rb"#\s*include\s*(?:<\w+>|[<\"][\w/]+\.h(?:pp|h|xx)\b)")
_CPP = [
    re.compile(pattern)
    for pattern in (
        rb"::[A-Za-z_~]",
        rb"class(?<=\sclass)\s+\w[\w\s]*(?:\{|:\s*[A-Za-z]|;)",
        rb"namespace(?<=\snamespace)\s+(?:\w+\s*)?\{",
        rb"template\s*<",
        rb"using(?<=\susing)\s+\w+\s*[\w=]",
        rb"\n\s*+(?:(?:public|private|protected):\s|(?:virtual|constexpr|explicit)\s+[\w~])",
        rb"operator\s*[^\w\s;,)]+\s*\(",
        rb"_cast\s*<",
        rb'R"',
        rb"\n(?:struct|enum)\s+\w+\s*:\s*[A-Za-z]",
        rb"\)\s*(?:const|override|noexcept)\s*[{;]",
        # A reference, and a default argument.
        rb"[(,]\s*(?:const\s+\w+\s*&|[A-Z]\w*[a-z]&\s)",
        rb"\n\w[\w *]++\((?:[\w\s*&]++,)*+\s*\w+[ *&]+\w+\s*=[^=]",
        # In a struct: a method or a field's default value, and a constructor.
        rb"\nstruct\s+\w+\s*\{(?:[^{}]*;)?\s*\w[\w *&]*[ *&](?!__)\w*[a-z]\w*"
        rb"(?:\([^()]*\)\s*[{;]|\s*=)",
        rb"\nstruct\s+(\w+)\s*\{(?:[^{}]*;)?\s*~?\1\(",
    )
]


def is_cpp(source: bytes) -> bool:
    return bool(_LIBRARY_HEADER.search(source)) or has_cpp(
        _DIRECTIVE.sub(b"", without_comments(b"\n" + source))
    )


def has_cpp(code: bytes | bytearray) -> bool:
    """Takes code without comments, strings and preprocessor lines."""
    return any(pattern.search(code) for pattern in _CPP)
