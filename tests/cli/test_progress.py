import io
import sys

import pytest

from graphify.cli import progress


@pytest.fixture
def screen(monkeypatch):
    """Return a function that makes standard error a terminal of some kind."""

    def attach(term):
        stream = io.StringIO()
        stream.isatty = lambda: True
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(progress, "_SECONDS", 0)
        monkeypatch.setenv("TERM", term)
        return stream

    return attach


def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(screen):
    stream = screen("xterm")
    with progress.progress() as show:
        show("parse", 3, 40)
        assert "Parsing" in stream.getvalue() and "3/40" in stream.getvalue()
    assert stream.getvalue().endswith("\x1b[2K")


def test_a_pipe_and_a_dumb_terminal_get_no_bar(screen, monkeypatch):
    stream = screen("dumb")
    with progress.progress() as show:
        show("parse", 3, 40)
    assert stream.getvalue() == ""
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with progress.progress() as show:
        assert show is None
