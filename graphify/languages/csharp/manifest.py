"""MSBuild files: which projects and packages a project sees, and its implicit `using`s."""

from __future__ import annotations

import re
from typing import Any
from xml.etree.ElementTree import Element

from graphify.languages.csharp.tags import Using
from graphify.languages.packages.declared import RUNTIME, Manifest, is_name
from graphify.languages.packages.names import OPEN_ENDED, PROVIDES
from graphify.languages.shared.manifests import read_xml
from graphify.model.facts import Facts

#: A property is kept only if it may be part of a path: another may be a password.
_PATH = re.compile(r"(?=.*[/$])(?:[\w ./-]|\$\(\w+\))+")
_NORMALIZED = re.compile(r"\$\(\[[\w.]+\]::(?:Normalize\w+|GetFullPath|Combine)\((.*)\)\)")


def read(text: str) -> Facts:
    root = read_xml(text)
    manifest = Manifest(text, "nuget")
    names = [root.findtext(f"*/{tag}", "").strip() for tag in ("PackageId", "AssemblyName")]
    name = next(filter(is_name, names), "")
    manifest.name(name)
    projects, packages, usings = [], [], []
    for element in root.iter():
        tag = element.tag
        for item in filter(None, map(str.strip, element.get("Include", "").split(";"))):
            if tag == "ProjectReference":
                projects.append(_path(item))
                manifest.require_file(projects[-1], written=item)
            elif tag == "PackageReference":
                packages.append(item)
                manifest.require(item, RUNTIME, after="<PackageReference")
            elif tag == "Using":
                static = element.get("Static", "").lower() == "true"
                form = "static" if static else element.get("Alias", "")
                usings.append(tuple(Using("", item, form)))
    unnamed = [] if name else [("nuget/", "")]
    notes: dict[str, list[Any]] = {
        "project": projects,
        "package": packages,
        "global using": usings,
        "import": [_path(element.get("Project", "")) for element in root.iter("Import")],
        PROVIDES: unnamed,
        OPEN_ENDED: [True] if any(map(_adds_code, root.iter())) else [],
    }
    for element in root.iterfind(".//PropertyGroup/*"):
        if _PATH.fullmatch(value := _path(element.text or "")):
            notes.setdefault(f"property {element.tag.lower()}", []).append(value)
    return manifest.facts(notes)


def _adds_code(element: Element) -> bool:
    """Whether it brings in an assembly, or sources from outside the project's folder."""
    if element.tag == "Compile":
        return ".." in element.get("Include", "") or "$" in element.get("Include", "")
    return element.tag == "Reference"


def _path(written: str) -> str:
    """A path with slashes, and without the function that makes it absolute."""
    path = written.strip().replace("\\", "/")
    if call := _NORMALIZED.fullmatch(path):
        path = "/".join(part.strip(" '") for part in call[1].split(","))
        return f"{path}/" if "NormalizeDirectory" in written else path
    return path
