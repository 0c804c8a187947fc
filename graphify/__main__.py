"""The `graphify` program: choose the entry, and turn every expected failure into a message."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Sequence

from graphify.cli import terminal
from graphify.model.errors import GraphifyError

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit code."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        _restart_in_utf8_mode()
    terminal.use_utf8()
    try:
        code = _dispatch(arguments)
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
        terminal.warn(terminal.describe_os_error(error))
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


def _dispatch(arguments: list[str]) -> int:
    from graphify.cli.commands import COMMANDS, DIRECT, PLAIN, load

    # git waits for these, and importing typer would take longer than their work.
    for words, target in DIRECT.items():
        for_typer = "--help" in arguments and words[0] in COMMANDS
        if tuple(arguments[: len(words)]) == words and not for_typer:
            code: int = load(target)(arguments[len(words) :])
            return code

    if arguments and arguments[0] in PLAIN:
        from graphify.cli.plain import parse

        # Imports and rows make many objects and no cycles, so frequent collections find nothing.
        gc.set_threshold(100_000)
        command = load(COMMANDS[arguments[0]])
        if (values := parse(command, arguments[1:])) is not None:
            command(**values)
            return 0

    from graphify.cli.app import run

    return run(arguments)


def _discard_output() -> None:
    """Keep the interpreter from failing again when it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    sys.exit(main())
