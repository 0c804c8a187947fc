"""Tells whether stored facts and edges were made by the code that is running now."""

from __future__ import annotations

import marshal
import os
import sys
from binascii import b2a_base64
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256

_INSTALL_DIR = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_DECIDING = tuple(
    f"graphify/{name}/" for name in ("model", "languages", "frameworks", "extract", "link")
)
_PARSERS = ("tree_sitter", "sqlglot", "markdown_it")
_URL_SAFE = bytes.maketrans(b"+/", b"-_")


@cache
def fingerprint() -> str:
    """Hash the code and queries that decide what the graph holds, and the parsers' versions."""
    parsers = sorted({name for folder in sys.path for name in _distributions(folder, _PARSERS)})
    # Only a checkout, whose files may be edited at any time, pays for each language in each run.
    files = "\n".join(sorted(recorded_hashes(_INSTALL_DIR) or computed_hashes(_INSTALL_DIR)))
    return sha256(os.fsencode(f"{marshal.version} {parsers} {files}")).hexdigest()[:16]


def recorded_hashes(install_dir: str) -> list[str]:
    """Return the installer's lines about the deciding files; none if no wheel put them there."""
    with suppress(OSError, ValueError):
        (name,) = _distributions(install_dir, ("graphify_git-",))
        with open(os.path.join(install_dir, name, "RECORD"), encoding="utf-8") as record:
            lines = record.read().splitlines()
        found = [line for line in lines if line.startswith(_DECIDING) and ".pyc," not in line]
        if all(",sha256=" in line for line in found):
            return found
    return []


def computed_hashes(install_dir: str) -> Iterator[str]:
    """Yield the lines that an installer would record, so that a checkout agrees with its wheel."""
    folders = [*_DECIDING]
    for folder in folders:
        for entry in [*os.scandir(os.path.join(install_dir, folder))]:
            if entry.name[0] == "." or entry.name == "__pycache__":
                continue
            if entry.is_dir():
                folders.append(f"{folder}{entry.name}/")
                continue
            with open(entry, "rb", buffering=0) as file:
                content = file.read()
            digest = b2a_base64(sha256(content).digest()).translate(_URL_SAFE, b"=\n").decode()
            yield f"{folder}{entry.name},sha256={digest},{len(content)}"


@cache
def _listed(folder: str) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if name.endswith(".dist-info")]
    except OSError:
        return []


def _distributions(folder: str, prefixes: tuple[str, ...]) -> list[str]:
    # Importing importlib.metadata alone would take ten times as long as this whole module.
    return [name for name in _listed(folder) if name.startswith(prefixes)]
