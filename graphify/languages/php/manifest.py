"""composer.json: where classes are loaded from, and which packages are required."""

from __future__ import annotations

from graphify.languages.packages.declared import DEV, RUNTIME, Manifest
from graphify.languages.shared.manifests import read_json, strings, table
from graphify.model.facts import Facts


def read(text: str) -> Facts:
    manifest = read_json(text)
    roots = [
        (standard, prefix, folder)
        for section in ("autoload", "autoload-dev")
        for standard in ("psr-4", "psr-0")
        for prefix, folders in table(table(manifest.get(section)).get(standard)).items()
        for folder in strings(folders)
    ]
    required = {*table(manifest.get("require")), *table(manifest.get("require-dev"))}
    package = Manifest(text, "composer")
    for name in strings(manifest.get("name"))[:1]:
        package.name(name, after='"name"')
    for key, when in (("require", RUNTIME), ("require-dev", DEV)):
        for name in table(manifest.get(key)):
            if "/" in name:  # The others are PHP itself and its extensions.
                package.require(name, when, after=f'"{key}"')
    return package.facts(
        {"autoload": roots, "require": sorted(name.lower() for name in required if "/" in name)}
    )
