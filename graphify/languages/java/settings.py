"""Spring's `application.properties` and `application.yml`: their keys, and no value but one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.shared.outline import Outline
from graphify.model.facts import Facts

#: The notes of a file: (key, line) for each key, and the prefix of the application's URLs.
KEYS, CONTEXT_PATH = "settings", "context path"

_CONTEXT_KEYS = re.compile(
    r"server\.(?:servlet\.)?context-?[pP]ath|spring\.webflux\.base-path"
    r"|quarkus\.(?:resteasy\.path|rest\.path|http\.root-path)"
)
_PATH = re.compile(r"""["']?(?:\$\{[\w.-]+:)?(/[\w./-]*)\}?["']?(?:\s+#.*)?""")
_ENTRY = re.compile(r"""( *)["']?([A-Za-z_][\w.\[\]-]*)["']?[ \t]*(=|:(?=\s|$))[ \t]*(.*)""")


def read(text: str) -> Facts:
    outline = Outline(text)
    # Further documents are those of profiles.
    last_line = re.split(r"\n#?---", text)[0].count("\n") + 1
    for line, key, value in _entries(text):
        outline.note(KEYS, (key, line))
        if line <= last_line and _CONTEXT_KEYS.fullmatch(key) and (path := _PATH.fullmatch(value)):
            outline.note(CONTEXT_PATH, path[1].rstrip("/"))
    return outline.facts()


def shown(text: str) -> str:
    keys = {line: key for line, key, _ in _entries(text)}
    return "\n".join(keys.get(line, "") for line in range(1, text.count("\n") + 2))


def _entries(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield (line, dotted key, value). A build's `@version@` would stop a parser of YAML."""
    above: list[tuple[int, str]] = []
    # Lines that are indented further than this belong to a value.
    value_indent, is_continued = len(text), False
    rows = text.split("\n")
    for line, row in enumerate(rows, 1):
        row, indent = row.rstrip(), len(row) - len(row.lstrip())
        is_value, is_continued = is_continued or indent > value_indent, row.endswith("\\")
        if is_value or not row or row[indent] in "#!":
            continue
        found = _ENTRY.fullmatch(row)
        if not found:  # An item of a list, or the end of a document.
            value_indent = indent
            continue
        above = [each for each in above if each[0] < indent]
        key = ".".join([*(name for _, name in above), found[2]])
        if found[3] == ":" and found[4][:1] in ("", "#", "&"):
            above.append((indent, found[2]))
            value_indent = len(text)
            if "".join(rows[line : line + 1]).lstrip().startswith("- "):
                yield line, key, ""
        else:
            value_indent = indent if found[3] == ":" else len(text)
            yield line, key, found[4]
