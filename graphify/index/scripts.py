"""Finds the language of files without an extension, reading each blob once in a clone's life."""

from __future__ import annotations

from collections.abc import Iterable

from graphify.index.fingerprint import fingerprint
from graphify.languages.registry import Language, language_of
from graphify.languages.shebang import implied_extension, lacks_extension
from graphify.model.snapshot import Snapshot
from graphify.store import FactStore, PackedFacts


def may_be_script(path: str) -> bool:
    """Whether a file's content decides its language."""
    return lacks_extension(path) and language_of(path) is None


def languages_of_scripts(
    snapshot: Snapshot, paths: Iterable[str], cache: FactStore
) -> dict[str, Language]:
    """Of these paths, those that a shebang puts into a language."""
    keys = {p: f"{fingerprint()} #! {snapshot.files[p]}" for p in paths if may_be_script(p)}
    # The cache has no other kind of entry, so an extension is kept in place of a status.
    known = {key: cached for key in set(keys.values()) if (cached := cache.get(key))}
    if unread := {key: path for path, key in keys.items() if key not in known}:
        fresh = {
            keys[path]: PackedFacts(implied_extension(content or b""), "", b"", b"")
            for path, content in snapshot.read(unread.values())
        }
        cache.put(fresh)
        known.update(fresh)
    found = {path: language_of(known[key].status) for path, key in keys.items()}
    return {path: language for path, language in found.items() if language}
