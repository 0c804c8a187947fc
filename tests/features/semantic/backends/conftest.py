"""Every backend points at a loopback server, so that no test can reach a provider."""

import os
from typing import NamedTuple

import pytest
from support.model_server import ModelServer

from graphify.__main__ import main
from graphify.features.semantic.backends import caller

PROVIDERS = ("ANTHROPIC", "OPENAI", "GOOGLE", "GEMINI", "MOONSHOT", "DEEPSEEK", "AZURE", "AWS")


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def server(home, monkeypatch):
    for name in [name for name in os.environ if name.startswith((*PROVIDERS, "OLLAMA"))]:
        monkeypatch.delenv(name)
    # Each client would load every root certificate, and none of them speaks TLS.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(home))
    server = ModelServer()
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(caller, "_FIRST_WAIT", 0.001)
    yield server
    server.close()


@pytest.fixture
def run(repo, monkeypatch, capsys):
    """Run a command in this process, which has the SDKs loaded already."""
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("GRAPHIFY_MAX_WORKERS", "1")

    def run(*words):
        return Ran(main([*map(str, words)]), *capsys.readouterr())

    return run
