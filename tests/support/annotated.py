"""The annotated sources of languages and frameworks, in the format of test_resolution.py."""

import re
from pathlib import Path


def annotated():
    """Yield (`language/fixture`, the case's name, {path: text}) for every case."""
    tests = Path(__file__).parents[1]
    for fixture in sorted([*tests.glob("languages/*/*.txt"), *tests.glob("frameworks/*/*.txt")]):
        for name, files in cases_in(fixture):
            yield f"{fixture.parent.name}/{fixture.stem}", name, files


def cases_in(fixture):
    """Yield the name and {path: text} of each case in one file."""
    _, *parts = re.split(r"^=== (.+)\n", fixture.read_text("utf-8"), flags=re.MULTILINE)
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        _, *files = re.split(r"^--- (\S+)\n", text, flags=re.MULTILINE)
        yield name, dict(zip(files[::2], files[1::2], strict=True))
