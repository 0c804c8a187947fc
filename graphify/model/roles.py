"""What a file is for, as far as its path tells."""

from __future__ import annotations

import re

_TEST = re.compile(
    r"""
    (^|/)(?i:tests?|specs?|__tests__|__mocks__|testdata|e2e|[^/]+[._-]tests?)/
    | (^|/)[a-z]+Test/                        # Gradle's source sets, such as androidTest
    | (^|/)(test_[^/]*|conftest|tests)\.\w+$
    | [._-](tests?|spec|unittest)\.\w+$
    | [A-Za-z0-9](Tests?|Spec)\.\w+$
    """,
    re.VERBOSE,
)


def is_test(path: str) -> bool:
    """Whether a file holds tests or their fixtures, by the usual names of files and folders."""
    return _TEST.search(path) is not None
