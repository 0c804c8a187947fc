"""Runs a job in child processes, and carries on when an item kills one.

`multiprocessing` and `concurrent.futures` cannot say which item killed a worker, run the caller's
main script again under spawn, and take longer to import than a small update takes in all.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from graphify.index import worker
from graphify.index.worker import Job
from graphify.model.errors import GraphifyError

if TYPE_CHECKING:
    from subprocess import Popen

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from graphify.index.worker import main; main()"
_SIGKILL = 9
#: Room for a whole batch or its results, so that no worker waits while the parent is busy.
_PIPE_BYTES = 1024 * 1024


class Death(NamedTuple):
    """The result of an item that ended its worker."""

    timed_out: bool
    #: The system killed the worker, or limits its memory. The item may do well another time.
    lacked_memory: bool = False


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork() -> bool:
    """Forking saves starting Python, but macOS and any second thread make it unsafe."""
    return sys.platform == "linux" and threading.active_count() == 1


def _is_memory_limited() -> bool:
    """Under such a limit an allocation can fail, and native code then crashes."""
    if sys.platform == "win32":
        return False
    import resource

    limits = (resource.RLIMIT_AS, resource.RLIMIT_DATA)
    return any(resource.getrlimit(limit)[0] != resource.RLIM_INFINITY for limit in limits)


def _pipe() -> tuple[int, int]:
    ends = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # Pipe buffers have a quota for each user.
            fcntl.fcntl(ends[0], fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return ends


class _Child:
    """One worker process and the pipes to it."""

    requests: IO[bytes]
    replies: IO[bytes]

    def __init__(self, job: Job, common: Any) -> None:
        self._process: Popen[bytes] | None = None
        self._code: int | None = None
        self._ready = False
        self._greeting = (job.__module__, job.__name__, common)
        if can_fork():
            self._fork(job, common)
        else:
            self._spawn()

    def _fork(self, job: Job, common: Any) -> None:
        (their_input, requests), (replies, their_output) = _pipe(), _pipe()
        self._pid = os.fork()
        if not self._pid:
            try:
                # Close inherited pipes, or a sibling or git would wait for their end for ever.
                low, high = sorted((their_input, their_output))
                for start, stop in ((3, low), (low + 1, high), (high + 1, max(high + 1, 4096))):
                    os.closerange(start, stop)
                worker.serve(
                    os.fdopen(their_input, "rb"), os.fdopen(their_output, "wb"), job, common
                )
            finally:
                os._exit(0)
        os.close(their_input)
        os.close(their_output)
        self.requests, self.replies = (
            os.fdopen(requests, "wb"),
            os.fdopen(replies, "rb", _PIPE_BYTES),
        )

    def _spawn(self) -> None:
        from subprocess import DEVNULL, PIPE, Popen

        command = [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        assert self._process.stdin and self._process.stdout
        self.requests, self.replies = self._process.stdin, self._process.stdout

    def run(self, items: list[Any]) -> Iterator[Any]:
        """Yield a result for each item, stopping short if the process dies."""
        try:
            if not self._ready:
                if self._process:
                    worker.send(self.requests, self._greeting)
                self._reply()
                self._ready = True
            worker.send(self.requests, items)
            for _ in items:
                yield self._reply()
        except (EOFError, OSError):
            if not self._ready:
                raise GraphifyError(
                    f"A worker process ended as it started. Check that {sys.executable} can "
                    "import graphify, and that the machine has memory to spare."
                ) from None

    def _reply(self) -> Any:
        outcome, value = worker.receive(self.replies)
        if outcome == worker.REFUSED:
            raise GraphifyError(value)
        if outcome == worker.FAILED:
            raise RuntimeError(f"A worker failed.\n{value}")
        return value

    def kill(self) -> None:
        if self._process:
            self._process.kill()
        elif self._code is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, _SIGKILL)

    def wait(self) -> int:
        """Close the pipes and return the exit code, which is negative for a signal."""
        if self._code is None:
            for stream in (self.requests, self.replies):
                with suppress(OSError):
                    stream.close()
            if self._process:
                self._code = self._process.wait()
            else:
                self._code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._code


class Pool:
    """Workers for one job. The job is a top-level function; all values must suit `marshal`.

    A thread tends each worker, because Windows cannot wait on several pipes at once.
    """

    def __init__(self, job: Job, common: Any, size: int) -> None:
        self._job, self._common, self._size = job, common, size
        self._children: list[_Child] = []
        self._threads: list[threading.Thread] = []
        self._todo: SimpleQueue[list[tuple[Any, Any]] | None] = SimpleQueue()
        self._done: SimpleQueue[list[tuple[Any, Any]] | Exception] = SimpleQueue()
        self._closing = False

    def __enter__(self) -> Pool:
        try:
            for _ in range(self._size):  # All before the first thread, while forking is safe.
                self._children.append(self._start())
            for slot in range(self._size):
                thread = threading.Thread(target=self._tend, args=(slot,), daemon=True)
                thread.start()
                self._threads.append(thread)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        for child in self._children:
            self._todo.put(None)
            child.kill()
        for thread in self._threads:
            thread.join()
        for child in self._children:
            child.wait()

    def map(
        self, batches: Iterable[list[tuple[Any, Any]]], meanwhile: Callable[[], object] = tuple
    ) -> Iterator[tuple[Any, Any]]:
        """Turn batches of (tag, item) into (tag, result or `Death`), in any order.

        Batches are drawn only as workers get to them, so that memory stays bounded. `meanwhile`
        is called once the workers have the last.
        """
        pending = 0
        for batch in batches:
            self._todo.put(batch)
            pending += 1
            if pending > 4 * self._size:
                yield from self._collect()
                pending -= 1
        meanwhile()
        for _ in range(pending):
            yield from self._collect()

    def _collect(self) -> list[tuple[Any, Any]]:
        done = self._done.get()
        if isinstance(done, Exception):
            raise done
        return done

    def _start(self) -> _Child:
        try:
            return _Child(self._job, self._common)
        except OSError as error:
            message = f"Cannot start a worker process: {error.strerror}. Try --max-workers 1."
            raise GraphifyError(message) from error

    def _tend(self, slot: int) -> None:
        try:
            while batch := self._todo.get():
                results = self._run(slot, [item for _, item in batch])
                self._done.put([(tag, r) for (tag, _), r in zip(batch, results, strict=True)])
        except Exception as error:
            self._done.put(error)

    def _run(self, slot: int, items: list[Any]) -> list[Any]:
        results: list[Any] = []
        suspect = None
        while len(results) < len(items) and not self._closing:
            child = self._children[slot]
            results += child.run(items[len(results) :])
            if len(results) == len(items) or self._closing:
                break
            code = child.wait()
            if code in worker.TIMED_OUT_CODES:
                results.append(Death(True))
            elif suspect == len(results):  # An earlier item may have caused the first crash.
                results.append(Death(False, code == -_SIGKILL or _is_memory_limited()))
            else:
                suspect = len(results)
            self._children[slot] = self._start()
        return results


def batched(items: Iterable[tuple[Any, Any, int]], limit: int) -> Iterator[list[tuple[Any, Any]]]:
    """Group (tag, item, weight) into batches for `Pool.map` that weigh about `limit`."""
    batch, total = [], 0
    for tag, item, weight in items:
        batch.append((tag, item))
        total += weight
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
