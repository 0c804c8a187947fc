"""Maven's pom.xml. An artifact is named `group:artifact`."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from graphify.languages.packages.declared import (
    BUILD,
    DEV,
    OPTIONAL,
    PEER,
    RUNTIME,
    Manifest,
    is_name,
)
from graphify.languages.packages.names import OPEN_ENDED
from graphify.languages.shared.manifests import read_xml
from graphify.model.facts import Facts

_SCOPES = {"test": DEV, "provided": PEER}
_MORE_SOURCES = ("sourceDirectory", "testSourceDirectory", "sources", "sourceDirs", "artifactItem")


def read(text: str) -> Facts:
    project = read_xml(text)
    group = _text(project, "groupId") or _text(project, "parent/groupId")
    own = {
        "project.groupId": group,
        "project.parent.groupId": _text(project, "parent/groupId"),
        "project.artifactId": _text(project, "artifactId"),
        "project.parent.artifactId": _text(project, "parent/artifactId"),
    }

    def filled(name: str) -> str:
        """Only the properties that name a dependency are read: another may be a password."""

        def value(found: re.Match[str]) -> str:
            defined = (e.text for e in project.iterfind("properties/*") if e.tag == found[1])
            return own.get(found[1]) or (next(defined, None) or found[0]).strip()

        return re.sub(r"\$\{([^}]*)\}", value, name)

    manifest = Manifest(text, "maven")
    manifest.name(filled(f"{group}:{own['project.artifactId']}"), after="</parent>")
    # Plugins, too, can add source folders and unpack other modules' sources.
    is_open = any(e.tag in _MORE_SOURCES for e in project.iterfind(".//build//*"))
    for place in ("parent", "dependencies/dependency", "profiles/profile/dependencies/dependency"):
        for entry in project.iterfind(place):
            name = filled(f"{_text(entry, 'groupId')}:{_text(entry, 'artifactId')}")
            is_open = is_open or not is_name(name)
            optional = _text(entry, "optional") == "true" or place.startswith("profiles")
            when = _SCOPES.get(_text(entry, "scope"), OPTIONAL if optional else RUNTIME)
            if place == "parent":
                manifest.require(name, BUILD, after="<parent>")
            else:
                manifest.require(name, when, after="<dependencies>")
    return manifest.facts({OPEN_ENDED: [True] if is_open else []})


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()
