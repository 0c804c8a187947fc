"""The one kind of failure that users are meant to see."""


class GraphifyError(Exception):
    """A failure whose message names the cause and the mend. It is shown without a traceback."""

    exit_code = 1


class UsageError(GraphifyError):
    """The options contradict each other or the project's settings."""

    exit_code = 2
