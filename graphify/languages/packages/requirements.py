"""pip's requirements.txt, which tells a project's libraries from its own modules."""

from __future__ import annotations

import re

from graphify.languages.packages.names import REQUIRES, normal
from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts

#: A requirement starts with a name. A bare address or a path has none.
REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*+)\s*(?:$|[\[(<>=!~;#\\]|@\s*[\w+]+:|@\s*[./{$])")


def read(text: str) -> Facts:
    return facts_of({REQUIRES: required(text)})


def required(text: str) -> list[str]:
    lines = filter(None, map(REQUIREMENT.match, text.split("\n")))
    return [f"pypi/{normal('pypi', found[1])}" for found in lines]
