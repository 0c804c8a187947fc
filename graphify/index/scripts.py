"""Finds the language of files whose name does not tell it, reading each blob only once."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from graphify.index.fingerprint import fingerprint
from graphify.languages.registry import Language, language_of
from graphify.languages.shebang import implied_extension, lacks_extension
from graphify.model.snapshot import Snapshot
from graphify.store import FactStore, PackedFacts

#: A tsconfig may extend a JSON file of any name.
_TSCONFIG = re.compile(rb'"compilerOptions"\s*:|"extends"\s*:[\s[]*"(?:\.\.?/|[^"]*tsconfig)')


def may_be_script(path: str) -> bool:
    """Whether a file's content decides its language."""
    return (lacks_extension(path) or path.endswith(".json")) and language_of(path) is None


def is_decided(path: str, stored: str, overrides: Mapping[str, str]) -> bool:
    """Whether a file's content gave it its stored language, and no option changes that."""
    by_content = lacks_extension(path) or (stored == "tsconfig" and ".json" not in overrides)
    return by_content and may_be_script(path)


def implied_name(path: str, content: bytes) -> str:
    """A file name that has the language which such a file's content shows, or ""."""
    if not path.endswith(".json"):
        return implied_extension(content)
    # Without its NULs, UTF-16 can be searched like UTF-8.
    return "tsconfig.json" if _TSCONFIG.search(content[:16_000].replace(b"\0", b"")) else ""


def languages_of_scripts(
    snapshot: Snapshot, paths: Iterable[str], cache: FactStore
) -> dict[str, Language]:
    """Of these paths, those that their content puts into a language."""
    keys = {
        path: f"{fingerprint()} {'#!' if lacks_extension(path) else '{}'} {snapshot.files[path]}"
        for path in paths
        if may_be_script(path)
    }
    # The cache has no other kind of entry, so a name is kept in place of a status.
    known = {key: cached for key in set(keys.values()) if (cached := cache.get(key))}
    if unread := {key: path for path, key in keys.items() if key not in known}:
        fresh = {
            keys[path]: PackedFacts(implied_name(path, content or b""), "", b"", b"")
            for path, content in snapshot.read(unread.values())
        }
        cache.put(fresh)
        known.update(fresh)
    found = {path: language_of(known[key].status) for path, key in keys.items()}
    return {path: language for path, language in found.items() if language}
