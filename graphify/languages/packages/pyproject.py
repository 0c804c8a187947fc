"""pyproject.toml, with the standard tables and those of Poetry, PDM and uv."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from typing import Any

from graphify.languages.packages.declared import BUILD, DEV, OPTIONAL, RUNTIME, Manifest
from graphify.languages.packages.names import DISTRIBUTION, PACKAGE_FOLDERS, normal
from graphify.languages.packages.requirements import REQUIREMENT
from graphify.languages.shared.manifests import strings, table
from graphify.model.facts import Facts

#: The settings under `tool` that name folders which hold packages.
_ROOTS = (
    "setuptools.packages.find.where",
    "pdm.build.package-dir",
    "uv.build-backend.module-root",
    "maturin.python-source",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
)


def read(text: str) -> Facts:
    data = tomllib.loads(text)
    project, tools = table(data.get("project")), table(data.get("tool"))
    poetry = table(tools.get("poetry"))
    manifest = Manifest(text, "pypi")
    names = (*strings(project.get("name")), *strings(poetry.get("name")))[:1]
    for name in names:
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
        for found in filter(None, map(REQUIREMENT.match, strings(requirements))):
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
    distributions = [f"pypi/{normal('pypi', name)}" for name in names]
    return manifest.facts({DISTRIBUTION: distributions, PACKAGE_FOLDERS: _folders(tools)})


def _folders(tools: dict[str, Any]) -> Iterator[tuple[str, str]]:
    def setting(path: str) -> Any:
        value: Any = tools
        for key in path.split("."):
            value = table(value).get(key)
        return value

    for package, folder in table(setting("setuptools.package-dir")).items():
        yield from ((package, place) for place in strings(folder))
    for key in _ROOTS:
        yield from (("", root) for root in strings(setting(key)))
    entries = setting("poetry.packages")
    for entry in entries if isinstance(entries, list) else ():
        yield from (("", root) for root in strings(table(entry).get("from")))
    for hatch in ("hatch.build", "hatch.build.targets.wheel"):
        yield from (("", f"{folder}/..") for folder in strings(setting(f"{hatch}.packages")))
        sources = setting(f"{hatch}.sources")
        yield from (("", root) for root in strings(sources))
        for folder, package in table(sources).items():
            yield from ((name.strip("/").replace("/", "."), folder) for name in strings(package))
