"""Which file a specifier means: relative paths, aliases, and workspace packages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.languages.javascript import tsconfig
from graphify.languages.javascript.names import NODE_MODULES
from graphify.languages.javascript.patterns import PACKAGE, PACKAGES, best_match
from graphify.languages.packages.names import MERGED, REQUIRES
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.shared.manifests import matches
from graphify.languages.values import Values, alternatives, capped
from graphify.model.graph import AMBIGUOUS, STRONG, WEAK
from graphify.model.roles import is_test

#: The first part of an alias -> the bundlers' configurations that have one.
ALIASES = ":javascript:aliases"
#: The paths of such configurations.
BUNDLER_CONFIG = re.compile(
    r"""(?:^|[/.])(?:vite|vitest|webpack|rollup|rolldown|rspack|rsbuild|esbuild|craco|babel|svelte
    |nuxt|astro|vue|next|quasar|tsup|wxt)(?:[.-][\w.-]*)?\.conf(?:ig)?[\w.-]*$
    |(?:^|/)(?:webpack[./][\w.-]+|config-overrides\.js|\.babelrc\.c?js)$""",
    re.VERBOSE,
)

_TYPED = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".json", ".vue")
_PLAIN = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".json", ".vue", ".d.ts")
# TypeScript has its sources import each other by the names that they will have when compiled.
_SOURCES = {"js": (".ts", ".tsx"), "jsx": (".tsx",), "mjs": (".mts",), "cjs": (".cts",)}
_WORKSPACE_FILES = ("lerna.json", "rush.json")
_OUTPUT = re.compile(r"(?:(?:dist|build|out|lib|esm?|cjs|umd|types|commonjs)(?:[-.]\w+)?/)+")
_COMPILED = re.compile(r"(?:\.(?:d|esm|cjs|umd|min))?\.[cm]?[jt]s$")
_USUAL_ALIASES = {"$lib": ("src/lib",), "@": ("src", "app", ""), "~": ("src", "app", "")}
#: Conditions of `exports` that hold only where a build asks for them.
_PLATFORMS = frozenset({"browser", "react-native", "deno", "bun", "worker", "workerd", "electron"})


class _Search(NamedTuple):
    """All that a specifier's meaning depends on, besides the importer's folder."""

    extensions: tuple[str, ...] = _TYPED
    suffixes: tuple[str, ...] = ("",)
    configs: tuple[str, ...] = ()
    #: The file loads modules with `require`, not with `import`.
    requires: bool = False
    is_test: bool = False


_USUAL = _Search()


def find(linker: Linker, path: str, specifier: str) -> Values:
    specifier = specifier.partition("?")[0]  # A bundler's query.
    folder = folder_of(path)
    search = linker.memo((PACKAGES, "search", path), _search, linker, path)[0]
    if specifier.partition("/")[0] not in (".", ".."):
        key = (PACKAGES, folder, specifier, search)
        return linker.memo(key, _bare, linker, path, specifier, search)
    stem, as_folder = join(folder, specifier), specifier.rpartition("/")[2] in ("", ".", "..")
    found = _at(linker, stem, search, as_folder)
    if found or stem is None or not search.configs:
        return found
    return _first(linker, tsconfig.counterparts(linker, search.configs[0], stem), search)


def _search(linker: Linker, path: str) -> tuple[_Search]:
    configs = tsconfig.configs(linker, path)
    extensions = _TYPED if path.endswith(("ts", "tsx")) else _PLAIN
    imports = path.endswith((".mjs", ".mts")) or linker.declares(path, "#esm")
    requires = path.endswith((".cjs", ".cts")) or not imports
    suffixes = tsconfig.suffixes(linker, configs)
    return (_Search(extensions, suffixes, configs, requires, is_test(path)),)


def _bare(linker: Linker, path: str, specifier: str, search: _Search) -> Values:
    if specifier.startswith("node:"):
        return linker.external(path, f"node/{specifier[5:].partition('/')[0]}")
    for config in search.configs:
        if found := _first(linker, tsconfig.aliased(linker, config, specifier), search):
            return found
    is_alias = any(tsconfig.is_alias(linker, config, specifier) for config in search.configs)
    for config, target, rest in _bundler_aliases(linker, path, specifier, search):
        is_alias = True
        # A bundler runs in its package's folder, where its configuration need not lie.
        starts = (folder_of(config), _package_folder(linker, config) or "") if target else ()
        if found := _first(linker, (join(s, f"./{target}{rest}") for s in starts), search):
            return capped(found, STRONG)
        if named := PACKAGE.fullmatch(target.rpartition("node_modules/")[2] + rest):
            return _package(linker, path, *named.groups(""), search=search)
    if specifier.startswith("#"):
        return _subpath_import(linker, path, specifier, search)
    named = PACKAGE.fullmatch(specifier.removeprefix("npm:"))
    found = _package(linker, path, *named.groups(""), search=search) if named else ()
    is_outside = found and found[0].symbol.outside
    if named and (not is_outside or _is_installed(linker, path, named[1])):
        return found
    return _by_convention(linker, path, specifier, search) or (() if is_alias else found)


def _bundler_aliases(
    linker: Linker, path: str, specifier: str, search: _Search
) -> Iterator[tuple[str, str, str]]:
    """(configuration, target, the specifier's rest), those of the nearest package first."""
    configs = linker.rows(ALIASES, specifier.partition("/")[0])
    for folder in folders_above(path) if configs else ():
        for config in configs:
            if (_package_folder(linker, config) or "") != folder:
                continue
            for name, target, for_tests in linker.notes(config, "alias"):
                fits = name == f"{specifier}$" or f"{specifier}/".startswith(f"{name}/")
                if fits and (search.is_test or not (for_tests or "vitest" in config)):
                    yield config, target, specifier[len(name) :]


def _by_convention(linker: Linker, path: str, specifier: str, search: _Search) -> Values:
    """An alias or a virtual module that is set up where we cannot read it."""
    if specifier.startswith(("$app/", "$env/", "astro:")):
        return linker.external(path, "npm/@sveltejs/kit" if specifier[0] == "$" else "npm/astro")
    home = _package_folder(linker, path)
    if home is None:
        return ()
    alias, _, rest = specifier.partition("/")
    if alias not in _USUAL_ALIASES:  # `components/Button` or `@components/Button`
        rest = specifier.lstrip("@~$")
    roots = _USUAL_ALIASES.get(alias) or (("src", "app", "") if "/" in rest else ("src",))
    places = [join(home, f"./{root}/{rest}") for root in roots]
    return capped(_first(linker, places, search), WEAK)


def _file(linker: Linker, stem: str, search: _Search) -> Values:
    base, _, written = stem.rpartition(".")
    candidates = [(base, f".{written}")]
    if written in _SOURCES:
        sources = [(base, extension) for extension in _SOURCES[written]]
        candidates = sources + candidates if search.extensions is _TYPED else candidates + sources
        candidates.append((base, f".d{_SOURCES[written][0]}"))
    elif "/" in written or not base:
        candidates = []  # It has no extension, and a script of that name is not what is meant.
    for name, extension in (*candidates, *((stem, extension) for extension in search.extensions)):
        for suffix in search.suffixes:
            if found := linker.file(name + suffix + extension):
                return found
    return ()


def _at(linker: Linker, stem: str | None, search: _Search, as_folder: bool = False) -> Values:
    """The file or the folder's entry point at a path."""
    if stem is None:
        return ()
    found = () if as_folder else _file(linker, stem, search)
    entries = () if found else linker.notes(within(stem, "package.json"), "entries")
    found = found or _built(linker, stem, _preferred(entries, search))
    return found or _file(linker, within(stem, "index"), search)


def _first(linker: Linker, stems: Iterable[str | None], search: _Search) -> Values:
    return next(filter(None, (_at(linker, stem, search) for stem in stems)), ())


# package.json


def dependency(linker: Linker, path: str, name: str) -> tuple[str, list[str]]:
    """The package that a file gets by a name, and its folders if it is one of the project's."""
    for folder in folders_above(path):
        for package, place in linker.notes(within(folder, "package.json"), f"dependency {name}"):
            home = join(folder, place) if place else None
            if home is not None and linker.language(within(home, "package.json")) is not None:
                return package, [home]
            return package, _workspace(linker, path, package)
    return name, _workspace(linker, path, name)


def _workspace(linker: Linker, path: str, name: str) -> list[str]:
    """The project's packages that a file would get by this name. A namesake alone is not one."""
    homes, is_linked = linker.rows(PACKAGES, name), False
    for folder in folders_above(path) if homes else ():
        if folder in homes:
            return [folder]
        manifest = within(folder, "package.json")
        is_linked = is_linked or name in linker.notes(manifest, "linked")
        if members := [home for home in homes if _is_member(linker, folder, home)]:
            return members
    return list(homes) if homes and (is_linked or linker.rows(*MERGED)) else []


def _is_member(linker: Linker, root: str, folder: str) -> bool:
    """Whether a workspace takes in a folder. A glob that starts with `!` leaves folders out."""
    globs = linker.notes(within(root, "pnpm-workspace.yaml"), "workspaces")
    globs = globs or linker.notes(within(root, "package.json"), "workspaces")
    if not globs and any(linker.file(within(root, file)) for file in _WORKSPACE_FILES):
        globs = ("**",)
    fitting = [glob for glob in globs if matches(join(root, glob.lstrip("!")) or "", folder)]
    return bool(fitting) and not any(glob.startswith("!") for glob in fitting)


def _package_folder(linker: Linker, path: str) -> str | None:
    return next((f for f in folders_above(path) if linker.file(within(f, "package.json"))), None)


def _is_installed(linker: Linker, path: str, name: str) -> bool:
    manifests = (within(folder, "package.json") for folder in folders_above(path))
    return name in NODE_MODULES or any(
        not {f"npm/{name}", f"npm/@types/{name}"}.isdisjoint(linker.notes(manifest, REQUIRES))
        for manifest in manifests
    )


def _package(linker: Linker, path: str, name: str, subpath: str, *, search: _Search) -> Values:
    if name in NODE_MODULES:
        return linker.external(path, f"node/{name}")
    package, homes = dependency(linker, path, name)
    if homes:
        return alternatives((_exported(linker, home, subpath, search) for home in homes), AMBIGUOUS)
    return linker.external(path, f"npm/{package}")


def _exported(linker: Linker, home: str, subpath: str, search: _Search) -> Values:
    manifest = within(home, "package.json")
    targets = _mapped(linker, manifest, "exports", f"./{subpath}" if subpath else ".", search)
    if not subpath:
        targets += _preferred(linker.notes(manifest, "entries"), search)
    return _built(linker, home, [*targets, subpath or "index", f"src/{subpath or 'index'}"])


def _subpath_import(linker: Linker, path: str, specifier: str, search: _Search) -> Values:
    home = _package_folder(linker, path) or ""
    for target in _mapped(linker, within(home, "package.json"), "imports", specifier, search):
        if named := PACKAGE.fullmatch(target.removeprefix("node:")):
            return _package(linker, path, *named.groups(""), search=search)
        if found := _built(linker, home, [target]):
            return found
    return ()


def _mapped(linker: Linker, manifest: str, key: str, name: str, search: _Search) -> list[str]:
    _, targets, middle = best_match(linker.notes(manifest, key), name)
    return [target.replace("*", middle) for target in _preferred(targets, search)]


def _preferred(targets: Iterable[tuple[str, tuple[str, ...]]], search: _Search) -> list[str]:
    """Targets whose conditions hold, in their order. The others follow: a build may be missing."""
    unmet = {"import", "module"} if search.requires else {"require"}

    def rank(target: tuple[str, tuple[str, ...]]) -> tuple[bool, ...]:
        conditions = set(target[1])
        # Declarations hold no code.
        return "types" in conditions, bool(conditions & unmet), bool(conditions & _PLATFORMS)

    return [path for path, _ in sorted(targets, key=rank)]


def _built(linker: Linker, home: str, targets: Iterable[str]) -> Values:
    """The first of a package's targets that exists, or the source that it is compiled from."""
    for target in targets:
        for candidate in _origins(linker, home, target.removeprefix("./")):
            stem = join(home, candidate)
            if stem is not None and (
                found := _file(linker, stem, _USUAL) or _file(linker, within(stem, "index"), _USUAL)
            ):
                return found
    return ()


def _origins(linker: Linker, home: str, target: str) -> Iterator[str]:
    config, stem = within(home, "tsconfig.json"), _COMPILED.sub("", target)
    inside = within(home, "")
    for folder in tsconfig.paths(linker, config, "outDir"):
        output = f"{folder.removeprefix(inside)}/"
        if stem.startswith(output):
            for root in tsconfig.paths(linker, config, "rootDir") or (f"{inside}src", home):
                yield within(root, stem.removeprefix(output)).removeprefix(inside)
    usual = _OUTPUT.match(stem)
    if usual:
        yield f"src/{stem[usual.end() :]}"
    yield target
    if usual:
        yield stem[usual.end() :]
