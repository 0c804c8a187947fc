"""Extracts facts in child processes, so that a grammar that crashes or hangs costs one file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from graphify.languages.registry import LANGUAGES, Language
from graphify.model.errors import GraphifyError
from graphify.model.facts import skipped
from graphify.model.snapshot import MAX_FILE_BYTES, MAX_NOTEBOOK_BYTES
from graphify.store import PackedFacts

if TYPE_CHECKING:
    from graphify.extract.reuse import Earlier

#: A language's name, the source (None if it is too large), and its stored concepts if it has any.
Item = tuple[str, bytes | None, bytes | None]
#: A path, its item, and the size by which items are batched.
Weighed = tuple[str, Item, int]
#: Returns `PackedFacts` as a plain tuple, or None if memory ran out.
Handler = Callable[[Item], tuple[Any, ...] | None]

#: Seconds of CPU time for one file. This only ends a hang that `extract.work` cannot count, and
#: is several times what a file within the other limits takes, so that no graph depends on it.
TIMEOUT = 60.0
TIMED_OUT = "timed out"

_BATCH_BYTES = 64 * 1024
_VERSIONS_BYTES = 4 * 1024 * 1024
_FIRST_BYTES = 256 * 1024
_WINDOW_BYTES = 16 * 1024 * 1024

_met: set[Language] = set()


def extract_locally(
    items: Iterable[Weighed],
    languages: Collection[Language],
    workers: int | None,
    successive: bool = False,
    meanwhile: Callable[[], object] = tuple,
) -> Iterator[tuple[str, PackedFacts]]:
    """`languages` has one entry for each item. `meanwhile` is called while the last are read."""
    from graphify.index import pool

    # The first workers load their grammars while this process does other things. One that updates
    # again, as a server does, loads them for all later ones.
    if (again := _met.intersection(languages)) and pool.can_fork():
        from graphify.extract import prepare

        for language in again:
            prepare(language)
    _met.update(languages)
    size = min(workers or pool.cores(), len(languages))
    # A small change goes out file by file, or one worker would get all of it.
    limit = _BATCH_BYTES if len(languages) > 16 * size else 0
    if successive:
        # Reuse works within a batch, so they are large, but not fewer than the workers need.
        limit = min(_VERSIONS_BYTES, 2048 * len(languages) // (size or 1))
    with pool.Pool(successive_extraction if successive else extraction, TIMEOUT, size) as running:
        batches = pool.batched(items if successive else _biggest_first(items), limit)
        for path, result in running.map(batches, meanwhile):
            if result is None or (isinstance(result, pool.Death) and result.lacked_memory):
                # Skipping it would store a result that depends on the machine.
                raise GraphifyError(
                    f"A worker died while parsing {path}, probably for lack of memory. Free some "
                    "and try again with --max-workers 1, or list the file in .graphifyignore."
                )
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


def successive_extraction(timeout: float) -> Handler:
    """The workers' job, if each file is likely to be a version of the one before."""
    from graphify.extract.reuse import Earlier

    return extraction(timeout, Earlier())


def extraction(timeout: float, earlier: Earlier | None = None) -> Handler:
    """The workers' job."""
    from graphify.extract import extract, prepare
    from graphify.index.worker import deadline

    def handle(item: Item) -> tuple[Any, ...] | None:
        language, source, concepts = LANGUAGES[item[0]], item[1], item[2]
        if source is None:
            limit = MAX_NOTEBOOK_BYTES if language.host == "notebook" else MAX_FILE_BYTES
            return tuple(PackedFacts.of(skipped(f"too large: over {limit >> 20} MiB")))
        prepare(language)
        try:
            with deadline(timeout):
                return tuple(PackedFacts.of(extract(language, source, concepts, earlier)))
        except GraphifyError:
            raise
        except MemoryError:
            return None
        except Exception as error:  # Our bug, but no reason to deny the user all other files.
            return tuple(PackedFacts.of(skipped(f"internal error: {error!r}")))

    return handle
