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
#: Read by ripgrep and its like, ahead of .gitignore. git does not read it.
SEARCH_IGNORE = ".ignore"
MEMORY = "memory"
REFLECTIONS = "reflections"
LESSONS = "LESSONS.md"
LEARNING = ".graphify_learning.json"
SCOPE = ".scope.json"
CARRIED = ".carried"
COMMUNITY_NAMES = "community-names.json"
USAGE = "usage.jsonl"
#: The caches of a graph outside git.
PLAIN_STORE = ".store"
BACKED_UP = ".backed-up"

#: A larger graph.json is not loaded, and no hook rewrites it.
MAX_GRAPH_BYTES = 1024**3

#: Every generated file of a tracked graph is one of these, or lies below one.
GENERATED = (ATTRIBUTES, IGNORE, SEARCH_IGNORE, GRAPH, SHARDS, STAMP)

LOCAL_IGNORE = b"# Written by graphify. This graph is local: git sees none of it.\n*\n"
UNSEARCHED = b"# Written by graphify. Search tools such as ripgrep skip this folder.\n/*\n"

#: Windows allows 260 characters for a whole path. With `graphify-out/shards/` and `.json`, this
#: leaves 85 for the way to the graph's root.
_MAX_PATH_BYTES = 150

# This is compiled only in a project that has an odd path.
_UNSAFE = r"""(?ix)
      [\x00-\x1f\x7f<>:"|?*\\]                    # Windows forbids these,
    | [. ](?=/)                                   # drops these from a name's end,
    | (?<![^/])(?=(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$)\ *(?:[./]|\Z)).
                                                  # and takes these for devices.
    | (?<![^/])(?=(?:\.git(?:ignore|attributes|modules)?|git~1)/).    # Git's own names.
    | \.(?=json/)                                 # A folder that could be another file's shard.
    | [\udc80-\udcff]                             # Bytes that are not UTF-8.
    | %(?=[0-9a-f]{2})                            # What would be read as an escape.
"""
#: Most paths are like this, and plainly safe. It takes a fifth of the time to tell.
_PLAIN = re.compile(
    r"(?!.{151})(?:(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)[\w-]++(?:/|[\w.-]*+\Z))++",
    re.IGNORECASE | re.ASCII,
)


def is_generated(name: str) -> bool:
    """Whether a path under graphify-out/ is one that a tracked graph regenerates."""
    return name.partition("/")[0] in GENERATED


def tracked_ignore(with_graph: bool) -> bytes:
    """Return the .gitignore of a tracked graph's folder."""
    rules = ["# Written by graphify. Git sees what is listed here, and no report or state.", "/*"]
    rules += [f"!/{name}" for name in (ATTRIBUTES, IGNORE, SEARCH_IGNORE, STAMP)]
    if with_graph:
        rules.append(f"!/{GRAPH}")
    # Without the second rule, a project's own `build/` would hide `shards/build/`.
    rules += [f"!/{SHARDS}/", f"!/{SHARDS}/**"]
    for folder in (MEMORY, inputs.NAME):
        # These files may be private, so `git add -A` must pass them over. Their folders are not
        # ignored, or `git add` would complain about those that are tracked.
        rules += [f"!/{folder}/", f"/{folder}/**", f"!/{folder}/**/"]
    return "".join(f"{rule}\n" for rule in rules).encode()


def shard_name(path: str) -> str:
    """Return where a file's shard lies under graphify-out/. It depends on that path alone."""
    if _PLAIN.fullmatch(path):
        return f"{SHARDS}/{path}.json"
    text = ids.unescape_path(path).decode("utf-8", "surrogateescape")
    name = re.sub(_UNSAFE, lambda found: f"%{ord(found[0]) & 0xFF:02X}", text)
    return f"{SHARDS}/{_shortened(name)}.json"


def _shortened(name: str) -> str:
    """Replace a path that is too long by a hash and the end of its file's name."""
    raw = name.encode()
    if len(raw) <= _MAX_PATH_BYTES:
        return name
    import hashlib

    end = raw.rpartition(b"/")[2][-60:].decode(errors="ignore")
    # `%2F` is no escape that `shard_name` makes, so no source has a shard in this folder.
    return f"%2F/{hashlib.sha256(raw).hexdigest()[:24]}-{end}"
