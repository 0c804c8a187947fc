"""Gives each worker consecutive items, so that it can build on its state from the item before."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Generator, Sequence
from queue import SimpleQueue
from typing import Any

from graphify.index.pool import Pool
from graphify.index.worker import Job

#: A worker needs a cold start to begin a stretch, so a shorter one is not worth handing over.
SHORTEST_STRETCH = 8


def map_consecutive(
    job: Job, common: Any, items: Sequence[Any], workers: int
) -> Generator[tuple[Any, Any], None, None]:
    """Yield (item, result or `Death`) in any order. Each worker goes through a stretch of items.

    A worker that runs out takes the second half of the longest stretch that is left.
    """
    size = max(1, min(workers, len(items) // SHORTEST_STRETCH))
    stretches: list[deque[Any]] = [deque(items), *(deque() for _ in range(size - 1))]
    lock = threading.Lock()
    results: SimpleQueue[tuple[Any, Any] | Exception] = SimpleQueue()

    def take(own: deque[Any]) -> list[Any]:
        with lock:
            longest = max(stretches, key=len)
            if not own and len(longest) >= SHORTEST_STRETCH:
                own.extendleft([longest.pop() for _ in range(len(longest) // 2)])
            return [own.popleft()] if own else []

    def drive(own: deque[Any]) -> None:
        try:
            with Pool(job, common, 1) as pool:
                while taken := take(own):
                    for result in pool.map([[(item, item) for item in taken]]):
                        results.put(result)
        except Exception as error:
            results.put(error)

    threads = [threading.Thread(target=drive, args=(own,), daemon=True) for own in stretches]
    for thread in threads:
        thread.start()
    try:
        for _ in items:
            if isinstance(result := results.get(), Exception):
                raise result
            yield result
    finally:
        with lock:
            for stretch in stretches:
                stretch.clear()
        for thread in threads:
            thread.join()
