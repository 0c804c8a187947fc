"""Which tsconfig applies to a file, and what its settings make of a specifier."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphify.languages.javascript.patterns import PACKAGE, PACKAGES, best_match
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.shared.manifests import matches

_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_OWN_FOLDER = "${configDir}"


def configs(linker: Linker, path: str) -> tuple[str, ...]:
    """The nearest tsconfig, after those of its references that take in the file."""
    found = linker.memo((PACKAGES, "configs", folder_of(path)), _nearest, linker, path)
    return (*(other for other in found[1:] if _covers(linker, other, path)), *found[:1])


def suffixes(linker: Linker, configs: tuple[str, ...]) -> tuple[str, ...]:
    return (configs and _option(linker, configs[0], "moduleSuffixes")[1]) or ("",)


def counterparts(linker: Linker, config: str, stem: str) -> list[str]:
    """The same place in the other folders of `rootDirs`."""
    roots = paths(linker, config, "rootDirs")
    holders = [root for root in roots if f"{stem}/".startswith(within(root, ""))]
    if not holders:
        return []
    own = max(holders, key=len)
    return [within(root, stem[len(own) :].lstrip("/")) for root in roots if root != own]


def aliased(linker: Linker, config: str, specifier: str) -> Iterator[str | None]:
    """Where `paths` and `baseUrl` say to look."""
    bases = paths(linker, config, "baseUrl")
    home, patterns = _option(linker, config, "paths")
    _, targets, middle = best_match(patterns, specifier)
    for target in targets:
        yield _placed(config, bases[0] if bases else home, target.replace("*", middle))
    for base in bases:
        yield join(base, specifier)


def is_alias(linker: Linker, config: str, specifier: str) -> bool:
    pattern, targets, _ = best_match(_option(linker, config, "paths")[1], specifier)
    return pattern != "*" and any("node_modules" not in target for target in targets)


def paths(linker: Linker, config: str, name: str) -> list[str]:
    """A setting that holds paths, as they are from the root."""
    home, written = _option(linker, config, name)
    return [path for text in written if (path := _placed(config, home, text)) is not None]


def _placed(config: str, home: str, written: str) -> str | None:
    if written.startswith(_OWN_FOLDER):
        return join(folder_of(config), f".{written.removeprefix(_OWN_FOLDER)}")
    return join(home, written)


def _nearest(linker: Linker, path: str) -> tuple[str, ...]:
    """The nearest tsconfig, and all that it references."""
    candidates = (within(folder, name) for folder in folders_above(path) for name in _NAMES)
    nearest = next((c for c in candidates if linker.language(c) is not None), None)
    return _reached(linker, nearest, "references") if nearest else ()


def _reached(linker: Linker, config: str, key: str) -> tuple[str, ...]:
    """A tsconfig and those that `extends` or `references` leads to, the one that wins first."""
    found, pending = [], [config]
    while pending:
        if (config := pending.pop()) and config not in found:
            found.append(config)
            named = [_named(linker, config, written) for written in linker.notes(config, key)]
            pending += named if key == "extends" else reversed(named)
    return tuple(found)


def _named(linker: Linker, origin: str, written: str) -> str:
    """The tsconfig that another names; "" if it is not in the project."""
    stems = [join(folder_of(origin), written)]
    named = PACKAGE.fullmatch(written)
    for home in linker.rows(PACKAGES, named[1]) if named else ():
        subpath = (named and named[2]) or ""
        exports = linker.notes(within(home, "package.json"), "exports")
        _, targets, middle = best_match(exports, f"./{subpath}".rstrip("/"))
        stems += [join(home, t.replace("*", middle)) for t, _ in targets if t.endswith(".json")]
        stems.append(join(home, subpath))
    for stem in stems:
        for path in () if stem is None else (stem, f"{stem}.json", within(stem, "tsconfig.json")):
            if linker.language(path) is not None:
                return path
    return ""


def _option(linker: Linker, config: str, name: str) -> tuple[str, tuple[Any, ...]]:
    """A setting, own or inherited, with the folder that it is relative to."""
    home = linker.memo((PACKAGES, "option", config, name), _setter, linker, config, name)
    return (folder_of(home[0]), linker.notes(home[0], name)) if home else ("", ())


def _setter(linker: Linker, config: str, name: str) -> tuple[str, ...]:
    """The tsconfig whose value of a setting counts. An empty one hides an inherited one."""
    chain = linker.memo((PACKAGES, "extends", config), _reached, linker, config, "extends")
    return tuple(home for home in chain if name in linker.notes(home, "sets"))[:1]


def _covers(linker: Linker, config: str, path: str) -> bool:
    if path in paths(linker, config, "files"):
        return True
    has_list = _setter(linker, config, "files") or _setter(linker, config, "include")
    included = paths(linker, config, "include") if has_list else [folder_of(config)]

    def listed(globs: list[str]) -> bool:
        return any(matches(within(glob, "**"), path) for glob in globs)

    return listed(included) and not listed(paths(linker, config, "exclude"))
