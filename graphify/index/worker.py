"""The child's side of the pool: answer batches of items until the parent goes away."""

from __future__ import annotations

import gc
import marshal
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, Any, NoReturn

from graphify.model.errors import GraphifyError

#: Takes what all items have in common, and returns the function that handles one.
Job = Callable[[Any], Callable[[Any], Any]]

# The first item of every reply.
DONE, REFUSED, FAILED = range(3)

if sys.platform == "win32":
    TIMED_OUT_CODES: tuple[int, ...] = (1,)
else:
    TIMED_OUT_CODES = (-signal.SIGPROF, -signal.SIGALRM)


def send(stream: IO[bytes], value: Any) -> None:
    data = marshal.dumps(value)
    stream.write(len(data).to_bytes(8) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Return the next value. Raises `EOFError` if the other side is gone."""
    size = int.from_bytes(stream.read(8))
    data = stream.read(size)
    if not size or len(data) < size:
        raise EOFError
    return marshal.loads(data)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """End this process if the block takes too long, even in native code and with no parent left."""
    _set_alarm(seconds)
    try:
        yield
    finally:
        _set_alarm(0)


def _set_alarm(seconds: float) -> None:
    if sys.platform == "win32":
        import faulthandler

        # Its watchdog thread needs no GIL, and exits with 1.
        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=2)
    else:
        # CPU time does not run out on a busy machine. Elapsed time catches a blocked process.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * 30)


def serve(requests: IO[bytes], replies: IO[bytes], job: Job, common: Any) -> NoReturn:
    """Say that we are ready, then reply item by item, so that the parent knows which one kills."""
    try:
        _isolate()
        handle = job(common)
        send(replies, (DONE, None))
        while True:
            for item in receive(requests):
                send(replies, (DONE, handle(item)))
            # Collect only the youngest generation, once for each batch, which is cheap.
            gc.collect(0)
    except GraphifyError as error:
        send(replies, (REFUSED, str(error)))
    except Exception:
        import traceback

        send(replies, (FAILED, traceback.format_exc()))
    finally:
        os._exit(0)  # A forked child must never run its parent's clean-up.


def _isolate() -> None:
    gc.disable()
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and then ends us.
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in (signal.SIGPROF, signal.SIGALRM, signal.SIGTERM, signal.SIGSEGV):
            signal.signal(number, signal.SIG_DFL)


def main() -> NoReturn:
    """Run as a fresh interpreter, which is first told its job."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # A stray print must not reach the pipe.
    module, name, common = receive(sys.stdin.buffer)
    serve(sys.stdin.buffer, replies, getattr(import_module(module), name), common)
