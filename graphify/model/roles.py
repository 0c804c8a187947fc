"""Guesses from a path whether a file is a test or data."""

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
    return _TEST.search(path) is not None
