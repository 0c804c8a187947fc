import pytest
from support.mcp_client import SHOP, in_process


@pytest.fixture
def shop(repo, monkeypatch):
    repo.commit(SHOP)
    monkeypatch.chdir(repo.path)
    return repo


@pytest.fixture
def session(shop):
    with in_process(shop.path) as session:
        yield session
