"""Everything that commands print.

Names come from other people's files, so control characters are shown as escapes: raw, they could
move the cursor, hide text or set the clipboard.
"""

from __future__ import annotations

import io
import re
import sys

# C0 and C1 controls but tab and line feed, bidirectional overrides, and undecodable bytes.
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def use_utf8() -> None:
    """Write UTF-8 with line feeds, whatever the locale and the system."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def say(text: str = "") -> None:
    """Print one or more lines of an answer."""
    sys.stdout.write(_escaped(text) + "\n")


def warn(text: str) -> None:
    """Print an error or a remark, apart from the answer."""
    sys.stderr.write(f"graphify: {_escaped(text)}\n")


def say_json(value: object) -> None:
    """Print a value as indented JSON."""
    import orjson

    say(orjson.dumps(value, option=orjson.OPT_INDENT_2).decode())


def _escaped(text: str) -> str:
    if text.replace("\n", "").isprintable():
        return text
    # JSON's own notation, so that JSON output keeps its meaning.
    return re.sub(_CONTROL, lambda found: f"\\u{ord(found[0]):04x}", text)
