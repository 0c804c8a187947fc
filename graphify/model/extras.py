"""How to add an optional part to this very installation."""

from __future__ import annotations

import os
import shlex
import sys
from importlib.util import find_spec


def install_command(extra: str) -> str:
    """Name the interpreter: another `pip` would look for the package in an index, not here."""
    python, wanted = _quoted(sys.executable), _quoted(f"graphify-git[{extra}]")
    if find_spec("pip") is None:  # As in the environments that uv makes.
        return f"uv pip install --python {python} {wanted}"
    return f"{python} -m pip install {wanted}"


def _quoted(word: str) -> str:
    if os.name == "nt":
        return f'"{word}"' if " " in word else word
    return shlex.quote(word)
