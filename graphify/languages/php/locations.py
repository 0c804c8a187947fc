"""Which file an `include` loads, which one Composer would load, and which package has a name."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from graphify.languages.packages.names import PROVIDED, REQUIRES
from graphify.languages.php.tags import CONSTANT, THIS_FILE, lookup_key
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.values import Values, capped
from graphify.model.graph import EXTRACTED, FAIR, STRONG

#: In a worked-out path, the root of the tree and a part that is not known.
_ROOT, _UNKNOWN = "\1", "\2"
_MAX_CONSTANTS = 5
_MAX_INCLUDED = 200
#: Parts of a namespace that a package's name leaves out.
_FILLERS = ("component", "bundle", "bridge")


def included(linker: Linker, path: str, parts: tuple[Any, ...]) -> Values:
    text = _spelled(linker, path, parts, 0)
    if text.startswith(_ROOT):
        places = [(join("", text[1:].lstrip("/")), EXTRACTED)]
    else:
        # PHP also looks in the working folder, which is the entry script's and so likely above.
        guessed = text.startswith(_UNKNOWN)
        relative = text[1:].lstrip("/") if guessed else text
        places = [
            (join(folder, relative), FAIR if guessed else STRONG if n else EXTRACTED)
            for n, folder in enumerate(folders_above(path))
        ]
    for place, score in places:
        if place and (found := linker.file(place)):
            return capped(found, score)
    return linker.external(path, "") if "vendor/" in text else ()


def loaded_by(linker: Linker, path: str) -> tuple[str, ...]:
    """The files that a file includes, directly or not, nearest first."""
    return linker.memo((path, "php includes"), _loaded_by, linker, path)


def autoloaded(linker: Linker, path: str, full_name: str) -> Iterable[str]:
    """Where the manifests above a file would look for a class."""
    for folder in folders_above(path):
        roots = linker.notes(within(folder, "composer.json"), "autoload")
        for standard, prefix, root in sorted(roots, key=lambda root: -len(root[1])):
            if full_name.startswith(prefix):
                rest = full_name[len(prefix) :] if standard == "psr-4" else full_name
                rest = rest if standard == "psr-4" else rest.replace("_", "/")
                if file := join(folder, within(root, rest.replace("\\", "/") + ".php")):
                    yield file


def are_apart(linker: Linker, path: str, other: str) -> bool:
    """Whether `other` is in a Composer project beside the file's own, which does not require it."""
    own = _manifests(linker, path)
    theirs = _manifests(linker, other) if own else ()
    if not theirs or not set(own).isdisjoint(theirs):
        return False
    reached = list(own)
    for manifest in reached:
        if any(".." in root for _, _, root in linker.notes(manifest, "autoload")):
            return False
        for package in linker.notes(manifest, REQUIRES):
            reached += [home for home, _ in linker.rows(PROVIDED, package) if home not in reached]
    return set(reached).isdisjoint(theirs) and other not in loaded_by(linker, path)


def _manifests(linker: Linker, path: str) -> tuple[str, ...]:
    def existing() -> tuple[str, ...]:
        candidates = (within(folder, "composer.json") for folder in folders_above(path))
        return tuple(manifest for manifest in candidates if linker.file(manifest))

    return linker.memo((folder_of(path), "php manifests"), existing)


def package_of(linker: Linker, path: str, full_name: str) -> str:
    """The required package whose name a namespace spells, or else the namespace's first part."""
    vendor, *rest = full_name.lower().split("\\")
    words = [word for word in rest if word not in _FILLERS]
    spellings = ["".join(words[:count]) for count in (3, 2, 1)] + [vendor]
    for folder in folders_above(path):
        required = linker.notes(within(folder, "composer.json"), "require")
        plain = {re.sub(r"[-_.]", "", name.lower()): str(name) for name in required}
        for spelling in spellings:
            if found := plain.get(f"{vendor}/{spelling}"):
                return found
        for name, found in plain.items():
            if name.endswith(f"/{vendor}"):
                return found
    return vendor


def _loaded_by(linker: Linker, path: str) -> tuple[str, ...]:
    files = [path]
    for file in files:
        for written, _ in linker.notes(file, "include") if len(files) < _MAX_INCLUDED else ():
            for value in linker.resolve(file, ("module", written)):
                if value.symbol.kind == "file" and value.symbol.path not in files:
                    files.append(value.symbol.path)
    return tuple(files[1:])


def _spelled(linker: Linker, path: str, parts: tuple[Any, ...], depth: int) -> str:
    texts = []
    for part in parts:
        if part == THIS_FILE:
            texts.append(f"{_ROOT}/{path}")
        elif isinstance(part, str):
            texts.append(part.replace("\\", "/"))
        elif part is None or depth > _MAX_CONSTANTS:
            texts.append(_UNKNOWN)
        elif part[0] == CONSTANT:
            texts.append(_constant(linker, path, part[2:], depth))
        else:
            inner = _spelled(linker, path, part[1], depth).rstrip("/")
            texts.append(inner.rpartition("/")[0] or _UNKNOWN)
    return "".join(texts)


def _constant(linker: Linker, path: str, meanings: tuple[str, ...], depth: int) -> str:
    """A constant's text, if the file defines it or all its definitions agree."""
    for meaning in meanings:
        key = lookup_key(CONSTANT, meaning)
        homes = linker.rows(f":php:{CONSTANT}", key)
        texts = {
            _spelled(linker, home, parts, depth + 1)
            for home in ((path,) if path in homes else homes[:10])
            for parts in linker.notes(home, f"path.{key}")
        }
        if homes:
            return texts.pop() if len(texts) == 1 else _UNKNOWN
    return _UNKNOWN
