"""What the indexes have in common that questions keep beside a graph."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from typing import ClassVar

from graphify.store.database import Database


class Follower:
    """An index in a file, or in memory if the path is None. It is shared as a `GraphStore` is."""

    #: It has a table `state`, with one row and a column of that name.
    schema: ClassVar[str]

    def __init__(
        self, path: str | os.PathLike[str] | None, seed: os.PathLike[str] | None = None
    ) -> None:
        self._db = Database(path, self.schema, seed)

    def reading(self) -> AbstractContextManager[None]:
        return self._db.transaction(write=False)

    def lock(self) -> AbstractContextManager[None]:
        return self._db.lock()

    def close(self) -> None:
        self._db.close()

    @property
    def state(self) -> str:
        """The `GraphStore.state` that it was last brought to; "" if none."""
        return str(self._db.value("SELECT state FROM state"))
