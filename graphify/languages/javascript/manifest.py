"""Reads package.json, tsconfig.json and jsconfig.json. Their keys do not overlap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from graphify.languages.packages.declared import DEV, OPTIONAL, PEER, RUNTIME, Manifest
from graphify.languages.shared.manifests import read_json, strings, table
from graphify.model.facts import Facts

#: A path, and the conditions under which it is taken.
Target = tuple[str, tuple[str, ...]]

#: The keys that name an entry point, each with the condition that it stands for.
_ENTRIES = {"source": "", "module": "module", "main": "", "types": "types", "typings": "types"}
_DEPENDENCIES = {
    "dependencies": RUNTIME,
    "devDependencies": DEV,
    "peerDependencies": PEER,
    "optionalDependencies": OPTIONAL,
}
_LOCAL_VERSIONS = ("workspace:", "file:", "link:", "portal:")
_FOLDER = re.compile(r"(?:file|link|portal):(.+)|(?:workspace:)?(\.\.?/.*)")
_OTHER_NAME = re.compile(r"npm:(@[\w./-]+|[A-Za-z][\w.-]*)(?:@.*)?|workspace:(@?[\w./-]+)@.*")
_FILE_LISTS = ("files", "include", "exclude")
_OPTIONS = ("baseUrl", "paths", "outDir", "rootDir", "rootDirs", "moduleSuffixes")


def read(text: str) -> Facts:
    data = read_json(text)
    workspaces = data.get("workspaces")
    exports = data.get("exports")
    if not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports} if exports else {}
    manifest = Manifest(text, "npm")
    for name in strings(data.get("name"))[:1]:
        manifest.name(name, after='"name"')
    for key, when in _DEPENDENCIES.items():
        for name in table(data.get(key)):
            manifest.require(name, when, after=f'"{key}"')
    versions = [(n, str(v)) for key in _DEPENDENCIES for n, v in table(data.get(key)).items()]
    redirections = [*_redirections(versions)]
    real = {name: package for name, package, _ in redirections}
    return manifest.facts(
        {
            "name": strings(data.get("name")),
            "entries": [
                (path, (c,)) for key, c in _ENTRIES.items() for path in strings(data.get(key))
            ],
            "exports": _patterns(exports),
            "imports": _patterns(data.get("imports")),
            "workspaces": strings(table(workspaces).get("packages", workspaces)),
            "linked": [real.get(n, n) for n, v in versions if v.startswith(_LOCAL_VERSIONS)],
            **{f"dependency {name}": [(package, place)] for name, package, place in redirections},
            **_settings(data),
        }
    )


def _redirections(versions: list[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    """(name, package, folder) of each dependency whose version names a package or a folder."""
    for name, version in versions:
        if folder := _FOLDER.fullmatch(version):
            yield name, name, folder[1] or folder[2]
        elif other := _OTHER_NAME.fullmatch(version):
            yield name, other[1] or other[2], ""


def _settings(data: dict[str, Any]) -> dict[str, Any]:
    """A tsconfig's settings. `sets` names those that it has, even if they are empty."""
    options = table(data.get("compilerOptions"))
    given = {key: data[key] for key in _FILE_LISTS if key in data}
    given |= {key: options[key] for key in _OPTIONS if key in options}
    references = data.get("references")
    return {
        **{key: strings(value) for key, value in given.items()},
        "sets": [*given],
        "paths": [(name, strings(to)) for name, to in table(options.get("paths")).items()],
        "extends": strings(data.get("extends")),
        "references": [
            path
            for reference in (references if isinstance(references, list) else ())
            for path in strings(table(reference).get("path"))
        ],
    }


def _patterns(mapping: Any) -> list[tuple[str, tuple[Target, ...]]]:
    return [(pattern, tuple(_targets(target))) for pattern, target in table(mapping).items()]


def _targets(target: Any, conditions: tuple[str, ...] = ()) -> Iterator[Target]:
    if isinstance(target, str):
        yield target, conditions
    elif isinstance(target, list):
        for option in target:
            yield from _targets(option, conditions)
    else:
        for condition, option in table(target).items():
            yield from _targets(option, (*conditions, condition))
