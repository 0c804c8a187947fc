"""Tells the product's own code from its tests, its documents and what a tool wrote."""

from __future__ import annotations

import re
from functools import cache

from graphify.model.roles import is_production
from graphify.query.network import Network
from graphify.query.testing import Tests

PRODUCT, TESTS, DOCS, GENERATED = "", "tests", "docs", "generated"

_EXAMPLE = re.compile(r"(?i)^(?:(?!src/|app/|lib/)[^/]+/)?(examples?|samples?|docs?)/")
_GENERATED = re.compile(
    r"(?i)(^|/)(vendor|third[_-]?party|_*generated_*)/"
    r"|[._](pb2?(_grpc)?|generated|gen|g|designer|min)\.\w+$"
)


def role_of_code(path: str) -> str:
    """Return the role of a file of code that is no test."""
    if _GENERATED.search(path):
        return GENERATED
    return DOCS if _EXAMPLE.match(path) and not is_production(path) else PRODUCT


def roles(network: Network, tests: Tests | None = None) -> dict[str, str]:
    """Return each node's role. `tests` knows those that their paths do not give away.

    Examples count as documents. An outside package counts as product.
    """

    @cache
    def by_path(path: str) -> str:
        return TESTS if path in network.tests else role_of_code(path)

    def role(id: str, path: str) -> str:
        if network.nodes[id].is_prose:
            return DOCS
        return by_path(path) or (TESTS if path and tests and id in tests else PRODUCT)

    return {id: role(id, path) for id, path in network.paths.items()}
