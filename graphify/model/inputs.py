"""Stored inputs: what took an optional package, a model or a server to obtain.

They lie in `FOLDER` and count as part of the tree, so that everyone builds the same graph from
them. A text or a set of concepts is named after its source's blob id, and joins whichever file has
that content. Any other file there, such as a database's schema, is read like a source file.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.model.media import is_media
from graphify.model.snapshot import Snapshot

#: Under the output folder.
NAME = "semantic"
#: How paths of stored inputs start in a snapshot, wherever the output folder really is.
FOLDER = f"graphify-out/{NAME}/"

#: Why a document or a recording is skipped for as long as it has no stored text.
PENDING = "text pending: `graphify update` extracts it, or says why it cannot"

#: The folders of the inputs that are named after a source.
KINDS = ("text", "concepts")

_TEXT, _CONCEPTS = (f"{FOLDER}{kind}/" for kind in KINDS)
_SHORTFALL = ("<!-- partial: ", " -->\n")


def text_path(blob: str) -> str:
    """Where the text of a document or a recording is kept."""
    return f"{_TEXT}{blob}.md"


def concepts_path(blob: str) -> str:
    """Where a model's reading of a document, an image or a recording is kept."""
    return f"{_CONCEPTS}{blob}.json"


def in_output(path: str) -> str:
    """Return where a stored input lies under the output folder, given its path in a snapshot."""
    return f"{NAME}/{path.removeprefix(FOLDER)}"


def source_of(path: str) -> str:
    """Return the blob id that a stored input is named after; "" for any other path."""
    if not path.startswith(FOLDER):
        return ""
    blob = path.rpartition("/")[2].partition(".")[0]
    is_id = len(blob) in (40, 64) and not blob.strip("0123456789abcdef")
    return blob if is_id and path in (text_path(blob), concepts_path(blob)) else ""


def with_shortfall(text: str, problem: str) -> str:
    """Append a line that says which part of the source is missing from the text."""
    return f"{text}\n{problem.join(_SHORTFALL)}" if problem else text


def shortfall(text: str) -> str:
    last, (start, end) = text[text.rfind("\n", 0, -1) + 1 :], _SHORTFALL
    return last[len(start) : -len(end)] if last.startswith(start) and last.endswith(end) else ""


class Parts(NamedTuple):
    """The blob ids that a file's facts come from. Joined, they stand in for its blob id."""

    source: str
    text: str = ""
    concepts: str = ""

    @staticmethod
    def of(id: str) -> Parts:
        return Parts(*id.split("+"))

    @property
    def id(self) -> str:
        return "+".join(self).rstrip("+")


def has_text(path: str, id: str) -> bool:
    """Whether the file has text to parse. A media file has only its stored text."""
    return not is_media(path) or bool(Parts.of(id).text)


def joined(snapshot: Snapshot) -> Snapshot:
    """Attach each file's stored inputs to it, so that reading a document gives its text."""
    stored = {path for path in snapshot.files if path.startswith((_TEXT, _CONCEPTS))}
    return _Joined(snapshot, stored) if stored else snapshot


class _Joined:
    def __init__(self, whole: Snapshot, stored: set[str]) -> None:
        self._whole = whole
        self.skipped = whole.skipped
        self.files = {path: id for path, id in whole.files.items() if path not in stored}
        blobs = {path.rpartition("/")[2].partition(".")[0] for path in stored}
        for path in [path for path, id in self.files.items() if id in blobs]:
            blob = self.files[path]
            found = (whole.files.get(place(blob), "") for place in (text_path, concepts_path))
            self.files[path] = Parts(blob, *found).id

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        paths = list(paths)
        places = {p: self._place(p) for p in paths if has_text(p, self.files.get(p, ""))}
        contents = self._whole.read([places[path] for path in paths if path in places])
        return ((path, next(contents)[1] if path in places else b"") for path in paths)

    def _place(self, path: str) -> str:
        parts = Parts.of(self.files.get(path, ""))
        return text_path(parts.source) if parts.text else path
