"""Links files against the store: in this process if they are few, in workers if many."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from typing import Any

from graphify.languages.registry import Language
from graphify.model.errors import GraphifyError
from graphify.model.facts import FILES, Key
from graphify.store import PackedFacts
from graphify.store.packing import LazyInterface
from graphify.store.shared import SharedSources
from graphify.store.sources import Sources
from graphify.store.writer import PackedGraph, Writer

#: Each worker warms caches of its own, which pays only from about this many files each.
FILES_PER_WORKER = 40
#: Workers are handed the whole project's rows, which pays only for this share of its files.
_LEAST_SHARE = 0.01
#: No derived row depends on itself, so linking ends well before this unless a rule is at fault.
MAX_ROUNDS = 12
#: Of packed facts. What a linker memoises of them takes some twenty times as much.
BYTES_PER_LINKER = 24 * 1024 * 1024
_BATCH_BYTES = 96 * 1024


class ProjectView:
    """The `View` of one state. A file's interface is unpacked when it is first asked for."""

    def __init__(
        self,
        language: Callable[[str], str | None],
        interface: Callable[[str], bytes | None],
        published: Callable[[Key], tuple[Any, ...] | None],
    ) -> None:
        self._language, self._interface, self._published = language, interface, published
        self._interfaces: dict[str, LazyInterface] = {}

    def get(self, key: Key) -> Any:
        space, name = key
        interface = self._interfaces.get(space)
        if interface is None:
            if space == FILES:
                return self._language(name)
            if space.startswith(":"):
                return self._published(key) or ()
            interface = self._interfaces[space] = LazyInterface(self._interface(space))
        return interface.get(name)


def prepare_linking(sources: Sources, languages: Iterable[Language]) -> None:
    from graphify.link import prepare

    view = ProjectView(sources.language, sources.interface, sources.published)
    for language in set(languages):
        prepare(language, view)


def link(
    writer: Writer, paths: list[str], workers: int | None, prose: Collection[str] = ()
) -> Generator[tuple[str, PackedGraph], None, None]:
    """Yield the graphs of these files, each to be stored before the next is asked for.

    Those that are `prose` come last, since they look up what the others have stored.
    """
    if code := [path for path in paths if path not in prose]:
        yield from _link_code(writer, code, workers)
    if prose:
        from graphify.index.names import Names

        yield from _link_here(writer, sorted(prose), writer.language, Names(writer).published)


def _link_code(
    writer: Writer, paths: list[str], workers: int | None
) -> Iterator[tuple[str, PackedGraph]]:
    if len(paths) < 2 * FILES_PER_WORKER or len(paths) < writer.count_files() * _LEAST_SHARE:
        return _link_here(writer, paths, writer.language, writer.published)
    from graphify.index.pool import cores

    if (size := min(workers or cores(), len(paths) // FILES_PER_WORKER)) > 1:
        return _link_in_workers(writer, paths, size)
    return _link_here(writer, paths, writer.languages().get, writer.published)


def _link_here(
    writer: Writer,
    paths: list[str],
    language: Callable[[str], str | None],
    published: Callable[[Key], tuple[Any, ...] | None],
) -> Iterator[tuple[str, PackedGraph]]:
    linker = _BoundedLinker(language, writer.interface, published)
    for path in paths:
        yield path, linker.link(path, writer.facts(path))
    linker.release()


def _link_in_workers(
    writer: Writer, paths: list[str], size: int
) -> Iterator[tuple[str, PackedGraph]]:
    from graphify.index.pool import Death, Pool, batched

    sources = ((path, writer.facts(path)) for path in paths)
    items = (
        (path, (path, (f.status, f.problem, f.body)), len(f.body) + 500) for path, f in sources
    )
    with Pool(linking, tuple(SharedSources.of(writer)), size) as pool:
        for path, result in pool.map(batched(items, _BATCH_BYTES)):
            if isinstance(result, Death):
                raise GraphifyError(
                    f"A worker died while linking {path}, perhaps for lack of memory. "
                    "Try --max-workers 1, or list the file in .graphifyignore."
                )
            yield path, PackedGraph(*result)


def linking(tables: tuple[Any, ...]) -> Callable[[Any], tuple[Any, ...]]:
    """The workers' job."""
    shared = SharedSources(*tables)
    linker = _BoundedLinker(shared.language, shared.interface, shared.published)

    def handle(item: tuple[str, tuple[str, str, bytes]]) -> tuple[Any, ...]:
        path, (status, problem, body) = item
        graph = linker.link(path, PackedFacts(status, problem, b"", body))
        gc.freeze()  # The linker keeps what is left, so the collector need not search it.
        return tuple(graph)

    return handle


class _BoundedLinker:
    """Starts afresh now and then, so that its memory does not grow with the project."""

    def __init__(self, *lookups: Callable[[Any], Any]) -> None:
        self._lookups = lookups
        self._start()

    def link(self, path: str, facts: PackedFacts) -> PackedGraph:
        if self._bytes > BYTES_PER_LINKER:
            self.release()
            self._start()
        self._bytes += len(facts.body)
        try:
            return PackedGraph.of(*self._linker.link(path, facts.for_linking()))
        except Exception as error:
            error.add_note(f"while linking {path}")
            raise

    def release(self) -> None:
        self._linker.release()

    def _start(self) -> None:
        from graphify.link import Linker

        self._linker, self._bytes = Linker(ProjectView(*self._lookups)), 0
