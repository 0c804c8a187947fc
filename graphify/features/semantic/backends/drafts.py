"""Replies for the parts of a source, kept from their arrival until the whole is stored."""

from __future__ import annotations

import hashlib
import json
import shutil
from contextlib import suppress
from pathlib import Path

from graphify.features.semantic import schema
from graphify.features.semantic.backends.chunks import Span
from graphify.model.files import replace

_FAILED = "failed"


class Drafts:
    """One source's replies, keyed by offsets so that any --token-budget can reuse them."""

    def __init__(self, folder: Path, blob: str, text: str, deep: bool) -> None:
        digest = hashlib.sha256(ascii((deep, text)).encode()).hexdigest()[:16]
        self._folder = folder / f"{blob}-{digest}"
        self.replies: dict[Span, schema.Reply] = {}
        for file in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, schema.BadReply):
                start, end = map(int, file.stem.split("-"))
                self.replies[Span(start, end)] = schema.parse(file.read_text("ascii"))

    def save(self, span: Span, reply: schema.Reply) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        temporary = self._folder / f"{span.start}-{span.end}.tmp"
        temporary.unlink(missing_ok=True)
        temporary.write_text(json.dumps(reply), "ascii")
        replace(temporary, temporary.with_suffix(".json"))
        self.replies[span] = reply

    @property
    def last_failure(self) -> int:
        """When a part last failed; 0 if none has."""
        try:
            return (self._folder / _FAILED).stat().st_mtime_ns
        except OSError:
            return 0

    def note_failure(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / _FAILED).touch()

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
