"""The semantic pass, apart from who does the reading: what is pending, and taking in replies."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphify.languages.registry import Language
from graphify.model import concepts, inputs
from graphify.model.settings import Settings
from graphify.model.snapshot import MAX_FILE_BYTES, Snapshot
from graphify.model.text import decode
from graphify.semantic import schema, sendable
from graphify.workflows.inputs import keep
from graphify.workflows.project import Project

_NO_IMAGE = "not a PNG, JPEG, GIF or WebP image"


class Source(NamedTuple):
    """All that a model may be shown of one file: a text or an image."""

    path: str
    #: The file's blob id, under which the result is kept.
    blob: str
    #: Without blocks of code, whose lines are blank.
    text: str = ""
    image: bytes = b""
    media_type: str = ""


class Pending(NamedTuple):
    #: Sorted by path. Of files with equal content, the first stands for all.
    sources: list[Source]
    #: Path -> why it is not sent.
    withheld: dict[str, str]
    #: How many files need no reading, since theirs is stored.
    done: int


class Accepted(NamedTuple):
    concepts: int
    relations: int
    hyperedges: int
    #: Reason -> how many items were left out.
    dropped: dict[str, int]


def pending(
    project: Project,
    *,
    deep: bool = False,
    again: bool = False,
    settings: Settings | None = None,
    whole: Snapshot | None = None,
) -> Pending:
    """List the work tree's sources that have no stored reading, or for `deep` no deep one.

    `again` lists those that have one too. Texts of PDFs and recordings must be stored already.
    `settings` and `whole` stand in for today's settings and the work tree.
    """
    settings = settings or project.settings
    if settings.code_only:
        return Pending([], {}, 0)
    whole = whole or project.work_tree(settings)
    snapshot = inputs.joined(whole)
    languages = {
        path: language
        for path in sorted(snapshot.files)
        if (language := sendable.readable_as(path, settings.languages))
    }
    parts = {path: inputs.Parts.of(snapshot.files[path]) for path in languages}
    read = _already_read(whole, {p.source for p in parts.values() if p.concepts}, deep, again)
    waiting = [path for path in languages if parts[path].source not in read]
    sources: dict[str, Source] = {}
    withheld: dict[str, str] = {}
    for path, content in snapshot.read(waiting):
        found = _source(path, parts[path], languages[path], content)
        if isinstance(found, str):
            withheld[path] = found
        elif found.image or found.text.strip():
            sources.setdefault(found.blob, found)
    return Pending([*sources.values()], withheld, len(languages) - len(waiting))


def accept(
    project: Project,
    source: Source,
    replies: Iterable[schema.Reply],
    *,
    model: str = "",
    deep: bool = False,
) -> Accepted:
    """Validate and store what `schema.parse` made of the replies, one for each part of a source."""
    reading = schema.merge(replies, source.text)._replace(model=model, deep=deep)
    keep(project, {inputs.concepts_path(source.blob): schema.stored_form(reading)})
    sizes = map(len, (reading.concepts, reading.relations, reading.hyperedges))
    return Accepted._make((*sizes, dict(sorted(reading.dropped.items()))))


def _already_read(whole: Snapshot, blobs: set[str], deep: bool, again: bool) -> set[str]:
    places = {inputs.concepts_path(blob): blob for blob in sorted(blobs)}
    read = set()
    for place, content in whole.read(places):
        try:
            if (concepts.load(content).deep or not deep) and not again:
                read.add(places[place])
        except concepts.Newer:
            read.add(places[place])  # A teammate's work, which this release must not replace.
        except concepts.Unusable:
            continue
    return read


def _source(path: str, parts: inputs.Parts, kind: Language, content: bytes | None) -> Source | str:
    """Return what to show of a file, or the reason why nothing is."""
    if sendable.has_secret_name(path):
        return "its name suggests a secret"
    if kind.stored and kind.file_type != "image" and not parts.text:
        return "its text has not been extracted"
    if content is None:
        return f"over {MAX_FILE_BYTES >> 20} MiB"
    if content.startswith(b"version https://git-lfs"):
        return "a Git LFS pointer"
    if kind.file_type == "image":
        media_type = sendable.media_type(content)
        return Source(path, parts.source, "", content, media_type) if media_type else _NO_IMAGE
    text = decode(content)
    if "\0" in text:
        return "binary"
    text = sendable.without_code(text, "" if parts.text else kind.name)
    if sendable.holds_secret(text):
        return "it seems to hold a key or a token"
    return Source(path, parts.source, text)
