"""The query log: one line of JSON for each question, and nothing unless it is asked for."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from graphify.features.agents.activity import Activity

_DEFAULT = "~/.cache/graphify-queries.log"


def log_query(kind: str, question: str, root: Path, nodes: int) -> None:
    """Note an answer about the graph at `root`. A log that cannot be written fails no answer."""
    with suppress(OSError):
        Activity(str(root)).note_query()  # Only the time, for the agents' guard.
    if os.environ.get("GRAPHIFY_QUERY_LOG_ENABLE", "").strip().lower() not in ("1", "true", "yes"):
        return
    from datetime import UTC, datetime

    import orjson

    entry = {
        "ts": datetime.now(UTC).isoformat(),
        "kind": kind,
        "question": question.encode(errors="backslashreplace").decode(),
        "corpus": os.fsencode(root).decode(errors="backslashreplace"),
        "nodes_returned": nodes,
    }
    file = Path(os.path.expanduser(os.environ.get("GRAPHIFY_QUERY_LOG", "").strip() or _DEFAULT))
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        # One unbuffered append, so that the lines of several processes do not mix.
        with open(file, "ab", 0, opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(orjson.dumps(entry) + b"\n")
