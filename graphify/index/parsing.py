"""Gets the facts of blobs: from the cache if it has them, and otherwise from workers."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Mapping

from graphify.index.extraction import Weighed, extract_locally
from graphify.index.fingerprint import fingerprint
from graphify.languages.registry import Language
from graphify.model.inputs import Parts, concepts_path
from graphify.model.snapshot import Snapshot
from graphify.store import FactStore, PackedFacts

_UNSAVED_BYTES = 4 * 1024 * 1024


def cache_key(blob: str, language: Language) -> str:
    return f"{fingerprint()} {language.name} {blob}"


def parse(
    snapshot: Snapshot,
    languages: Mapping[str, Language],
    cache: FactStore,
    workers: int | None,
    scheduler: str | None = None,
    successive: bool = False,
    meanwhile: Callable[[], object] = tuple,
) -> Generator[tuple[str, PackedFacts], None, None]:
    """Yield the facts of these paths in any order, caching them as they come.

    If they are `successive`, the versions of each file follow one another.
    """
    unsaved: dict[str, PackedFacts] = {}
    size = 0
    items = _items(snapshot, languages)
    results = extract_locally(items, languages.values(), workers, successive, meanwhile)
    if scheduler:
        from graphify.index.cluster import extract_on_cluster

        results = extract_on_cluster(scheduler, items)
    for path, facts in results if languages else ():
        unsaved[cache_key(snapshot.files[path], languages[path])] = facts
        size += len(facts.interface) + len(facts.body)
        if size > _UNSAVED_BYTES:
            cache.put(unsaved)
            unsaved, size = {}, 0
        yield path, facts
    cache.put(unsaved)


def _items(snapshot: Snapshot, languages: Mapping[str, Language]) -> Iterator[Weighed]:
    """Yield what a worker needs for each of these paths."""
    parts = {path: Parts.of(snapshot.files[path]) for path in languages}
    places = {path: concepts_path(each.source) for path, each in parts.items() if each.concepts}
    stored = dict(snapshot.read(sorted({*places.values()}))) if places else {}
    for path, source in snapshot.read(list(languages)):
        concepts = (stored[places[path]] or b"") if path in places else None
        yield path, (languages[path].name, source, concepts), len(source or b"") + 500
