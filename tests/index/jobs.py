"""Jobs that misbehave on request. Workers import them by name."""

import ctypes
import os
import re
from pathlib import Path

from graphify.index.extraction import extraction
from graphify.index.worker import deadline
from graphify.model.errors import GraphifyError

SECONDS = 0.2


def misbehave(text):
    if "CRASH" in text:
        ctypes.string_at(0)
        os.abort()
    if "HANG" in text:
        with deadline(SECONDS):
            sum(range(10**18))  # One call into C that keeps the GIL, as a parser does.
    if found := re.match("ONCE (.+)", text):
        marker = Path(found[1])
        if not marker.exists():
            marker.touch()
            os._exit(9)
    if "KILLED" in text:
        os.kill(os.getpid(), 9)
    if text == "REFUSE":
        raise GraphifyError("not this one")
    if text == "BUG":
        raise KeyError("a bug")
    return os.getpid() if text == "PID" else text.upper()


def shout(suffix):
    return lambda text: f"{misbehave(text)}{suffix}"


def stillborn(_):
    os._exit(3)


def fragile_extraction(timeout):
    extract = extraction(timeout)

    def handle(item):
        misbehave(item[1].decode())
        return extract(item)

    return handle


def greedy_extraction(timeout):
    import graphify.extract

    graphify.extract.extract = lambda *_: bytes(1 << 60)  # Only a worker runs this.
    return extraction(timeout)
