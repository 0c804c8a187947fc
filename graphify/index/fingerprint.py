"""Tells whether stored facts and edges were made by the code that is running now."""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_DECIDING = ("model", "languages", "extract", "link")
_PARSERS = ("tree_sitter", "sqlglot", "markdown_it")


@cache
def fingerprint() -> str:
    """Hash the code and queries that decide what the graph holds, and the parsers' versions."""
    digest = sha256(f"{marshal.version} {_parser_versions()}".encode())
    for folder in _DECIDING:
        for path in _files(os.path.join(_PACKAGE, folder)):
            with open(path, "rb", buffering=0) as file:
                digest.update(os.fsencode(path[len(_PACKAGE) :]) + b"\0" + file.read())
    return digest.hexdigest()[:16]


def _files(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        yield from (os.path.join(folder, name) for name in sorted(names) if name[0] != ".")


def _parser_versions() -> list[str]:
    # Importing importlib.metadata alone would take ten times as long as this whole module.
    found: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder)
            found.update(n for n in names if n.startswith(_PARSERS) and n.endswith(".dist-info"))
    return sorted(found)
