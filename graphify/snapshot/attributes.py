"""What .gitattributes says about paths."""

from __future__ import annotations

from collections.abc import Collection

from graphify.snapshot.paths import records, to_bytes
from graphify.snapshot.repository import Repository


def filtered(repo: Repository, paths: Collection[str]) -> set[str]:
    """Return the paths under a clean filter, which may encrypt them. Git LFS's hides nothing."""
    if not paths:
        return set()
    names, found = b"".join(to_bytes(path) + b"\0" for path in paths), set()
    for rules in ((), ("--cached",)):  # The work tree's attributes, and the staged ones.
        fields = records(repo.run("check-attr", *rules, "-z", "--stdin", "filter", input=names))
        values = zip(paths, fields[2::3], strict=True)
        found |= {path for path, value in values if value not in ("unspecified", "unset", "lfs")}
    return found
