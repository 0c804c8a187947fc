"""`graphify hook-guard` and `graphify hook-check`, which an agent calls and waits for.

Both exit with 0 whatever happens: agents take another code as a refusal of the tool.
"""

from __future__ import annotations

import os
import sys

_USAGE = """Usage: graphify hook-guard [search|read|compact|gemini] [--strict]

  Read an agent's hook input, and remind it of the graph. `graphify claude install` sets it up."""


def hook_guard(arguments: list[str]) -> int:
    try:
        if "--help" in arguments or sys.stdin.isatty():
            print(_USAGE)
            return 0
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
    return 0


def hook_check(arguments: list[str]) -> int:
    """A silent hook that projects have committed for Codex. `codex install` replaces it."""
    return 0
