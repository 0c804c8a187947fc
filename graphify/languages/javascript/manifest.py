"""Reads package.json, tsconfig.json and jsconfig.json. Their keys do not overlap."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphify.languages.packages.declared import DEV, OPTIONAL, PEER, RUNTIME, Manifest
from graphify.languages.shared.manifests import read_json, strings, table
from graphify.model.facts import Facts

_ENTRIES = ("source", "module", "main", "types", "typings")
_DEPENDENCIES = {
    "dependencies": RUNTIME,
    "devDependencies": DEV,
    "peerDependencies": PEER,
    "optionalDependencies": OPTIONAL,
}
_LOCAL_VERSIONS = ("workspace:", "file:", "link:", "portal:")


def read(text: str) -> Facts:
    data = read_json(text)
    options = table(data.get("compilerOptions"))
    workspaces = data.get("workspaces")
    exports = data.get("exports")
    if not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports} if exports else {}
    references = data.get("references")
    manifest = Manifest(text, "npm")
    for name in strings(data.get("name"))[:1]:
        manifest.name(name, after='"name"')
    for key, when in _DEPENDENCIES.items():
        for name in table(data.get(key)):
            manifest.require(name, when, after=f'"{key}"')
    return manifest.facts(
        {
            "name": strings(data.get("name")),
            "entries": [entry for key in _ENTRIES for entry in strings(data.get(key))],
            "exports": _patterns(exports),
            "imports": _patterns(data.get("imports")),
            "workspaces": strings(table(workspaces).get("packages", workspaces)),
            "linked": [
                name
                for key in _DEPENDENCIES
                for name, version in table(data.get(key)).items()
                if str(version).startswith(_LOCAL_VERSIONS)
            ],
            "extends": strings(data.get("extends")),
            "include": strings(data.get("include")),
            "references": [
                path
                for reference in (references if isinstance(references, list) else ())
                for path in strings(table(reference).get("path"))
            ],
            "paths": _patterns(options.get("paths")),
            **{key: strings(options.get(key)) for key in ("baseUrl", "outDir", "rootDir")},
        }
    )


def _patterns(mapping: Any) -> list[tuple[str, tuple[str, ...]]]:
    return [(pattern, tuple(_targets(target))) for pattern, target in table(mapping).items()]


def _targets(target: Any) -> Iterator[str]:
    """Every path in a tree of conditions. Declarations come last, since they hold no code."""
    if isinstance(target, str):
        yield target
    elif isinstance(target, list):
        for option in target:
            yield from _targets(option)
    else:
        for condition in sorted(table(target), key=lambda condition: condition == "types"):
            yield from _targets(target[condition])
