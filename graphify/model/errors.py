"""The one kind of failure that users are meant to see."""

import errno
import os

_MENDS = {
    errno.ENOSPC: "Free some space and run it again.",
    errno.EROFS: "Work in a writable copy, or choose another place with --out.",
    errno.EACCES: "Check its owner and permissions.",
}


class GraphifyError(Exception):
    """A failure whose message names the cause and the mend. It is shown without a traceback."""

    exit_code = 1


class UsageError(GraphifyError):
    """The options contradict each other or the project's settings."""

    exit_code = 2


def describe_os_error(error: OSError) -> str:
    """Name the file, the cause and, for the usual causes, the mend."""
    place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
    return f"{place}{error.strerror or error}. {_MENDS.get(error.errno or 0, '')}".rstrip()
