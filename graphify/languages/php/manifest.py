"""composer.json: where classes are loaded from, and which packages are required."""

from __future__ import annotations

from graphify.languages.manifests import facts_of, read_json, strings, table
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
    return facts_of(
        {"autoload": roots, "require": sorted(name for name in required if "/" in name)}
    )
