"""MSBuild files: which projects and packages a project sees, and its implicit `using`s."""

from __future__ import annotations

from graphify.languages.csharp.tags import Using
from graphify.languages.packages.declared import RUNTIME, Manifest, is_name
from graphify.languages.packages.names import PROVIDES
from graphify.languages.shared.manifests import read_xml
from graphify.model.facts import Facts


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
                projects.append(item.replace("\\", "/"))
                manifest.require_file(projects[-1], written=item)
            elif tag == "PackageReference":
                packages.append(item)
                manifest.require(item, RUNTIME, after="<PackageReference")
            elif tag == "Using":
                static = element.get("Static", "").lower() == "true"
                form = "static" if static else element.get("Alias", "")
                usings.append(tuple(Using("", item, form)))
    unnamed = [] if name else [("nuget/", "")]
    return manifest.facts(
        {"project": projects, "package": packages, "global using": usings, PROVIDES: unnamed}
    )
