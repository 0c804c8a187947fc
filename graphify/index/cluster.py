"""Extraction on a Dask cluster, whose workers need graphify but no copy of the repository."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from graphify.index.extraction import Item, Weighed, extract_locally
from graphify.index.fingerprint import fingerprint
from graphify.index.pool import batched
from graphify.languages.registry import LANGUAGES
from graphify.model.errors import GraphifyError
from graphify.model.extras import install_command
from graphify.store import PackedFacts

# Each task starts a child process, so tasks are large enough to outweigh that cost.
_TASK_BYTES = 4 * 1024 * 1024
_CONNECT_SECONDS = 10

_Task = list[tuple[str, Item]]


def extract_on_cluster(address: str, items: Iterable[Weighed]) -> Iterator[tuple[str, PackedFacts]]:
    """Yield the facts of these files in any order, with two tasks under way for each thread."""
    dask = _dask()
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
            f"--scheduler needs Dask. Install the extra: {install_command('dask')}"
        ) from None
    return distributed


def _run(expected: str, task: _Task) -> list[tuple[str, tuple[Any, ...]]]:
    if fingerprint() != expected:
        raise GraphifyError(
            "A Dask worker has another version of graphify or of its grammars, and would build "
            "another graph. Install the same versions on every machine."
        )
    items = ((path, item, 0) for path, item in task)
    languages = [LANGUAGES[item[0]] for _, item in task]
    results = extract_locally(items, languages, 1, successive=True)
    return [(path, tuple(facts)) for path, facts in results]
