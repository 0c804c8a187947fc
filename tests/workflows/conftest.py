"""Lets shell scripts in these tests call the `graphify` under test."""

import os
import shlex
import sys

import pytest


@pytest.fixture
def graphify_on_path(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bin")
    script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m graphify "$@"\n'
    (folder / "graphify").write_text(script)
    (folder / "graphify").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
