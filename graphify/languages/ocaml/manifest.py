"""Reads a `dune` file: the libraries that it makes of its folder."""

from __future__ import annotations

import re

from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts

_NAME = re.compile(r"\(name\s+(\w+)\s*\)")


def read(text: str) -> Facts:
    text = re.sub(r";.*", "", text)
    libraries = [
        (name[1], not re.search(r"\(wrapped\s+false", stanza))
        for stanza in re.split(r"^(?=\()", text, flags=re.MULTILINE)
        if re.match(r"\(\s*library\b", stanza) and (name := _NAME.search(stanza))
    ]
    return facts_of({"library": libraries, "opens": re.findall(r"-open\s+(\w+)", text)})
