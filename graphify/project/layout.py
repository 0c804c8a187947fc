"""What the files in graphify-out/ are called, and which of them git sees."""

from __future__ import annotations

import re

from graphify.model import ids, inputs

FOLDER = "graphify-out"
GRAPH = "graph.json"
REPORT = "GRAPH_REPORT.md"
VIEWER = "graph.html"
SHARDS = "shards"
STAMP = "stamp"
IGNORE = ".gitignore"
ATTRIBUTES = ".gitattributes"
MEMORY = "memory"
REFLECTIONS = "reflections"
LESSONS = "LESSONS.md"
LEARNING = ".graphify_learning.json"

#: Every generated file of a tracked graph is one of these, or lies below one.
GENERATED = (ATTRIBUTES, IGNORE, GRAPH, SHARDS, STAMP)
#: Tracked folders that are input to the graph, and are never regenerated.
_STORED_INPUT = (MEMORY, inputs.NAME)

LOCAL_IGNORE = b"# Written by graphify. This graph is local: git sees none of it.\n*\n"

_MAX_NAME_BYTES = 255
# macOS allows 1,024 bytes for the whole path, the way to the repository included.
_MAX_PATH_BYTES = 700

_UNSAFE = re.compile(
    r"""
      [\x00-\x1f\x7f<>:"|?*\\]                    # Windows forbids these,
    | [. ](?=/)                                   # drops these from a name's end,
    | (?<![^/])(?=(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$)\ *(?:[./]|\Z)).
                                                  # and takes these for devices.
    | (?<![^/])(?=(?:\.git(?:ignore|attributes|modules)?|git~1)/).    # Git's own names.
    | \.(?=json/)                                 # A folder that could be another file's shard.
    | [\udc80-\udcff]                             # Bytes that are not UTF-8.
    | %(?=[0-9a-f]{2})                            # What would be read as an escape.
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: Most paths are like this, and plainly safe. It takes a fifth of the time to tell.
_PLAIN = re.compile(
    r"(?!.{200})(?:(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)[\w-]++(?:/|[\w.-]*+\Z))++",
    re.IGNORECASE | re.ASCII,
)


def is_generated(name: str) -> bool:
    """Whether a path under graphify-out/ is one that a tracked graph regenerates."""
    return name.partition("/")[0] in GENERATED


def tracked_ignore(with_graph: bool) -> bytes:
    """Return the .gitignore of a tracked graph's folder."""
    rules = ["# Written by graphify. Git sees what is listed here, and no report or state.", "/*"]
    rules += [f"!/{name}" for name in (ATTRIBUTES, IGNORE, STAMP)]
    if with_graph:
        rules.append(f"!/{GRAPH}")
    for folder in (SHARDS, *_STORED_INPUT):
        # Without the second rule, a project's own `build/` would hide `shards/build/`.
        rules += [f"!/{folder}/", f"!/{folder}/**"]
    return "".join(f"{rule}\n" for rule in rules).encode()


def shard_name(path: str) -> str:
    """Return where a file's shard lies under graphify-out/. It depends on that path alone."""
    if _PLAIN.fullmatch(path):
        return f"{SHARDS}/{path}.json"
    text = ids.unescape_path(path).decode("utf-8", "surrogateescape")
    name = _UNSAFE.sub(lambda found: f"%{ord(found[0]) & 0xFF:02X}", text)
    if len(name.encode()) + len(".json") > _MAX_NAME_BYTES:
        *folders, base = name.split("/")
        base = _shortened(base, _MAX_NAME_BYTES - len(".json"))
        name = "/".join([*(_shortened(folder, _MAX_NAME_BYTES) for folder in folders), base])
        if len(name.encode()) > _MAX_PATH_BYTES:
            name = _shortened(name.replace("/", "%2F"), _MAX_NAME_BYTES - len(".json"))
    return f"{SHARDS}/{name}.json"


def _shortened(name: str, limit: int) -> str:
    raw = name.encode()
    if len(raw) <= limit:
        return name
    import hashlib

    return f"{raw[:100].decode(errors='ignore')}-{hashlib.sha256(raw).hexdigest()[:32]}"
