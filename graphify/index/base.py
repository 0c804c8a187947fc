"""Remembers the last tree that a store held, so that the next is listed only where it differs.

A query moves the store to the work tree between two commits. The paths that such updates touch are
remembered with the tree, and are looked at again.
"""

from __future__ import annotations

from collections.abc import Collection

from graphify.model.snapshot import Part, Snapshot, StoredTree
from graphify.store import GraphStore

_LABEL = ":base"
_STRAYS = ":strays"
#: With more than this, listing the whole tree is no slower.
_MOST_STRAYS = 200


def part_to_update(store: GraphStore, snapshot: Snapshot) -> Part | None:
    """Return the part of the snapshot outside which the store agrees with it; None if unknown."""
    if isinstance(snapshot, StoredTree) and (label := store.meta(_LABEL)):
        return snapshot.since(label, _strays(store))
    return None


def note_update(
    store: GraphStore, snapshot: Snapshot, part: Part | None, touched: Collection[str]
) -> None:
    """Record that the store now holds the snapshot, after a change of these paths."""
    if isinstance(snapshot, StoredTree):
        _note(store, part.label if part else snapshot.label(), "")
    elif touched and (label := store.meta(_LABEL)):
        strays = {*_strays(store), *touched}
        if len(strays) > _MOST_STRAYS:
            forget(store)
        else:
            _note(store, label, "\0".join(sorted(strays)))


def forget(store: GraphStore) -> None:
    _note(store, "", "")


def _strays(store: GraphStore) -> list[str]:
    return [*filter(None, (store.meta(_STRAYS) or "").split("\0"))]


def _note(store: GraphStore, label: str, strays: str) -> None:
    for key, value in ((_LABEL, label), (_STRAYS, strays)):
        if (store.meta(key) or "") != value:
            store.set_meta(key, value)
