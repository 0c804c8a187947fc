"""Reads the folders of a workspace from pnpm-workspace.yaml."""

from __future__ import annotations

import re

from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts

_COMMENT = re.compile(r"(?:^|\s)#.*")
_PACKAGES = re.compile(r"""^["']?packages["']?[ \t]*:(.*(?:\n(?![\w"']).*)*)""", re.MULTILINE)
_ITEM = re.compile(r""""([^"]+)"|'([^']+)'|([^\s,\[\]-][^\s,\]]*)""")


def read(text: str) -> Facts:
    section = "".join(_PACKAGES.findall(_COMMENT.sub("", text)))
    return facts_of({"workspaces": ["".join(item) for item in _ITEM.findall(section)]})
