"""Which file a specifier means: relative paths, tsconfig's aliases, and workspace packages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from graphify.languages.javascript.names import NODE_MODULES
from graphify.languages.packages.names import MERGED
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.values import Values, alternatives, capped
from graphify.model.graph import AMBIGUOUS, WEAK

#: A package's name -> the folders whose package.json has it.
PACKAGES = ":javascript:packages"

_TYPED = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".json", ".vue")
_PLAIN = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".json", ".vue", ".d.ts")
# TypeScript has its sources import each other by the names that they will have when compiled.
_SOURCES = {"js": (".ts", ".tsx"), "jsx": (".tsx",), "mjs": (".mts",), "cjs": (".cts",)}
_CONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_WORKSPACE_FILES = ("pnpm-workspace.yaml", "lerna.json", "rush.json")
_OUTPUT = re.compile(r"(?:(?:dist|build|out|lib|esm?|cjs|umd|types|commonjs)(?:[-.]\w+)?/)+")
_COMPILED = re.compile(r"(?:\.(?:d|esm|cjs|umd|min))?\.[cm]?[jt]s$")
_PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(?:/(.*))?")
_USUAL_ALIASES = {"$lib": ("src/lib",), "@": ("src", "app", ""), "~": ("src", "app", "")}
_MAX_EXTENDS = 8


def find(linker: Linker, path: str, specifier: str) -> Values:
    specifier = specifier.partition("?")[0]  # A bundler's query.
    folder = folder_of(path)
    extensions = _TYPED if path.endswith(("ts", "tsx")) else _PLAIN
    if specifier.partition("/")[0] in (".", ".."):
        as_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        return _at(linker, join(folder, specifier), extensions, as_folder)
    key = (PACKAGES, folder, specifier, extensions)
    return linker.memo(key, _bare, linker, path, specifier, extensions)


def _bare(linker: Linker, path: str, specifier: str, extensions: tuple[str, ...]) -> Values:
    if specifier.startswith("node:"):
        return linker.external(path, f"node/{specifier[5:].partition('/')[0]}")
    for config in linker.memo((PACKAGES, folder_of(path)), _configs, linker, path):
        for target in _aliased(linker, config, specifier):
            if found := _at(linker, target, extensions):
                return found
    if specifier.startswith("#"):
        return _subpath_import(linker, path, specifier)
    named = _PACKAGE.fullmatch(specifier.removeprefix("npm:"))
    if named is None:
        return _by_convention(linker, path, specifier)
    name, subpath = named.groups("")
    if name in NODE_MODULES:
        return linker.external(path, f"node/{name}")
    if homes := workspace(linker, path, name):
        return alternatives((_exported(linker, home, subpath) for home in homes), AMBIGUOUS)
    return linker.external(path, f"npm/{name}")


def _by_convention(linker: Linker, path: str, specifier: str) -> Values:
    """An alias or a virtual module that a framework sets up, in files that are not committed."""
    if specifier.startswith(("$app/", "$env/", "astro:")):
        return linker.external(path, "npm/@sveltejs/kit" if specifier[0] == "$" else "npm/astro")
    alias, _, rest = specifier.partition("/")
    for folder in folders_above(path) if alias in _USUAL_ALIASES else ():
        if linker.language(within(folder, "package.json")) is not None:
            places = (join(within(folder, root), rest) for root in _USUAL_ALIASES[alias])
            return capped(next(filter(None, (_at(linker, place) for place in places)), ()), WEAK)
    return ()


def _file(linker: Linker, stem: str, extensions: tuple[str, ...]) -> Values:
    base, _, written = stem.rpartition(".")
    candidates = [stem]
    if written in _SOURCES:
        sources = [base + extension for extension in _SOURCES[written]]
        candidates = [*sources, stem] if extensions is _TYPED else [stem, *sources]
        candidates.append(f"{base}.d{_SOURCES[written][0]}")
    elif "/" in written or not base:
        candidates = []  # It has no extension, and a script of that name is not what is meant.
    for candidate in (*candidates, *(stem + extension for extension in extensions)):
        if found := linker.file(candidate):
            return found
    return ()


def _at(
    linker: Linker, stem: str | None, extensions: tuple[str, ...] = _TYPED, as_folder: bool = False
) -> Values:
    """The file or the folder's entry point at a path."""
    if stem is None:
        return ()
    found = () if as_folder else _file(linker, stem, extensions)
    entries = () if found else linker.notes(within(stem, "package.json"), "entries")
    return (
        found or _built(linker, stem, entries) or _file(linker, within(stem, "index"), extensions)
    )


# tsconfig.json


def _configs(linker: Linker, path: str) -> tuple[str, ...]:
    """The nearest tsconfig, after those of its references that take in the file's folder."""
    for folder in folders_above(path):
        for name in _CONFIGS:
            config = within(folder, name)
            if linker.language(config) is not None:
                others = [_config(linker, config, p) for p in linker.notes(config, "references")]
                return (*(other for other in others if _covers(linker, other, path)), config)
    return ()


def _config(linker: Linker, origin: str, written: str) -> str:
    """The tsconfig that another names; "" if it is not in the project."""
    stems = [join(folder_of(origin), written)]
    if named := _PACKAGE.fullmatch(written):
        stems += [join(home, named[2] or "") for home in linker.rows(PACKAGES, named[1])]
    for stem in stems:
        for path in () if stem is None else (stem, f"{stem}.json", within(stem, "tsconfig.json")):
            if linker.language(path) is not None:
                return path
    return ""


def _covers(linker: Linker, config: str, path: str) -> bool:
    if not config:
        return False
    home, patterns = _option(linker, config, "include")
    roots = [join(home, p.partition("*")[0]) for p in patterns] or [folder_of(config)]
    return not set(roots).isdisjoint(folders_above(path))


def _option(linker: Linker, config: str, name: str, depth: int = 0) -> tuple[str, tuple[Any, ...]]:
    """A setting, own or inherited, with the folder that it is relative to."""
    own = linker.notes(config, name)
    if not own and depth < _MAX_EXTENDS:
        for written in reversed(linker.notes(config, "extends")):
            parent = _config(linker, config, written)
            if parent and (inherited := _option(linker, parent, name, depth + 1))[1]:
                return inherited
    return folder_of(config), own


def _aliased(linker: Linker, config: str, specifier: str) -> Iterator[str | None]:
    home, base_url = _option(linker, config, "baseUrl")
    base = join(home, base_url[0]) if base_url else None
    home, paths = _option(linker, config, "paths")
    for target in _mapped(paths, specifier):
        if target.startswith("${configDir}/"):
            yield join(folder_of(config), target.partition("/")[2])
        else:
            yield join(home if base is None else base, target)
    if base is not None:
        yield join(base, specifier)


def _mapped(patterns: Iterable[tuple[str, tuple[str, ...]]], name: str) -> list[str]:
    """The targets of the pattern that equals a name, or else matches most of its start."""
    best, found = -1, []
    for pattern, targets in patterns:
        if pattern == name:
            return list(targets)
        start, star, end = pattern.partition("*")
        if star and len(start) > best and name.startswith(start) and name.endswith(end):
            middle = name[len(start) : len(name) - len(end)]
            best, found = len(start), [target.replace("*", middle) for target in targets]
    return found


# package.json


def workspace(linker: Linker, path: str, name: str) -> list[str]:
    """The project's packages that a file would get by this name. A namesake alone is not one."""
    homes = linker.rows(PACKAGES, name)
    for folder in folders_above(path) if homes else ():
        if folder in homes:
            return [folder]
        manifest = within(folder, "package.json")
        if name in linker.notes(manifest, "linked"):
            return list(homes)
        globs = [join(folder, glob) or "" for glob in linker.notes(manifest, "workspaces")]
        if any(linker.language(within(folder, file)) is not None for file in _WORKSPACE_FILES):
            globs.append(within(folder, "*"))
        if members := [home for home in homes if any(fnmatchcase(home, glob) for glob in globs)]:
            return members
    return list(homes) if homes and linker.rows(*MERGED) else []


def _exported(linker: Linker, home: str, subpath: str) -> Values:
    manifest = within(home, "package.json")
    targets = _mapped(linker.notes(manifest, "exports"), f"./{subpath}" if subpath else ".")
    if not subpath:
        targets += linker.notes(manifest, "entries")
    return _built(linker, home, [*targets, subpath or "index", f"src/{subpath or 'index'}"])


def _subpath_import(linker: Linker, path: str, specifier: str) -> Values:
    for folder in folders_above(path):
        manifest = within(folder, "package.json")
        if linker.language(manifest) is not None:
            return _built(linker, folder, _mapped(linker.notes(manifest, "imports"), specifier))
    return ()


def _built(linker: Linker, home: str, targets: Iterable[str]) -> Values:
    """The first of a package's targets that exists, or the source that it is compiled from."""
    for target in targets:
        for candidate in _origins(linker, home, target.removeprefix("./")):
            stem = join(home, candidate)
            if stem is not None and (
                found := _file(linker, stem, _TYPED) or _file(linker, within(stem, "index"), _TYPED)
            ):
                return found
    return ()


def _origins(linker: Linker, home: str, target: str) -> Iterator[str]:
    config, stem = within(home, "tsconfig.json"), _COMPILED.sub("", target)
    for written in linker.notes(config, "outDir"):
        output = f"{join('', written)}/"
        if stem.startswith(output):
            for root in linker.notes(config, "rootDir") or ("src", "."):
                yield f"{root}/{stem.removeprefix(output)}"
    usual = _OUTPUT.match(stem)
    if usual:
        yield f"src/{stem[usual.end() :]}"
    yield target
    if usual:
        yield stem[usual.end() :]
