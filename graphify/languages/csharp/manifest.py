"""MSBuild files: which projects and packages a project sees, and its implicit `using`s."""

from __future__ import annotations

from xml.etree import ElementTree

from graphify.languages.csharp.tags import Using
from graphify.languages.manifests import facts_of
from graphify.model.facts import Facts


def read(text: str) -> Facts:
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    projects, packages, usings = [], [], []
    for element in root.iter():
        tag = element.tag.rpartition("}")[2]
        for item in filter(None, map(str.strip, element.get("Include", "").split(";"))):
            if tag == "ProjectReference":
                projects.append(item.replace("\\", "/"))
            elif tag == "PackageReference":
                packages.append(item)
            elif tag == "Using":
                static = element.get("Static", "").lower() == "true"
                form = "static" if static else element.get("Alias", "")
                usings.append(tuple(Using("", item, form)))
    return facts_of({"project": projects, "package": packages, "global using": usings})
