"""Fixtures for every test: a clean environment and a real repository."""

import os
import shlex
import sys

import pytest
from support.repo import Repo

from graphify.index import extraction, parsing
from graphify.store import PackedFacts

GIT_CONFIG = """\
[user]
    name = Test
    email = test@example.invalid
[init]
    defaultBranch = main
[gc]
    auto = 0
[maintenance]
    auto = false
"""
FOREIGN_PREFIXES = ("GIT_", "GRAPHIFY_", "XDG_", "PRE_COMMIT", "HUSKY", "CLAUDE_CONFIG_DIR")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep the developer's home folder, git settings and variables out of the test."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".gitconfig").write_text(GIT_CONFIG)
    for name in [name for name in os.environ if name.startswith(FOREIGN_PREFIXES)]:
        monkeypatch.delenv(name)
    # Tests start the program hundreds of times, and compiling it is most of a start.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("GRAPHIFY_DEBUG", "1")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # A temporary folder inside a checkout must still count as a plain folder.
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    return folder


@pytest.fixture
def repo(tmp_path, home):
    """An empty repository on the branch `main`, in `tmp_path / "repo"`."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def newer_git(monkeypatch):
    """Use the git that OTHER_GIT names, as `.ci/run` does for formats that the system's lacks."""
    if git := os.environ.get("OTHER_GIT"):
        monkeypatch.setenv("PATH", os.path.dirname(git), prepend=os.pathsep)


@pytest.fixture
def without_workers(monkeypatch):
    """Parse in this process. Starting a worker is most of the time of a small update."""

    def extract_here(items, *_):
        handle = extraction.extraction(0)
        return ((path, PackedFacts(*handle(item))) for path, item, _ in items)

    monkeypatch.setattr(parsing, "extract_locally", extract_here)


@pytest.fixture
def graphify_on_path(tmp_path_factory, monkeypatch):
    """Let shell scripts call the `graphify` under test."""
    folder = tmp_path_factory.mktemp("bin")
    script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m graphify "$@"\n'
    (folder / "graphify").write_text(script)
    (folder / "graphify").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
