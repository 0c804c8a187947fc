"""Reads of environment variables, which lead to whatever sets them."""

from __future__ import annotations

import re

from graphify.extract.conventions.sites import Sites
from graphify.languages.conventions import Environment
from graphify.languages.hcl.names import ENVIRONMENT, named


def read(sites: Sites, convention: Environment) -> None:
    for found in sites.find(convention.pattern):
        for item in re.finditer(rb"(?:^|,)\s*(\w+)", found["name"]):
            name, offset = item[1].decode(), found.start("name") + item.start(1)
            for owner in sites.owners(offset, name):
                sites.use(owner, "requires_env", named(ENVIRONMENT, name), offset, "")
