"""Brings a store up to a snapshot, parsing and linking no more than the change requires.

Knows nothing of git, output files or any one language. It imports `extract` and `link` only when
there is work for them, so that finding nothing to do is quick.
"""

from graphify.index.update import Index, Linked, Progress, Update

__all__ = ["Index", "Linked", "Progress", "Update"]
