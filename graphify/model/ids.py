"""Node ids: `path`, `path::Owner.name` and `external:<ecosystem>/<name>`.

Above the snapshot layer a path is always in its escaped form, so it is valid UTF-8 and holds no
colon. That is what makes the three forms impossible to confuse.
"""

from __future__ import annotations

import re

SEPARATOR = "::"
EXTERNAL = "external:"
#: Follows a type's key in the scope of code that stands in one of its static members.
STATIC_SCOPE = ".@static"

_ESCAPE = "%(?:25|3A|[89A-F][0-9A-F])"
# A literal percent sign is escaped only where it would be read as one of our escapes.
_UNSAFE = re.compile(f"[:\udc80-\udcff]|(?={_ESCAPE})%")
_ESCAPED = re.compile(_ESCAPE.encode())


def escape_path(raw: bytes) -> str:
    """Return the stored form of a path as git or the file system spells it."""
    text = raw.decode("utf-8", "surrogateescape")
    if text.isascii() and ":" not in text and "%" not in text:
        return text
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]) & 0xFF:02X}", text)


def unescape_path(path: str) -> bytes:
    """Undo `escape_path`."""
    raw = path.encode()
    if b"%" not in raw:
        return raw
    return _ESCAPED.sub(lambda found: bytes([int(found[0][1:], 16)]), raw)


def node_id(path: str, qualified: str = "") -> str:
    """Return the id of a file, or of the symbol `Owner.name` in it."""
    return f"{path}{SEPARATOR}{qualified}" if qualified else path


def external_id(package: str) -> str:
    """Return the id of an outside package, given as `<ecosystem>/<name>`."""
    return EXTERNAL + package


def is_external(id: str) -> bool:
    """Whether the id names an outside package. `external::f` is a symbol of a file `external`."""
    return id.startswith(EXTERNAL) and not id.startswith(EXTERNAL + ":")


def split_id(id: str) -> tuple[str, str]:
    """Return an id's path and qualified name. An outside package has no path."""
    if is_external(id):
        return "", id.partition("/")[2]
    path, _, qualified = id.partition(SEPARATOR)
    return path, qualified


def short_name(id: str) -> str:
    """Return a symbol's qualified name, a package's name or a file's path."""
    return split_id(id)[1] or id


def twin(name: str) -> str:
    """Return the key, within its type, of the later of a static and an instance member."""
    return f"@twin.{name}"


def namesake(qualified: str, ordinal: int) -> str:
    """Return a unique name for a file's second or later definition of `qualified`."""
    return f"{qualified}~{ordinal}"
