"""Cargo.toml: a package's library, and the names by which it knows its dependencies."""

from __future__ import annotations

import tomllib
from typing import Any

from graphify.languages.packages.declared import BUILD, DEV, OPTIONAL, RUNTIME, Manifest
from graphify.languages.shared.manifests import table
from graphify.model.facts import Facts

_SECTIONS = {"dependencies": RUNTIME, "dev-dependencies": DEV, "build-dependencies": BUILD}


def read(text: str) -> Facts:
    manifest = tomllib.loads(text)
    notes: dict[str, list[Any]] = {}
    crate = Manifest(text, "cargo")
    if package := _text(manifest.get("package"), "name"):
        crate.name(package, after="[package]")
        library = manifest.get("lib")
        name = _text(library, "name") or package.replace("-", "_")
        notes["library"] = [(name, _text(library, "path") or "src/lib.rs")]
    if "workspace" in manifest:
        notes["workspace"] = [True]
    sections = []
    for owner in (manifest, *table(manifest.get("target")).values()):
        for key, when in _SECTIONS.items():
            if key not in table(owner):
                key = key.replace("-", "_")  # As editions before 2024 allow.
            sections.append(("dependency", table(owner).get(key)))
            for name, entry in table(table(owner).get(key)).items():
                notes.setdefault("dependencies", []).append(name.replace("-", "_"))
                optional = table(entry).get("optional") is True
                crate.require(name, OPTIONAL if optional else when, after=key)
    sections.append(("shared", table(manifest.get("workspace")).get("dependencies")))
    sections += [("patch", patches) for patches in table(manifest.get("patch")).values()]
    for kind, section in sections:
        for name, entry in table(section).items():
            inherited = table(entry).get("workspace") is True
            row = (_text(entry, "package") or name, _text(entry, "path"), inherited)
            notes.setdefault(f"{kind} {name.replace('-', '_')}", []).append(row)
    return crate.facts(notes)


def _text(owner: Any, name: str) -> str:
    value = table(owner).get(name)
    return value if isinstance(value, str) else ""
