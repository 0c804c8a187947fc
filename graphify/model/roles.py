"""Guesses from a path whether a file is a test or data."""

from __future__ import annotations

import re

_TEST = re.compile(
    r"""
    (^|/)(?i:tests?|specs?|__tests__|__mocks__|testdata|e2e|cypress|[^/]+[._-]tests?)/
    | (^|/)[a-z]+Test/                        # Gradle's source sets, such as androidTest
    | (^|/)(test_[^/]*|conftest|tests)\.\w+$
    | [._-](tests?|spec|unittest)\.\w+$
    """,
    re.VERBOSE,
)
#: Names that other files have too: `BloodTest.java`, or the Welsh `messages.cy.js`.
_LIKE_TEST = re.compile(r"[A-Za-z0-9](Tests?|Spec)\.\w+$|\.cy\.[cm]?[jt]sx?$")
#: Maven's and Gradle's folders of production code.
_PRODUCTION = re.compile(r"(?<![^/])src/(main|[a-z]+Main)/(java|kotlin|scala|groovy)/")

# These are compiled only in a project that has a `.txt` file.
_DATA_FOLDER = r"""(?ix)
    (^|/)(\.well-known|fixtures?|__fixtures__|(__)?snapshots(__)?|golden|expected|data|datasets?|assets|static
        |resources|templates|locales?|licen[cs]es|requirements|[^/]+\.(egg|dist)-info)/
"""
_DATA_NAME = r"""(?ix)
    (^|/)(cmake\w*|conanfile|meson_options|robots|humans|runtime|apt|packages|version
        |compile_flags|llms-full|authors|contributors|publicapi\.\w+)\.txt$
    | (^|/)([^/]*[._-])?(requirements?|constraints|licen[cs]es?|copying|copyright|notices?|ofl
        |[al]?gpl|apache|mit|bsd)([._\d-][^/]*)?\.txt$
"""


def is_data(path: str) -> bool:
    """Whether a `.txt` file is a program's input, a licence or a fixture, by the usual names."""
    if re.search(_DATA_NAME, path):
        return True
    # A manual may have chapters on tests and templates.
    outside_manual = re.split(r"(?<![^/])docs?/", path)[0]
    return is_test(outside_manual) or re.search(_DATA_FOLDER, outside_manual) is not None


def is_test(path: str) -> bool:
    """Whether a file holds tests or their fixtures, by the usual names of files and folders."""
    return is_surely_test(path) or (bool(_LIKE_TEST.search(path)) and not is_production(path))


def is_surely_test(path: str) -> bool:
    """Whether the path leaves no doubt. `query.testing` settles the rest by the file's content."""
    sources = _PRODUCTION.search(path) if "src/" in path else None
    return _TEST.search(path[: sources.start()] if sources else path) is not None


def is_production(path: str) -> bool:
    """Whether a build tool takes a file for production code, whatever it is called."""
    return "src/" in path and _PRODUCTION.search(path) is not None
