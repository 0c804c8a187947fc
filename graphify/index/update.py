"""One update, from a snapshot to a committed store."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, suppress
from functools import partial
from typing import NamedTuple, TypeVar

from graphify.index import base
from graphify.index.changes import Changes
from graphify.index.fingerprint import fingerprint
from graphify.index.linking import MAX_ROUNDS, link, prepare_linking
from graphify.index.parsing import cache_key, parse
from graphify.index.scripts import is_decided, languages_of_scripts
from graphify.languages.registry import LANGUAGES, Language, language_of
from graphify.model.collector import without_gc
from graphify.model.graph import FileGraph
from graphify.model.inputs import PENDING, Parts, joined
from graphify.model.media import is_media
from graphify.model.snapshot import Part, Snapshot
from graphify.store import FactStore, FileInfo, GraphStore, StoreDamaged
from graphify.store.database import PATIENCE
from graphify.store.sources import Sources
from graphify.store.writer import Writer, writing

#: Called with the stage, `parse` or `link`, and how many of its files are done out of how many.
Progress = Callable[[str, int, int], None]
#: Given each graph that changed, as soon as it is stored. What it stores is part of the update.
Linked = Callable[[GraphStore, FileGraph], None]
_Item = TypeVar("_Item")

_EXTRACTOR = ":extractor"
_OPTIONS = ":options"


class Update(NamedTuple):
    """What an update did, and then what the whole graph lacks. All paths are sorted."""

    #: Files whose blob was not in the cache.
    parsed: list[str]
    #: How many other files have facts.
    reused: int
    relinked: list[str]
    removed: list[str]
    #: Path -> (`partial` or `skipped`, reason).
    problems: dict[str, tuple[str, str]]
    #: Extension -> number of files without a language.
    unsupported: dict[str, int]


class _Run(NamedTuple):
    """The arguments of one update."""

    snapshot: Snapshot
    overrides: Mapping[str, str]
    code_only: bool
    force: bool
    workers: int | None
    progress: Progress | None
    linked: Linked | None = None
    scheduler: str | None = None
    #: The languages of those scripts without an extension that are to be read.
    scripts: Mapping[str, Language] = {}

    def with_scripts(self, paths: Iterable[str], cache: FactStore) -> _Run:
        return self._replace(scripts=languages_of_scripts(self.snapshot, paths, cache))

    def language(self, path: str) -> Language | None:
        language = language_of(path, self.overrides) or self.scripts.get(path)
        if language and self.code_only and language.is_prose:
            return LANGUAGES.get(language.code_only)
        return language

    def read_as(self, path: str) -> Language | None:
        """The language of a file of the snapshot, if there is something to read in it."""
        language = self.language(path)
        if language and language.stored and not any(Parts.of(self.snapshot.files[path])[1:]):
            return None
        return language

    def unread(self, path: str) -> FileInfo:
        """The record of a file with nothing to read. Most images are never meant to have nodes."""
        language, blob = self.language(path), self.snapshot.files[path]
        if language and language.has_stored_text:
            return FileInfo(path, blob, "", "skipped", PENDING)
        return FileInfo(path, blob, "", "unsupported")

    def counted(self, stage: str, items: Iterable[_Item], total: int) -> Iterator[_Item]:
        if self.progress and total:
            self.progress(stage, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            if self.progress:
                self.progress(stage, done, total)


class Index:
    """A graph store and the fact cache that feeds it. A path of None means in memory.

    A graph store that has to be made starts as a copy of the file `seed`.
    """

    def __init__(
        self,
        facts_path: str | os.PathLike[str] | None,
        graph_path: str | os.PathLike[str] | None,
        seed: os.PathLike[str] | None = None,
    ) -> None:
        self.facts = FactStore(facts_path)
        self.store = GraphStore(graph_path, seed)
        # The store's state and blobs after our last update, so that a replay need not reload them.
        self._left: tuple[str, dict[str, str]] = ("", {})

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()
        self.facts.close()

    def lock(self, timeout: float = PATIENCE) -> AbstractContextManager[None]:
        """Keep the store as it is between an update and whatever is done with its result."""
        return self.store.lock(timeout)

    def overlay(self, *, rendered: bool = True) -> Index:
        """Return an index on a throwaway copy of the graph, which shares the fact cache."""
        other = Index(None, None)
        other.facts = self.facts
        with suppress(StoreDamaged):
            other.store = self.store.copy(rendered=rendered)
        return other

    def update(
        self,
        snapshot: Snapshot,
        *,
        languages: Mapping[str, str] | None = None,
        code_only: bool = False,
        force: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
        linked: Linked | None = None,
        scheduler: str | None = None,
    ) -> Update:
        """Make the store hold the snapshot's graph; on any failure, leave it as it was.

        `languages` maps extensions to language names. `force` parses every file again, even those
        that timed out. `scheduler` is the address of a Dask cluster to parse on.
        """
        run = _Run(
            snapshot, languages or {}, code_only, force, workers, progress, linked, scheduler
        )
        with self.lock(), without_gc():
            try:
                return self._update(run)
            except StoreDamaged:
                return self._update(run)  # It is empty now.

    def preload(
        self,
        snapshot: Snapshot,
        *,
        languages: Mapping[str, str] | None = None,
        code_only: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> int:
        """Parse the blobs that the cache lacks, link nothing, and return their number.

        Only a path's last part matters, so one made-up snapshot can hold many revisions' blobs.
        It is quickest if each file's versions follow one another.
        """
        run = _Run(snapshot, languages or {}, code_only, False, workers, progress)
        groups = _by_content(run.with_scripts(snapshot.files, self.facts), snapshot.files)
        missing = {paths[0]: kind for key, (kind, paths) in groups.items() if key not in self.facts}
        results = parse(snapshot, missing, self.facts, workers, scheduler, successive=True)
        with closing(results):
            return sum(1 for _ in run.counted("parse", results, len(missing)))

    def _update(self, run: _Run) -> Update:
        store, whole = self.store, run.snapshot
        options = repr((sorted(run.overrides.items()), run.code_only))
        with writing(store, f"{fingerprint()} {options}") as writer:
            self._clear_if_outdated(writer)
            same_options = store.meta(_OPTIONS) == options
            part = base.part_to_update(store, whole) if same_options and not run.force else None
            run = run._replace(snapshot=joined(part.snapshot if part else whole))
            files = run.snapshot.files
            before = self._stored_blobs(writer, part)
            after = {**dict.fromkeys(run.snapshot.skipped, ""), **files}
            changed = {p for p, blob in files.items() if run.force or before.get(p) != blob}
            if not same_options:
                store.set_meta(_OPTIONS, options)
                changed.update(_in_another_language(run, writer))
            removed = sorted(before.keys() - after.keys())

            writer.expect(len(changed))
            changes = Changes(store, writer, cold=not (before or part))
            for path in removed:
                changes.remove(path)
            known = store.problems()
            for path, reason in run.snapshot.skipped.items():
                if path not in files and (
                    before.get(path) or known.get(path) != ("skipped", reason)
                ):
                    changes.put_unread(FileInfo(path, "", "", "skipped", reason))
            parsed = self._read(run, sorted(changed), changes)
            relinked = changes.finish()
            if run.force:  # This also mends what damage no checksum would reveal.
                relinked = sorted({*relinked, *writer.unlink_all()})
            relinked = self._link(run, writer, changes, relinked)
            base.note_update(store, whole, part, changes.touched)
            problems, unsupported = store.problems(), store.unsupported()
            total = writer.count_files() if part else len(files)
        if run.linked:  # Files are about to be written.
            self.facts.settle()
            store.settle()
        self._left = ("", {}) if part else (store.state, after)
        reused = total - sum(unsupported.values()) - len(parsed)
        return Update(parsed, reused, relinked, removed, problems, unsupported)

    def _link(self, run: _Run, writer: Writer, changes: Changes, paths: list[str]) -> list[str]:
        """Link files, then those that read what they published, and so on. Return them all."""
        linked: set[str] = set()
        for _ in range(MAX_ROUNDS):
            if not paths:
                break
            linked.update(paths)
            prose = {p for p in paths if (kind := run.language(p)) and kind.is_prose}
            with closing(link(writer, paths, run.workers, prose)) as graphs:
                for path, graph in run.counted("link", graphs, len(paths)):
                    changes.put_derived(path, graph.rows)
                    if writer.put_graph(path, graph) and run.linked:
                        run.linked(self.store, FileGraph.unpack(graph.graph))
            paths = changes.next_round()
        return sorted(linked)

    def _clear_if_outdated(self, writer: Writer) -> None:
        """Empty the store if another version of the extractor filled it."""
        if self.store.meta(_EXTRACTOR) != fingerprint():
            self.store.set_meta(_EXTRACTOR, fingerprint())
            writer.clear()
            base.forget(self.store)
            self._left = ("", {})

    def _stored_blobs(self, writer: Writer, part: Part | None) -> dict[str, str]:
        if part:
            return {file.path: file.blob for file in map(self.store.file, part.paths) if file}
        state, blobs = self._left
        return blobs if state and state == self.store.state else self.store.blobs()

    def _read(self, run: _Run, paths: list[str], changes: Changes) -> list[str]:
        """Apply changed files, and return those that had to be parsed."""
        files, run = run.snapshot.files, run.with_scripts(paths, self.facts)
        groups = _by_content(run, paths)
        for path in sorted(set(paths).difference(*(twins for _, twins in groups.values()))):
            changes.put_unread(run.unread(path))
        missing: dict[str, Language] = {}
        parsed: list[str] = []
        for key, (language, twins) in groups.items():
            cached = None if run.force else self.facts.get(key)
            if cached is None:
                missing[twins[0]] = language
                parsed += twins
                continue
            for path in twins:
                changes.put(path, files[path], language, cached)
        prepare = partial(prepare_linking, Sources(self.store), missing.values())
        with closing(
            parse(run.snapshot, missing, self.facts, run.workers, run.scheduler, meanwhile=prepare)
        ) as results:
            for first, facts in run.counted("parse", results, len(missing)):
                language, twins = groups[cache_key(files[first], missing[first])]
                for path in twins:
                    changes.put(path, files[path], language, facts)
        return sorted(parsed)


def _by_content(run: _Run, paths: Iterable[str]) -> dict[str, tuple[Language, list[str]]]:
    """Group the paths that have a language by cache key, so that equal files are parsed once."""
    groups: dict[str, tuple[Language, list[str]]] = {}
    files = run.snapshot.files
    for path in paths:
        if language := run.read_as(path):
            groups.setdefault(cache_key(files[path], language), (language, []))[1].append(path)
    return groups


def _in_another_language(run: _Run, writer: Writer) -> Iterator[str]:
    for path, stored in writer.languages().items():
        if path in run.snapshot.files and not is_decided(path, stored, run.overrides):
            language = run.language(path)
            if stored != (language.name if language else "") or is_media(path):
                yield path
