"""The semantic pass, apart from who does the reading: what is pending, and taking in replies."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphify.features.semantic import schema, sendable
from graphify.features.semantic.consent import allowed_paths, forbidding_file
from graphify.model import concepts, hyperedges, inputs
from graphify.model.secrets import holds_secret, is_secret_document
from graphify.model.settings import Settings
from graphify.model.snapshot import LFS_POINTER, MAX_FILE_BYTES, Snapshot
from graphify.model.text import decode
from graphify.project.folder import read_file
from graphify.project.orphans import SetAside, listed
from graphify.project.project import Project
from graphify.project.stored_inputs import keep
from graphify.snapshot.paths import native
from graphify.snapshot.staging import staged_entries

#: In base64 this is 5 MB, the lowest of the providers' limits.
_MAX_IMAGE_BYTES = 3_750_000
_FORBIDDEN = "a .graphifyrc says backend=none"
_NO_SOURCE = "it is no document, image or recording of the graph. See `graphify semantic pending`"


class Source(NamedTuple):
    """All that a model may be shown of one file: a text or an image."""

    path: str
    #: The file's blob id, under which the result is kept.
    blob: str
    #: Without blocks of code, whose lines are blank.
    text: str = ""
    image: bytes = b""
    media_type: str = ""
    #: Where the text or the image lies.
    file: Path = Path()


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


class Added(NamedTuple):
    path: str
    accepted: Accepted
    #: How many of its references to code fit no symbol of today's graph, or several.
    unlinked: int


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
    corpus = _Corpus(project, settings, whole)
    read = corpus.already_read(deep, again)
    waiting = [path for path, parts in corpus.parts.items() if parts.source not in read]
    sources: dict[str, Source] = {}
    withheld: dict[str, str] = {}
    for path, found in corpus.sources(waiting):
        if isinstance(found, str):
            withheld[path] = found
        elif found.image or found.text.strip():
            sources.setdefault(found.blob, found)
    return Pending([*sources.values()], withheld, len(corpus.parts) - len(waiting))


def for_agent(project: Project, *, deep: bool = False) -> Pending:
    """Return `pending`, less what `add` would refuse."""
    found, objection = pending(project, deep=deep), _objections(project)
    barred = {source.path: why for source in found.sources if (why := objection(source))}
    sources = [source for source in found.sources if source.path not in barred]
    return Pending(sources, dict(sorted((found.withheld | barred).items())), found.done)


def _objections(project: Project) -> Callable[[Source], str]:
    """Return what says why an agent may not read a source. The rules are those for a backend."""
    settings, allowed = project.settings, allowed_paths(project)
    forbidden = forbidding_file(project, settings)
    repo = project.repo if settings.track else None
    staged = {*staged_entries(repo, project.prefix).values()} if repo else set()

    def objection(source: Source) -> str:
        if forbidden or not allowed(source.path):
            return _FORBIDDEN
        return "not staged; `git add` it" if repo and source.blob not in staged else ""

    return objection


def outstanding(project: Project) -> list[str]:
    """Return the paths that are pending, in a project that has ever had a source read."""
    stored = listed(project.out / inputs.NAME) | SetAside(project).paths()
    if not any(path == inputs.concepts_path(inputs.source_of(path)) for path in stored):
        return []
    objection = _objections(project)
    return [each.path for each in pending(project).sources if objection(each) != _FORBIDDEN]


def accept(
    project: Project,
    source: Source,
    replies: Iterable[schema.Reply],
    *,
    model: str = "",
    deep: bool = False,
) -> Accepted:
    """Validate and store what `schema.parse` made of the replies, one for each part of a source."""
    reading = schema.merge(replies, source.text)._replace(model=concepts.clean(model), deep=deep)
    keep(project, {inputs.concepts_path(source.blob): schema.stored_form(reading)})
    return Accepted(*reading.sizes, dict(sorted(reading.dropped.items())))


def add(
    project: Project, replies: Iterable[schema.Reply], *, model: str = "", deep: bool = False
) -> tuple[list[Added], dict[str, str]]:
    """Accept replies that name their sources. Also return path -> why, for those refused."""
    corpus = _Corpus(project)
    by_path: dict[str, list[schema.Reply]] = defaultdict(list)
    for reply in replies:
        by_path[reply["path"].encode(errors="replace").decode().removeprefix("./")].append(reply)
    refused = dict.fromkeys(sorted(by_path.keys() - corpus.parts.keys()), _NO_SOURCE)
    newer = corpus.already_read(deep, again=True)
    accepted, objection = {}, _objections(project)
    for path, source in [*corpus.sources(sorted(by_path.keys() - refused.keys()))]:
        if isinstance(source, str):
            refused[path] = source
        elif why := objection(source):
            refused[path] = why
        elif source.blob in newer:
            refused[path] = "a newer release has stored its concepts. Upgrade graphify-git"
        elif any(reply.get("blob", source.blob) != source.blob for reply in by_path[path]):
            refused[path] = "its content no longer has that blob id. Read it again"
        else:
            accepted[path] = accept(project, source, by_path[path], model=model, deep=deep)
    missing = unlinked(project, accepted) if accepted else {}
    return [Added(path, each, missing.get(path, 0)) for path, each in accepted.items()], refused


def unlinked(project: Project, paths: Iterable[str]) -> dict[str, int]:
    """Count the stored relations, members and hyperedges of these sources that have no edge."""
    counts = {}
    with project.reading() as store:
        for file in store.graphs(paths):
            info = store.file(file.path)
            place = inputs.concepts_path(inputs.Parts.of(info.blob if info else "").source)
            with suppress(concepts.Unusable):
                reading = concepts.load(read_file(project.out, inputs.in_output(place)))
                found = {group.node.name: len(group.members) for group in hyperedges.groups(file)}
                lost = sum(
                    len(each.members) - found[each.label] if each.label in found else 1
                    for each in reading.hyperedges
                )
                linked = sum(edge.context == concepts.CONTEXT for edge in file.edges)
                counts[file.path] = lost + len(reading.relations) - linked
    return counts


class _Corpus:
    """The files of the work tree that a model may be asked about."""

    def __init__(
        self, project: Project, settings: Settings | None = None, whole: Snapshot | None = None
    ) -> None:
        settings = settings or project.settings
        self._project, self._whole = project, whole or project.work_tree(settings)
        self._snapshot = inputs.joined(self._whole)
        self._languages = {
            path: language
            for path in (() if settings.code_only else sorted(self._snapshot.files))
            if (language := sendable.readable_as(path, settings.languages))
        }
        self.parts = {p: inputs.Parts.of(self._snapshot.files[p]) for p in self._languages}

    def already_read(self, deep: bool, again: bool) -> set[str]:
        """Return the blobs whose stored reading is to stay."""
        places = {
            inputs.concepts_path(p.source): p.source for p in self.parts.values() if p.concepts
        }
        read = set()
        for place, content in self._whole.read(places):
            try:
                reading = concepts.load(content)
                if (reading.deep or not deep) and not (again or reading.dropped):
                    read.add(places[place])
            except concepts.Newer:
                read.add(places[place])  # A teammate's work, which this release must not replace.
            except concepts.Unusable:
                continue
        return read

    def sources(self, paths: list[str]) -> Iterator[tuple[str, Source | str]]:
        """Yield what to show of each file, or the reason why nothing is."""
        for path, content in self._snapshot.read(paths):
            if is_secret_document(path):
                yield path, "its name suggests a secret"
            elif self._languages[path].file_type == "image":
                yield path, self._image(path)
            else:
                yield path, self._text(path, content)

    def _image(self, path: str) -> Source | str:
        name, blob = native(path), self.parts[path].source
        ((_, content),) = self._whole.read([path])
        if content is None or content.startswith(LFS_POINTER):  # Only the disk has its bytes.
            pointer = content or b""
            content = read_file(self._project.root, name, _MAX_IMAGE_BYTES + 1) or b""
            if len(content) > _MAX_IMAGE_BYTES:
                return f"over {_MAX_IMAGE_BYTES / 1e6:g} MB, which is more than models take"
            digest = hashlib.sha256(content).hexdigest().encode()
            if content.startswith(LFS_POINTER):
                return "not downloaded; run `git lfs pull`"
            if digest not in pointer and self._project.blob_id(content) != blob:
                return "the file on disk is not the one in the graph; `git add` it"
        if not (media_type := sendable.media_type(content)):
            return "not a PNG, JPEG, GIF or WebP image"
        return Source(path, blob, "", content, media_type, self._project.root / name)

    def _text(self, path: str, content: bytes | None) -> Source | str:
        parts, language = self.parts[path], self._languages[path]
        if language.has_stored_text and not parts.text:
            return "its text has not been extracted; `graphify update` does that"
        if content is None:
            return f"over {MAX_FILE_BYTES >> 20} MiB"
        text = decode(content)
        if "\0" in text or content.startswith(LFS_POINTER):
            return "not text"
        text = sendable.without_code(text, "" if parts.text else language.name)
        if holds_secret(text):
            return "it seems to hold a key or a token"
        file = self._project.root / native(path)
        if parts.text:
            file = self._project.out / inputs.in_output(inputs.text_path(parts.source))
        return Source(path, parts.source, text, file=file)
