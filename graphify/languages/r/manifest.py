"""Reads an R package's `DESCRIPTION` for its name, and its `NAMESPACE` for what it imports."""

from __future__ import annotations

import re

from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts

_DIRECTIVE = re.compile(r"^\s*(import|importFrom)\(([^()]*)\)", re.MULTILINE)


def read(text: str) -> Facts:
    imports = []  # (name, package), where the name "" stands for all.
    for word, listed in _DIRECTIVE.findall(re.sub("#.*", "", text)):
        package, *rest = (item.strip(" \t\n\"'`") for item in listed.split(","))
        if word == "import":
            imports += [("", name) for name in (package, *rest) if "=" not in name]
        else:
            imports += [(name, package) for name in rest]
    names = re.findall(r"^Package:\s*(\S+)", text, re.MULTILINE)
    return facts_of({"package": names[:1], "import": imports})
