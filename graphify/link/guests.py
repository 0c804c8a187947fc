"""Code inside a file of another language, such as a PHP page's script."""

from __future__ import annotations

from typing import Any

from graphify.model.facts import FILES, Guest, Key, View


class GuestView:
    """The project as a guest sees it: its file is in its language, and declares what it does."""

    def __init__(self, view: View, path: str, guest: Guest) -> None:
        self._view, self._path, self._guest = view, path, guest

    def get(self, key: Key) -> Any:
        if key[0] == self._path:
            return self._guest.interface.get(key[1])
        return self._guest.language if key == (FILES, self._path) else self._view.get(key)
