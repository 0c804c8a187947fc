"""What a group hands down to the routes of another file, beside its prefix: a name, a namespace."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.routes import ROUTE_NAMES, Router

_MAX_DEPTH = 8
_MAX_PLACES = 8


def hand_down(file: File, space: str, parent: Router, key: str, value: str) -> None:
    """Give a value to the router with a key, which is mounted on `parent`."""
    file.publish(space, key, value, *parent.keys)


def handed_down(
    file: File, space: str, keys: tuple[str, ...], seen: tuple[str, ...] = ()
) -> list[tuple[str, ...]]:
    """Return, for each place where a router is mounted, the values above it, outermost first."""
    for key in keys if len(seen) < _MAX_DEPTH else ():
        if key not in seen and (rows := file.rows(space, key)):
            found = {
                (*above, row[0])
                for row in rows
                for above in handed_down(file, space, row[1:], (*seen, key))
            }
            return sorted(found)[:_MAX_PLACES]
    return [()]


def name_routes(file: File, name: str, routes: list[str]) -> None:
    for route in routes:
        file.publish(ROUTE_NAMES, name, route)
