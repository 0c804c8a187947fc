import pytest

from graphify.index import Index, pool


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "facts.db", tmp_path / "graph.db") as opened:
        yield opened


@pytest.fixture(params=["native", "spawn"])
def start_method(request, monkeypatch):
    """Run with this system's way of starting workers, and with that of macOS and Windows."""
    if request.param == "spawn":
        monkeypatch.setattr(pool, "can_fork", lambda: False)
