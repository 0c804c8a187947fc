"""`.env.example` and its kin: the names of an application's environment variables, and no value."""

from __future__ import annotations

import re

from graphify.languages.hcl.names import ENVIRONMENT
from graphify.languages.shared.outline import Outline
from graphify.model.facts import Facts

#: An optional variable is often commented out.
_ASSIGNMENT = re.compile(r"\s*(?:#\s?(?=[A-Z][A-Z\d_]+=))?(?:export\s+)?([A-Za-z_]\w*)\s*=")


def read(text: str) -> Facts:
    outline = Outline(text)
    for number, row in enumerate(text.split("\n"), 1):
        if found := _ASSIGNMENT.match(row):
            name = found[1]
            # The name is its whole text, so that not even a checksum tells of the value.
            outline.note(ENVIRONMENT, (name, outline.define(name, "env", number, text=name * 2)))
    return outline.facts()
