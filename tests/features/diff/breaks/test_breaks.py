"""Runs every rule on every case of the `<language>.txt` files beside this one.

A case is a change to some files. A line that starts with `-` is in the base alone, and one that
starts with `+` in the head alone. A comment says what `diff` finds on a line of the head:

    === a new required parameter
    --- prices.py
    -def gross(net): ...
    +def gross(net, rate): ...
    gross(10)    # => broken arguments: needs `rate`

That is `broken` or `check`, the cause, and optionally the detail or the target's new id. Any other
finding fails the case, so one without comments is a harmless change.
"""

import re
from pathlib import Path

import pytest
from index.harness import Tree
from support.annotated import cases_in

from graphify.features.diff.breaks.program import Version
from graphify.features.diff.comparison import compare
from graphify.features.diff.views import markdown
from graphify.index import Index
from graphify.model.settings import Settings

EXPECTATION = re.compile(r"(?:#|//|<!--) => (.*?)\s*(?:-->)?$")


def cases():
    for fixture in sorted(Path(__file__).parent.glob("*.txt")):
        for name, files in cases_in(fixture):
            marks = [pytest.mark.xfail] if name.startswith("gap:") else []
            yield pytest.param(files, id=f"{fixture.stem}: {name}", marks=marks)


def side(files, own, other):
    texts = {
        path: "".join(row.removeprefix(own) for row in text.splitlines(True) if row[0] != other)
        for path, text in files.items()
    }
    return {path: text for path, text in texts.items() if text.strip()}


@pytest.mark.parametrize("files", list(cases()))
def test_breaks(files, without_workers):
    head = side(files, "+", "-")
    before, after = Tree(side(files, "-", "+")), Tree(head)
    with Index(None, None) as index:
        index.update(before)
        base = index.store.copy()
        update = index.update(after)
        diff = compare(
            Version(base, before, lambda words: before.files),
            Version(index.store, after, lambda words: after.files),
            {*update.relinked, *update.removed},
            Settings(),
            depth=2,
        )
    expected = {
        (path, number): claim[1]
        for path, text in head.items()
        for number, row in enumerate(text.split("\n"), 1)
        if (claim := EXPECTATION.search(row))
    }
    found = {}
    for each in (*diff.to_check, *diff.broken):
        claim = f"{'check' if each.doubt else 'broken'} {each.cause}"
        for place in ((each.path, line) for line in each.lines):
            if found.get(place) != expected.get(place, "unexpected"):
                whole = f"{claim}: {each.detail or each.moved_to}"
                found[place] = claim if expected.get(place) == claim else whole
    assert found == expected
    assert markdown.comment(diff)[0] == ("❌" if diff.broken else "⚠" if found else "✅")
