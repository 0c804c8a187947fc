"""The exports that Nuxt imports by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.javascript.state import EXPORTS
from graphify.languages.rules import Linker, folders_above, within
from graphify.languages.values import Values
from graphify.model.facts import Interface, Key

#: A name -> the (path, export) of each file that offers it, should its project use Nuxt.
_OFFERED = ":javascript:auto imports"
_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_OFFERING = re.compile(r"(?:^|/)(?:composables|utils|stores)/([\w-]+)\.m?[jt]s$")
_IN_APP = re.compile(r"(?:layers/[^/]+/)?(?:app/|src/|shared/)?\w+/[^/]+")
_IN_SERVER = re.compile(r"(?:layers/[^/]+/)?(?:server|shared)/utils/[^/]+")


def publish(path: str, interface: Interface) -> Iterator[tuple[Key, tuple[str, str]]]:
    offering = _OFFERING.search(path)
    for key in interface if offering else ():
        owner, _, name = key.partition(".")
        if offering and owner == EXPORTS and "." not in name:
            if name == "default":  # It goes by its file's name.
                name = re.sub(r"-(\w)", lambda dash: dash[1].upper(), offering[1])
            yield (_OFFERED, name), (path, key)


def imported(linker: Linker, path: str, name: str, want: int) -> Values:
    """The server and the application each see their own folders, and `shared/`."""
    offers = linker.rows(_OFFERED, name)
    for root in folders_above(path) if offers else ():
        if any(linker.language(within(root, config)) is not None for config in _CONFIGS):
            start = within(root, "")
            folders = _IN_SERVER if "/server/" in f"/{path.removeprefix(start)}" else _IN_APP
            for home, key in offers:
                if home.startswith(start) and folders.fullmatch(home.removeprefix(start)):
                    return linker.declared(home, key, want)
            break
    return ()
