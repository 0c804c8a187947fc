"""pyproject.toml, with the standard tables and those of Poetry, PDM and uv."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from graphify.languages.packages.declared import BUILD, DEV, OPTIONAL, RUNTIME, Manifest
from graphify.languages.shared.manifests import strings, table
from graphify.model.facts import Facts

#: A requirement starts with a name. PDM also takes a bare address, which has none.
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*+)\s*(?:$|[\[(<>=!~;]|@\s*[\w+]+:|@\s*[./{$])")


def read(text: str) -> Facts:
    data = tomllib.loads(text)
    project, tools = table(data.get("project")), table(data.get("tool"))
    poetry = table(tools.get("poetry"))
    manifest = Manifest(text, "pypi")
    for name in (*strings(project.get("name")), *strings(poetry.get("name")))[:1]:
        manifest.name(name, after="[project]" if "name" in project else "[tool.poetry]")
    lists: list[tuple[Any, str, str]] = [
        (project.get("dependencies"), RUNTIME, "\ndependencies"),
        (table(data.get("build-system")).get("requires"), BUILD, "[build-system]"),
        (table(tools.get("uv")).get("dev-dependencies"), DEV, "dev-dependencies"),
    ]
    for owner, key, when in (
        (project, "optional-dependencies", OPTIONAL),
        (data, "dependency-groups", DEV),
        (table(tools.get("pdm")), "dev-dependencies", DEV),
    ):
        lists += [(group, when, key) for group in table(owner.get(key)).values()]
    for requirements, when, section in lists:
        for found in filter(None, map(_REQUIREMENT.match, strings(requirements))):
            manifest.require(found[1], when, after=section)
    tables = [
        (poetry.get("dependencies"), RUNTIME, "poetry.dependencies"),
        (poetry.get("dev-dependencies"), DEV, "poetry.dev-dependencies"),
    ]
    for name, group in table(poetry.get("group")).items():
        when = RUNTIME if name == "main" else DEV
        tables.append((table(group).get("dependencies"), when, f"group.{name}"))
    for entries, when, section in tables:
        for name, entry in table(entries).items():
            if name != "python":
                optional = table(entry).get("optional") is True
                manifest.require(name, OPTIONAL if optional else when, after=section)
    return manifest.facts()
