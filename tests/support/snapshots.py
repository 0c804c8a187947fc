"""Taking snapshots of a test's repository, and checking what they promise."""

import os

import pytest

from graphify.snapshot.repository import Repository, blob_id
from graphify.snapshot.scope import Scope
from graphify.snapshot.trees import tree_snapshot
from graphify.snapshot.worktree import work_tree_snapshot

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or odd names")


def work_tree(repo, prefix="", **scope):
    return work_tree_snapshot(Repository.discover(repo.path), prefix, Scope(**scope))


def head(repo, prefix="", **scope):
    return tree_snapshot(Repository.discover(repo.path), "HEAD", prefix, Scope(**scope))


def contents(snapshot):
    """Return {path: text}, having checked that each content is the one its id stands for."""
    texts = {}
    for path, content in snapshot.read(sorted(snapshot.files)):
        id = snapshot.files[path]
        assert content is None or id == blob_id(content, "sha1" if len(id) == 40 else "sha256")
        texts[path] = None if content is None else content.decode()
    return texts
