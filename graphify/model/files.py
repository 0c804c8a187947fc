"""Renaming a file over another, on every system."""

from __future__ import annotations

import os
import time

#: Seconds between tries. Windows refuses while a reader, an indexer or a virus scanner has the
#: target open; elsewhere a refusal is final.
_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0) if os.name == "nt" else ()


def replace(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """Like `os.replace`, but waits up to two seconds for Windows to release the target."""
    for pause in _PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(source, target)
