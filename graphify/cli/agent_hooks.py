"""`graphify hook-guard` and `graphify hook-check`, which an agent calls and waits for.

Both exit with 0 whatever happens: agents take another code as a refusal of the tool.
"""

from __future__ import annotations

import os
import sys
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument

_MODES = "search, read, compact or gemini. Add --strict to refuse one read."


def hook_guard(
    arguments: Annotated[list[str], Argument("MODE", _MODES, verbatim=True)],
) -> None:
    """Read an agent's hook input, and remind it of the graph.

    `graphify claude install` sets it up.
    """
    try:
        if sys.stdin.isatty():
            terminal.say("An agent's hook calls this. See `graphify hook-guard --help`.")
            return
        import json

        from graphify.features.agents.guard import respond

        mode = next((word for word in arguments if not word.startswith("-")), "")
        call = json.loads(sys.stdin.buffer.read().strip() or b"{}")
        if reply := respond(mode, call, "--strict" in arguments):
            print(json.dumps(reply), flush=True)
    except BrokenPipeError:
        os._exit(0)  # An ordinary exit would try the pipe again, and fail.
    except Exception:
        pass  # Odd input or an unwritable folder: the tool goes ahead without a reminder.


def hook_check(arguments: Annotated[list[str], Argument("...", verbatim=True)]) -> None:
    """A silent hook that projects have committed for Codex. `codex install` replaces it."""
