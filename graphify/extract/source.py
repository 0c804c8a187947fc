"""From a blob's bytes to text that is safe and worthwhile to parse."""

from __future__ import annotations

import re
from itertools import accumulate

from graphify.model import text as saved
from graphify.model.snapshot import LFS_POINTER

#: tree-sitter-python's scanner overruns its buffer at some 500 levels of indentation.
MAX_INDENT = 400
#: Some grammars take time that grows with the square of this, or faster.
MAX_BRACKETS = 1000
#: Source that is mostly lines this long was written by a program.
MINIFIED_LINE = 1000

_INDENT = re.compile(rb"^[ \t]+", re.MULTILINE)
_NO_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
#: Turns brackets into the signed bytes 1 and -1.
_STEPS = bytes.maketrans(b"([{)]}", b"\1\1\1\xff\xff\xff")


class Unreadable(Exception):
    """The file is skipped, for the reason given."""


def decode(source: bytes, declared: str | None = None) -> tuple[str, str]:
    """Return a file's text with LF line ends, and a problem if some of it could not be decoded."""
    if source.startswith(LFS_POINTER):
        raise Unreadable("Git LFS pointer")
    problem = ""
    if declared:
        try:
            source = source.decode(declared).encode()
        except (LookupError, ValueError):
            problem = f"unknown encoding: it is not {declared}, as it says"
    text = saved.decode(source)
    if saved.is_binary(text):
        raise Unreadable("binary")
    if not problem and saved.has_stray_bytes(source, text):
        problem = "unknown encoding: some bytes are not UTF-8"
    return text.replace("\0", "\ufffd"), problem  # Many grammars take a NUL for the file's end.


def check_shape(source: bytes) -> None:
    """Refuse what is minified, or nested deeply enough to crash a grammar."""
    if len(source) > 5 * MINIFIED_LINE and len(source) > 100 * source.count(b"\n"):
        long_lines = [line for line in source.split(b"\n") if len(line) > MINIFIED_LINE]
        # Long lines of data have few statements in them; minified code has many.
        statements = sum(line.count(b";") + line.count(b"{") for line in long_lines)
        if statements * 200 > len(source) and sum(map(len, long_lines)) * 2 > len(source):
            raise Unreadable("minified")
    is_wide = b" " * MAX_INDENT in source or b"\t" * (MAX_INDENT // 8) in source
    if is_wide and len(set(_INDENT.findall(source))) >= MAX_INDENT:
        raise Unreadable(f"nested too deeply: {MAX_INDENT} levels of indentation")
    if _bracket_depth(source) > MAX_BRACKETS:
        raise Unreadable(f"nested too deeply: over {MAX_BRACKETS:,} brackets")


def _bracket_depth(source: bytes) -> int:
    """Count only brackets that close again, since strings and comments hold lone ones."""
    # Dropping the innermost pairs leaves far less to add up, and lowers the depth by one.
    steps = memoryview(source.translate(_STEPS, _NO_BRACKETS).replace(b"\1\xff", b"")).cast("b")
    if len(steps) < 2 * MAX_BRACKETS:
        return 0
    return 1 + max(accumulate(steps)) - max(sum(steps), 0)
