"""The stamp, which keeps an older release from undoing the work of a newer one."""

from __future__ import annotations

import re

from graphify.model.errors import GraphifyError
from graphify.model.version import FORMAT, REVISION, VERSION

CURRENT = f"format={FORMAT}\nrevision={REVISION}\n".encode()


def check(stamp: bytes | None) -> None:
    """Raise if a newer release wrote this stamp.

    One that is missing, older or mangled by a merge is simply regenerated. A merge can leave the
    numbers of both sides, and then the highest counts.
    """
    for name, known in (("format", FORMAT), ("revision", REVISION)):
        numbers = re.findall(rb"(?m)^%b=(\d{1,9})\r?$" % name.encode(), stamp or b"")
        newest = max(map(int, numbers), default=0)
        if newest > known:
            raise GraphifyError(
                f"this graph was written with {name} {newest}, and graphify {VERSION} knows "
                f"{name} {known}, so it writes nothing: upgrade graphify-git"
            )
