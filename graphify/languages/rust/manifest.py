"""Cargo.toml: a package's library, and the names by which it knows its dependencies."""

from __future__ import annotations

import tomllib
from typing import Any

from graphify.languages.manifests import facts_of, table
from graphify.model.facts import Facts

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


def read(text: str) -> Facts:
    manifest = tomllib.loads(text)
    notes: dict[str, list[Any]] = {}
    if package := _text(manifest.get("package"), "name"):
        library = manifest.get("lib")
        name = _text(library, "name") or package.replace("-", "_")
        notes["library"] = [(name, _text(library, "path") or "src/lib.rs")]
    if "workspace" in manifest:
        notes["workspace"] = [True]
    sections = [
        ("dependency", table(owner).get(section))
        for owner in (manifest, *table(manifest.get("target")).values())
        for section in _SECTIONS
    ]
    sections.append(("shared", table(manifest.get("workspace")).get("dependencies")))
    sections += [("patch", patches) for patches in table(manifest.get("patch")).values()]
    for kind, section in sections:
        for name, entry in table(section).items():
            inherited = table(entry).get("workspace") is True
            row = (_text(entry, "package") or name, _text(entry, "path"), inherited)
            notes.setdefault(f"{kind} {name.replace('-', '_')}", []).append(row)
    return facts_of(notes)


def _text(owner: Any, name: str) -> str:
    value = table(owner).get(name)
    return value if isinstance(value, str) else ""
