"""Runs a command line, and turns every expected failure into a message and an exit code."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Sequence

from graphify.cli import terminal
from graphify.cli.arguments import parameters, parse, spelled_out
from graphify.cli.commands import Group, Table, by_name, load
from graphify.model.errors import GraphifyError, describe_os_error

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def run(table: Table, argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's, and return its exit code."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        _restart_in_utf8_mode()
    terminal.use_utf8()
    try:
        code = _dispatch(table, arguments)
        sys.stdout.flush()
    except GraphifyError as error:
        terminal.warn(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _BROKEN_PIPE
    except MemoryError:
        terminal.warn("Out of memory. Free some, or leave large files out in .graphifyignore.")
        return 1
    except OSError as error:
        terminal.warn(describe_os_error(error))
        if error.errno == errno.ENOSPC:
            _discard_output()
        return 1
    if argv is None:
        gc.freeze()  # The interpreter would search for cycles once more as it exits.
    return code


def _restart_in_utf8_mode() -> None:
    """File names must mean the same on every machine, whatever the encoding of its locale."""
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _dispatch(table: Table, arguments: list[str]) -> int:
    # Imports and rows make many objects and no cycles, so frequent collections find nothing.
    gc.set_threshold(100_000)
    entry, depth = by_name(table).get(arguments[0]) if arguments else None, 1
    if isinstance(entry, Group) and arguments[1:]:
        entry, depth = entry.commands.get(arguments[1]), 2
    if isinstance(entry, str):
        command = load(entry)
        declared = parameters(command)
        words = [*spelled_out(declared, arguments[depth:])]
        if (values := parse(declared, words)) is not None:
            return command(**values) or 0
        arguments = [*arguments[:depth], *words]

    from graphify.cli import app

    return app.run(table, arguments)


def _discard_output() -> None:
    """Keep the interpreter from failing again when it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
