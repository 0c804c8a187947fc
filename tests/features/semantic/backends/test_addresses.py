"""Where a backend's requests go. Working that out opens no connection."""

import pytest

from graphify.features.semantic.backends.protocol import Request
from graphify.features.semantic.backends.providers import Backend
from graphify.model.errors import GraphifyError


def backend(name):
    return Backend.named(name, "m1", "--backend")


@pytest.fixture
def aws_profile(home, monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(home / "aws"))
    return lambda line: (home / "aws").write_text(f"[default]\n{line}\n")


@pytest.mark.parametrize(
    ("value", "url"),
    [
        (":8000", "http://127.0.0.1:8000"),
        ('"box:8000"', "http://box:8000"),
        ("box/", "http://box:11434"),
        ("box/ollama", "http://box:11434/ollama"),
        ("[::1]", "http://[::1]:11434"),
        ("::1", "http://[::1]:11434"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("'https://box/'", "https://box"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(value, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", value)
    assert backend("ollama").url == url


@pytest.mark.parametrize(
    ("line", "host"),
    [("", "bedrock-runtime"), ("use_fips_endpoint = true", "bedrock-runtime-fips")],
)
def test_bedrock_announces_the_address_that_boto3_chooses(line, host, aws_profile):
    aws_profile(line)
    assert backend("bedrock").url == f"https://{host}.us-east-1.amazonaws.com"


def test_bedrock_sends_to_the_endpoint_of_the_profile(aws_profile, server):
    aws_profile(f"endpoint_url = {server.url}/private")
    chosen = backend("bedrock")
    assert chosen.url == f"{server.url}/private"
    chosen.connect(30).send(Request("Be brief.", "Text", {}), 50)
    assert [seen.path for seen in server.seen] == ["/private/model/m1/converse"]


@pytest.mark.parametrize(
    "url", ["hunter2", "http://me:hunter2@127.0.0.1", "http://127.0.0.1/?key=hunter2"]
)
def test_a_bad_aws_endpoint_is_refused_and_not_repeated(url, aws_profile):
    aws_profile(f"endpoint_url = {url}")
    with pytest.raises(GraphifyError, match="endpoint_url") as caught:
        backend("bedrock")
    assert "hunter2" not in str(caught.value)
