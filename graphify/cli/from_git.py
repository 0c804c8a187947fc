"""`graphify hook run` and `graphify merge-driver`, which git calls and waits for."""

from __future__ import annotations

import gc
import os

from graphify.cli import terminal
from graphify.model.errors import UsageError

_HOOKS = ("pre-commit", "post-commit", "post-checkout", "post-merge", "post-rewrite")


def hook_run(arguments: list[str]) -> int:
    """Run a hook. Whatever happens in it, say at most one line and let git go on."""
    if not arguments or arguments[0] not in _HOOKS:
        raise UsageError(f"`hook run` takes the name of a hook: {', '.join(_HOOKS)}.")
    if os.environ.get("GRAPHIFY_SKIP_HOOK", "") not in ("", "0"):
        return 0
    # The process is about to end, and searching for cycles would take a tenth of its time.
    gc.disable()
    try:
        from graphify.features.hooks.run import run_hook

        remarks = run_hook(arguments[0], arguments[1:])
    except OSError as error:
        remarks = [f"the graph is not updated: {terminal.describe_os_error(error)}"]
    except Exception as error:
        remarks = [f"the graph is not updated: {error!r}. `graphify update` will say more."]
    if remarks:
        terminal.warn(" ".join("; ".join(remarks).split()))
    return 0


def merge_driver(arguments: list[str]) -> int:
    """Merge into the second file. Anything after the third, such as git's %P, is ignored."""
    if len(arguments) < 3:
        raise UsageError("`merge-driver` takes three files, as git's %O %A %B.")
    from graphify.features.hooks.merge import merge_files

    return merge_files(*arguments[:3])


def merge_driver_command(base: str, ours: str, theirs: str) -> None:
    """Merge two versions of a generated file. git calls this.

    The result replaces OURS. `graphify hook install` sets it up.
    """
    merge_driver([base, ours, theirs])
