"""Reads the remappings of `remappings.txt` and `foundry.toml`."""

from __future__ import annotations

import re

from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts

_REMAPPING = re.compile(r"""(?:^|["'])(?:[\w@./-]*:)?([\w@./-]+)=([\w@./-]+)""", re.MULTILINE)


def read(text: str) -> Facts:
    return facts_of({"remapping": _REMAPPING.findall(text)})
