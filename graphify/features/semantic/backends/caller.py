"""One run's requests: retried, kept under the cap, counted, and made a few at a time."""

from __future__ import annotations

import queue
import random
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

from graphify.features.semantic.backends.protocol import (
    OVER_RATE,
    Cause,
    Client,
    Failure,
    Reply,
    Request,
    estimate,
)
from graphify.features.semantic.backends.providers import Backend
from graphify.features.semantic.schema import BadReply

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

#: Attempts for each cause. A lost reply may have been billed, so it is retried only once.
_ATTEMPTS = {Cause.BUSY: 6, Cause.FAULT: 4, Cause.LOST: 2}
_FIRST_WAIT = 1.0
_LONGEST_WAIT = 120.0
#: A run ends after this many failed requests in a row.
_PATIENCE = 5
#: With less room than this under the cap, a reply would be cut off and wasted.
_LEAST_REPLY = 1000
_NOT_THE_API = "the reply does not follow the backend's API; check its address"
_ABOUT_LIMIT = re.compile(r"max_?(completion_|output_?)?tokens|maximum tokens", re.IGNORECASE)
CAPPED = "the next request might pass --max-tokens"


class Stopped(Exception):
    """The run has ended, for the reason in `Caller.stopped`."""


@dataclass
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    #: Requests that got no reply, and whose cost is unknown.
    unanswered: int = 0
    #: Whether some of the tokens are our guess, since the server gave no count.
    estimated: bool = False


class Caller:
    def __init__(
        self, backend: Backend, client: Client, concurrency: int, max_tokens: int | None
    ) -> None:
        self.usage = Usage()
        #: Why no more is sent; "" while the run goes on.
        self.stopped = ""
        #: Called each second that `each` waits, on its thread.
        self.meanwhile: Callable[[], None] = lambda: None
        self._backend, self._client, self._concurrency = backend, client, concurrency
        #: What is left under the cap, if every request under way uses all that it may.
        self._room = float("inf") if max_tokens is None else max_tokens
        self._longest = backend.provider.reply_tokens
        self._under_way = 0
        self._failures = 0
        self._changed = threading.Condition()

    def each(
        self, tasks: Sequence[_Task], work: Callable[[_Task], _Result]
    ) -> Iterator[tuple[_Task, _Result | Failure]]:
        """Run `work`, which calls `ask`, and yield results as they come until the run stops."""
        waiting: queue.SimpleQueue[_Task] = queue.SimpleQueue()
        for task in tasks:
            waiting.put(task)
        results: queue.SimpleQueue[tuple[_Task, _Result | Failure] | Exception | None]
        results = queue.SimpleQueue()

        def serve() -> None:
            try:
                while not self.stopped:
                    task = waiting.get_nowait()
                    results.put((task, self._watched(work, task)))
            except (queue.Empty, Stopped):
                pass
            except Exception as error:
                results.put(error)
            results.put(None)

        # Unlike an executor's threads, these do not keep Ctrl-C waiting for a slow server.
        running = min(self._concurrency, len(tasks))
        for _ in range(running):
            threading.Thread(target=serve, daemon=True).start()
        while running:
            try:
                result = results.get(timeout=1)  # Windows cannot interrupt an endless wait.
            except queue.Empty:
                self.meanwhile()
                continue
            if result is None:
                running -= 1
            elif isinstance(result, Exception):
                raise result
            else:
                yield result

    def ask(self, request: Request, parse: Callable[[str], _Result]) -> _Result:
        """Return a parsed reply. A malformed one is asked for once more. Raises `Failure`."""
        try:
            return self._parsed(request, parse)
        except BadReply as problem:
            again = f"{request.text}\n\nYour last reply was of no use: {problem}. Send JSON alone."
        try:
            return self._parsed(request._replace(text=again), parse)
        except BadReply as problem:
            raise Failure(Cause.REJECTED, str(problem)) from None

    def stop(self, reason: str) -> None:
        with self._changed:
            self.stopped = self.stopped or reason
            self._changed.notify_all()

    def _watched(self, work: Callable[[_Task], _Result], task: _Task) -> _Result | Failure:
        try:
            result = work(task)
        except Failure as failure:
            with self._changed:
                self._failures += 1
                if self._failures >= _PATIENCE:
                    self.stop(f"{_PATIENCE} requests in a row failed")
            return Failure(failure.cause, self._backend.quote(str(failure)))
        self._failures = 0
        return result

    def _parsed(self, request: Request, parse: Callable[[str], _Result]) -> _Result:
        reply = self._retried(request)
        if reply.refusal:
            raise Failure(Cause.REJECTED, f"the model declined: {reply.refusal}")
        if reply.truncated:
            raise Failure(Cause.TOO_LONG, "the reply was cut off at its limit")
        return parse(self._backend.redact(reply.text))

    def _retried(self, request: Request) -> Reply:
        for attempt in count(1):
            try:
                return self._counted(request)
            except Failure as failure:
                wait = failure.wait
                if wait is None:
                    wait = _FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(1, 1.5)
                if attempt >= _ATTEMPTS.get(failure.cause, 1) or wait > _LONGEST_WAIT:
                    if failure.cause not in (Cause.BUSY, Cause.FATAL):
                        raise
                    later = f"; it asks for a wait of {wait:,.0f} s" if wait > _LONGEST_WAIT else ""
                    self.stop(self._backend.quote(str(failure)) + later)
            with self._changed:
                if self._changed.wait_for(lambda: self.stopped, wait):
                    break
        raise Stopped

    def _counted(self, request: Request) -> Reply:
        limit, is_short = self._reserve(request.tokens)
        reserved = spent = request.tokens + limit
        reply: Reply | None
        try:
            reply = self._send(request, limit)
            spent = self._record(request, reply)
        except Failure as failure:
            if failure.cause is not Cause.LOST:
                with self._changed:
                    spent = 0
                    self.usage.unanswered -= 1
            if not _needs_shorter_reply(failure, request, limit):
                raise
            # No API reports a model's longest reply, so halve the limit until it is accepted.
            self._longest, reply = min(self._longest, limit // 2), None
        finally:
            with self._changed:
                self._room += reserved - spent
                self._under_way -= 1
                self._changed.notify_all()
        if reply is None:
            return self._counted(request)
        if reply.truncated and is_short:
            self.stop(CAPPED)
            raise Stopped
        return reply

    def _send(self, request: Request, limit: int) -> Reply:
        try:
            reply = self._client.send(request, limit)
        except Failure:
            raise
        except Exception as error:  # SDKs do not validate a 200, so any exception can follow.
            raise Failure(Cause.LOST, f"{_NOT_THE_API} ({type(error).__name__})") from None
        if not isinstance(reply.text, str):
            raise Failure(Cause.LOST, _NOT_THE_API)
        return reply

    def _reserve(self, tokens: int) -> tuple[int, bool]:
        """Take room for a request. Return its reply's limit, and whether the cap lowered that."""
        most = self._longest
        with self._changed:
            self._changed.wait_for(
                lambda: self.stopped or not self._under_way or self._room >= tokens + most
            )
            limit = int(min(most, self._room - tokens))
            if limit < _LEAST_REPLY:
                self.stop(CAPPED)
            if self.stopped:
                raise Stopped
            self._room -= tokens + limit
            self._under_way += 1
            self.usage.requests += 1
            self.usage.unanswered += 1
        return limit, limit < most

    def _record(self, request: Request, reply: Reply) -> int:
        read, written = reply.input_tokens, reply.output_tokens
        with self._changed:
            if not (isinstance(read, int) and isinstance(written, int) and read > 0 <= written):
                read, written = request.tokens, estimate(reply.text)
                self.usage.estimated = True
            self.usage.input_tokens += read
            self.usage.output_tokens += written
            self.usage.unanswered -= 1
        return read + written


def _needs_shorter_reply(failure: Failure, request: Request, limit: int) -> bool:
    if failure.cause not in (Cause.REJECTED, Cause.TOO_LONG) or limit < 4 * _LEAST_REPLY:
        return False
    if OVER_RATE in str(failure):
        # The request and its reply's limit count together, so shrink the larger.
        return limit > request.tokens
    return bool(_ABOUT_LIMIT.search(str(failure)))
