"""The command that installs an extra into the running environment."""

from __future__ import annotations

import os
import shlex
import sys
from importlib.util import find_spec


def install_command(extra: str) -> str:
    """Return a command that names this interpreter: the PATH's `pip` may be another one's."""
    python, wanted = _quoted(sys.executable), _quoted(f"graphify-git[{extra}]")
    if find_spec("pip") is None:  # As in the environments that uv makes.
        return f"uv pip install --python {python} {wanted}"
    return f"{python} -m pip install {wanted}"


def _quoted(word: str) -> str:
    if os.name == "nt":
        return f'"{word}"' if " " in word else word
    return shlex.quote(word)
