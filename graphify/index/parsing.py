"""Gets the facts of blobs: from the cache if it has them, and otherwise from workers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from graphify.index.fingerprint import fingerprint
from graphify.languages.registry import LANGUAGES, Language
from graphify.model.errors import GraphifyError
from graphify.model.facts import skipped
from graphify.model.inputs import Parts, concepts_path
from graphify.model.snapshot import MAX_FILE_BYTES, Snapshot
from graphify.store import FactStore, PackedFacts

if TYPE_CHECKING:
    from graphify.extract.reuse import Earlier

#: A language's name, the source (None if it is too large), and its stored concepts if it has any.
Item = tuple[str, bytes | None, bytes | None]
#: With its path and its weight.
Weighed = tuple[str, Item, int]

#: The seconds of CPU time that one file may take.
TIMEOUT = 10.0
TIMED_OUT = "timed out"

_BATCH_BYTES = 64 * 1024
_VERSIONS_BYTES = 4 * 1024 * 1024
_FIRST_BYTES = 256 * 1024
_WINDOW_BYTES = 16 * 1024 * 1024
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
) -> Generator[tuple[str, PackedFacts], None, None]:
    """Yield the facts of these paths in any order, caching them as they come.

    If they are `successive`, the versions of each file follow one another.
    """
    unsaved: dict[str, PackedFacts] = {}
    size = 0
    items = work(snapshot, languages)
    results = extract_locally(items, languages.values(), workers, successive)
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


def work(snapshot: Snapshot, languages: Mapping[str, Language]) -> Iterator[Weighed]:
    """Yield what a worker needs for each of these paths."""
    parts = {path: Parts.of(snapshot.files[path]) for path in languages}
    places = {path: concepts_path(each.source) for path, each in parts.items() if each.concepts}
    stored = dict(snapshot.read(sorted({*places.values()}))) if places else {}
    for path, source in snapshot.read(list(languages)):
        concepts = (stored[places[path]] or b"") if path in places else None
        yield path, (languages[path].name, source, concepts), len(source or b"") + 500


def extract_locally(
    items: Iterable[Weighed],
    languages: Collection[Language],
    workers: int | None,
    successive: bool = False,
) -> Iterator[tuple[str, PackedFacts]]:
    """`languages` has one entry for each item."""
    from graphify.index import pool

    if pool.can_fork():
        from graphify.extract import prepare

        for language in set(languages):
            prepare(language)  # Once for all workers, and for this process's later updates.
    size = min(workers or pool.cores(), len(languages))
    # A small change goes out file by file, or one worker would get all of it.
    limit = _BATCH_BYTES if len(languages) > 16 * size else 0
    if successive:
        # A batch's first file is read whole. Yet there must be enough batches to go round.
        limit = min(_VERSIONS_BYTES, 2048 * len(languages) // (size or 1))
    with pool.Pool(successive_extraction if successive else extraction, TIMEOUT, size) as running:
        batches = pool.batched(items if successive else _biggest_first(items), limit)
        for path, result in running.map(batches):
            if isinstance(result, pool.Death):
                problem = TIMED_OUT if result.timed_out else "crashed the parser"
                yield path, PackedFacts.of(skipped(problem))
            else:
                yield path, PackedFacts(*result)


def _biggest_first(items: Iterable[Weighed]) -> Iterator[Weighed]:
    """Sort within a window, so that no worker starts on a large file as the others finish."""
    from graphify.index.pool import batched

    tagged = ((item[0], item, item[2]) for item in items)
    # A small first window keeps the workers busy while the next is read.
    for window in chain(islice(batched(tagged, _FIRST_BYTES), 1), batched(tagged, _WINDOW_BYTES)):
        yield from sorted((item for _, item in window), key=lambda item: -item[2])


def successive_extraction(timeout: float) -> Callable[[Item], tuple[Any, ...]]:
    """The workers' job, if each file is likely to be a version of the one before."""
    from graphify.extract.reuse import Earlier

    return extraction(timeout, Earlier())


def extraction(timeout: float, earlier: Earlier | None = None) -> Callable[[Item], tuple[Any, ...]]:
    """The workers' job."""
    from graphify.extract import extract, prepare
    from graphify.index.worker import deadline

    def handle(item: Item) -> tuple[Any, ...]:
        language, source, concepts = LANGUAGES[item[0]], item[1], item[2]
        if source is None:
            return tuple(PackedFacts.of(skipped(f"too large: over {MAX_FILE_BYTES >> 20} MiB")))
        prepare(language)
        try:
            with deadline(timeout):
                return tuple(PackedFacts.of(extract(language, source, concepts, earlier)))
        except GraphifyError:
            raise
        except Exception as error:  # Our bug, but no reason to deny the user all other files.
            return tuple(PackedFacts.of(skipped(f"internal error: {error!r}")))

    return handle
