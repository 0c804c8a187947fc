"""Reads a package's name from `pubspec.yaml`."""

from __future__ import annotations

import re

from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts

_NAME = re.compile(r"""^["']?name["']?[ \t]*:[ \t]*["']?(\w+)""", re.MULTILINE)


def read(text: str) -> Facts:
    return facts_of({"package": _NAME.findall(text)[:1]})
