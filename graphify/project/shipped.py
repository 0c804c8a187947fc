"""The files that are installed as they stand: `hooks/` and `gitattributes.template`."""

from __future__ import annotations

import os

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def read(name: str) -> bytes:
    """Return a file that lies in `graphify/shipped/` in a wheel, and at the top of a checkout."""
    folder = os.path.join(_PACKAGE, "shipped")
    if not os.path.isdir(folder):
        folder = os.path.dirname(_PACKAGE)
    with open(os.path.join(folder, name), "rb") as file:
        # A checkout on Windows may have converted the line ends.
        return file.read().replace(b"\r\n", b"\n")
