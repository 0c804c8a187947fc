"""Extraction on a Dask cluster, whose workers need graphify but no copy of the repository."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from graphify.index.fingerprint import fingerprint
from graphify.index.parsing import extract_locally
from graphify.index.pool import batched
from graphify.languages.registry import LANGUAGES, Language
from graphify.model.errors import GraphifyError
from graphify.model.snapshot import Snapshot
from graphify.store import PackedFacts

# Each task starts a process that a parser may crash, so it must be worth a start.
_TASK_BYTES = 4 * 1024 * 1024
_CONNECT_SECONDS = 10

_Task = list[tuple[str, tuple[str, bytes | None]]]


def extract_on_cluster(
    address: str, snapshot: Snapshot, languages: Mapping[str, Language]
) -> Iterator[tuple[str, PackedFacts]]:
    """Yield the facts of these paths in any order, with two tasks under way for each thread."""
    dask = _dask()
    sources = snapshot.read(list(languages))
    items = ((path, (languages[path].name, text), len(text or b"") + 500) for path, text in sources)
    tasks = batched(items, _TASK_BYTES)
    try:
        with dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False) as client:
            if not (threads := sum(client.nthreads().values())):
                raise GraphifyError(f"The scheduler {address} has no workers. Start `dask worker`.")
            running = dask.as_completed(loop=client.loop)

            def submit(count: int) -> None:
                for task in islice(tasks, count):
                    (sent,) = client.scatter([task], hash=False)
                    running.add(client.submit(_run, fingerprint(), sent, pure=False))

            submit(2 * threads)
            for future in running:
                submit(1)
                yield from ((path, PackedFacts(*facts)) for path, facts in future.result())
    except GraphifyError:
        raise
    except Exception as error:  # Dask passes on whatever went wrong, on any of its machines.
        raise GraphifyError(
            f"Cannot extract on the Dask scheduler {address}: {error}. Check the address, and that "
            "the scheduler and its workers have this version of graphify."
        ) from error


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise GraphifyError(
            "--scheduler needs Dask. Install the extra: pip install 'graphify-git[dask]'."
        ) from None
    return distributed


class _Sent:
    """The `Snapshot` of one task."""

    def __init__(self, task: _Task) -> None:
        self._sources = {path: source for path, (_, source) in task}
        self.files = dict.fromkeys(self._sources, "")
        self.skipped: dict[str, str] = {}

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        return ((path, self._sources[path]) for path in paths)


def _run(expected: str, task: _Task) -> list[tuple[str, tuple[Any, ...]]]:
    if fingerprint() != expected:
        raise GraphifyError(
            "A Dask worker has another version of graphify or of its grammars, and would build "
            "another graph. Install the same versions on every machine."
        )
    languages = {path: LANGUAGES[name] for path, (name, _) in task}
    return [(path, tuple(facts)) for path, facts in extract_locally(_Sent(task), languages, 1)]
