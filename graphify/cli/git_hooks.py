"""`graphify hook run` and `graphify merge-driver`, which git calls and waits for."""

from __future__ import annotations

import gc
import os
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument
from graphify.model.errors import UsageError, describe_os_error


def hook_run(
    arguments: Annotated[list[str], Argument("HOOK [ARGUMENT]...", verbatim=True)],
) -> None:
    """Do one hook's work. The installed hooks call this, and so can a hook manager."""
    from graphify.features.hooks.files import HOOKS

    if not arguments or arguments[0] not in HOOKS:
        raise UsageError(f"`hook run` takes the name of a hook: {', '.join(HOOKS)}.")
    if os.environ.get("GRAPHIFY_SKIP_HOOK", "") not in ("", "0"):
        return
    # The process is about to end, and searching for cycles would take a tenth of its time.
    gc.disable()
    try:  # Whatever happens, say at most one line and let git go on.
        from graphify.features.hooks.run import run_hook

        remarks = run_hook(arguments[0], arguments[1:])
    except OSError as error:
        remarks = [f"the graph is not updated: {describe_os_error(error)}"]
    except Exception as error:
        remarks = [f"the graph is not updated: {error!r}. `graphify update` will say more."]
    if remarks:
        terminal.warn(" ".join("; ".join(remarks).split()))


def merge_driver(
    arguments: Annotated[list[str], Argument("BASE OURS THEIRS", verbatim=True)],
) -> None:
    """Merge two versions of a generated file. git calls this.

    The result replaces OURS. `graphify hook install` sets it up.
    """
    if len(arguments) < 3:
        raise UsageError("`merge-driver` takes three files, as git's %O %A %B.")
    from graphify.features.hooks.merge import merge_files

    if remark := merge_files(*arguments[:3]):  # A fourth word, such as git's %P, is not needed.
        terminal.warn(remark)
