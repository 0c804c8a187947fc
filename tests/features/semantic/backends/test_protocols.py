"""The makers' SDKs against each provider's documented replies and errors."""

import sys
import time
from email.utils import formatdate
from io import BytesIO

import PIL.Image
import pytest
from support.model_server import HANG, KEY, VARIABLES, Raw, Say

from graphify.features.semantic.backends.protocol import Cause, Failure, Image, Reply, Request
from graphify.features.semantic.backends.providers import PROVIDERS, Backend
from graphify.model.errors import GraphifyError

SDKS = ("claude", "openai", "gemini", "bedrock", "ollama")
PICTURE = b"\x89PNG\r\n\x1a\n\xff\xfe\xfb"
REQUEST = Request("Be brief.", "Grüße", {"type": "object"})
WAIT = (("Retry-After", "7"),)


def client(name, timeout=30):
    return Backend.named(name, "m1", "--backend").connect(timeout)


def failure(name, timeout=30):
    with pytest.raises(Failure) as caught:
        client(name, timeout).send(REQUEST, 50)
    return caught.value


def test_every_provider_is_tried():
    assert VARIABLES.keys() == PROVIDERS.keys()


@pytest.mark.parametrize(
    ("name", "path", "header"),
    [
        ("claude", "/v1/messages", "authorization"),
        ("openai", "/chat/completions", "authorization"),
        ("gemini", "/v1/models/m1:generateContent", "x-goog-api-key"),
        ("kimi", "/chat/completions", "authorization"),
        ("deepseek", "/chat/completions", "authorization"),
        ("azure", "/openai/v1/chat/completions", "authorization"),
        ("bedrock", "/model/m1/converse", "authorization"),
        ("ollama", "/api/chat", "authorization"),
    ],
)
def test_text_and_an_image_arrive_with_that_providers_key_alone(server, name, path, header):
    server.script = [Say("{}"), Say("{", "length")]
    sdk = client(name)
    assert sdk.send(REQUEST, 50) == Reply("{}", False, 100, 20)
    assert sdk.send(REQUEST._replace(image=Image("image/png", PICTURE)), 50).truncated
    text, image = server.seen
    assert (text.path, *text[3:]) == (path, "m1", "Be brief.", "Grüße", [], 50)
    assert (image.text, image.images) == ("Grüße", [PICTURE])
    assert f"{KEY}-{name}" in text.headers[header]
    assert str(text.headers).count(KEY) == 1


@pytest.mark.parametrize("name", SDKS[:-1])
def test_a_refusal_is_known_as_one(server, name):
    server.script = [Say("", "refusal")]
    assert client(name).send(REQUEST, 50).refusal


def claude(status, kind, message, headers=(), **more):
    error = {"type": kind, "message": message, **more}
    return "claude", Raw(status, {"type": "error", "error": error}, headers)


def chat(name, status, code, message, headers=()):
    error = {"message": message, "type": code, "param": None, "code": code}
    return name, Raw(status, {"error": error}, headers)


def gemini(status, state, message, *details):
    error = {"code": status, "message": message, "status": state, "details": details}
    return "gemini", Raw(status, {"error": error})


def bedrock(status, kind, message):
    return "bedrock", Raw(status, {"message": message}, (("x-amzn-ErrorType", kind),))


SPENT = {"error_code": "enforced_spend_limit_reached"}
DAILY = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}
ERRORS = [
    (*claude(429, "rate_limit_error", "Slow down", WAIT), Cause.BUSY, 7),
    (*claude(429, "rate_limit_error", "Capped", details=SPENT), Cause.FATAL, None),
    (*claude(529, "overloaded_error", "Overloaded"), Cause.FAULT, None),
    (*claude(401, "authentication_error", "invalid x-api-key"), Cause.FATAL, None),
    (*claude(400, "invalid_request_error", "prompt is too long: 9 > 8"), Cause.TOO_LONG, None),
    (*claude(413, "request_too_large", "Too large"), Cause.TOO_LONG, None),
    (*chat("openai", 429, "rate_limit_exceeded", "Slow down", WAIT), Cause.BUSY, 7),
    (*chat("azure", 429, "429", "Slow down", (*WAIT, ("retry-after-ms", "250"))), Cause.BUSY, 0.25),
    (*chat("openai", 429, "tokens", "Request too large for m1", WAIT), Cause.TOO_LONG, None),
    (*chat("openai", 429, "insufficient_quota", "No quota"), Cause.FATAL, None),
    (*chat("openai", 400, "context_length_exceeded", "Too long"), Cause.TOO_LONG, None),
    (*chat("openai", 500, "server_error", "image input is not supported"), Cause.REJECTED, None),
    (*chat("azure", 404, "DeploymentNotFound", "No such deployment"), Cause.FATAL, None),
    (*chat("azure", 400, "content_filter", "Filtered"), Cause.REJECTED, None),
    (*chat("kimi", 429, "exceeded_current_quota_error", "Suspended"), Cause.FATAL, None),
    (*chat("kimi", 429, "engine_overloaded_error", "Overloaded"), Cause.BUSY, None),
    (*chat("deepseek", 402, "unknown_error", "Insufficient Balance"), Cause.FATAL, None),
    (*chat("deepseek", 503, "unknown_error", "Server Overloaded"), Cause.FAULT, None),
    (*gemini(429, "RESOURCE_EXHAUSTED", "Slow down", {"retryDelay": "7s"}), Cause.BUSY, 7),
    (*gemini(429, "RESOURCE_EXHAUSTED", "Used up", DAILY), Cause.FATAL, None),
    (*gemini(400, "INVALID_ARGUMENT", "Bad", {"reason": "API_KEY_INVALID"}), Cause.FATAL, None),
    (*gemini(503, "UNAVAILABLE", "Overloaded"), Cause.FAULT, None),
    (*bedrock(429, "ThrottlingException", "Too many requests"), Cause.BUSY, None),
    (*bedrock(403, "AccessDeniedException", "No access"), Cause.FATAL, None),
    (*bedrock(400, "ValidationException", "Input is too long"), Cause.TOO_LONG, None),
    (*bedrock(408, "ModelTimeoutException", "Took too long"), Cause.FAULT, None),
    ("ollama", Raw(404, {"error": "model 'm1' not found"}), Cause.FATAL, None),
    ("ollama", Raw(503, {"error": "server busy"}), Cause.FAULT, None),
]


@pytest.mark.parametrize(("name", "reply", "cause", "wait"), ERRORS)
def test_an_error_is_understood_and_the_sdk_does_not_retry(server, name, reply, cause, wait):
    server.script = [reply]
    found = failure(name)
    assert (found.cause, found.wait, len(server.seen)) == (cause, wait, 1)
    status, _, message = str(found).partition(": ")
    assert status == f"HTTP {reply.status}"
    assert f"'{message}'" in str(reply.body) or f'"{message}"' in str(reply.body)


@pytest.mark.parametrize("name", SDKS)
def test_no_redirect_is_followed_and_no_wait_is_endless(server, name):
    server.script = [Say("{}")]
    client(name).send(REQUEST, 50)
    elsewhere = f"{server.url}/elsewhere{server.seen[0].path}"
    server.script = [Raw(307, {}, (("Location", elsewhere),)), HANG]
    assert (failure(name).cause, len(server.seen)) == (Cause.FATAL, 2)
    lost = failure(name, timeout=0.1)
    assert lost.cause is Cause.LOST and "--api-timeout" in str(lost)
    server.close()
    assert str(failure(name)).startswith("cannot connect")


def test_another_server_gets_nothing_that_is_meant_for_openai(server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gate: private\nauthorization: Bearer private")
    client(f"{server.url}/v1/").send(REQUEST, 50)
    monkeypatch.setenv("GRAPHIFY_BACKEND_KEY", "its-own")
    client(f"{server.url}/v1").send(REQUEST, 50)
    assert [seen.headers.get("authorization") for seen in server.seen] == [None, "Bearer its-own"]
    assert "private" not in str(server.seen)
    assert server.seen[0].path == "/v1/chat/completions"


def test_a_server_without_structured_output_is_asked_for_less(server):
    refusal = chat("", 400, "invalid_request_error", "response_format is not supported")[1]
    server.script = [chat("", 400, "invalid", "Unknown field: strict")[1], refusal, refusal]
    sdk = client(server.url)
    sdk.send(REQUEST, 50)
    sdk.send(REQUEST, 50)
    schema = {"name": "reply", "schema": REQUEST.schema}
    assert [seen.body.get("response_format") for seen in server.seen] == [
        {"type": "json_schema", "json_schema": {**schema, "strict": True}},
        {"type": "json_schema", "json_schema": schema},
        {"type": "json_object"},
        None,
        None,
    ]


def test_the_wait_may_be_a_date(server):
    dates = (formatdate(time.time() + 3600, usegmt=True), formatdate(0, usegmt=True), "soon")
    server.script = [Raw(429, {}, (("Retry-After", date),)) for date in dates]
    assert [failure("openai").wait for _ in dates] == [pytest.approx(3600, abs=600), 0, None]


def test_gemini_gets_a_gif_as_a_png(server):
    PIL.Image.new("RGB", (3, 2), "red").save(gif := BytesIO(), "GIF")
    sdk = client("gemini")
    sdk.send(REQUEST._replace(image=Image("image/gif", gif.getvalue())), 50)
    with pytest.raises(Failure, match="the GIF is damaged"):
        sdk.send(REQUEST._replace(image=Image("image/gif", b"GIF89a")), 50)
    (seen,) = server.seen
    sent = PIL.Image.open(BytesIO(seen.images[0]))
    assert (sent.format, sent.convert("RGB").getpixel((2, 1))) == ("PNG", (255, 0, 0))
    assert "image/png" in str(seen.body)


def test_a_gateway_to_openai_gets_the_limit_under_its_newer_name(server):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    server.script = [chat("", 400, "unsupported_parameter", message)[1]]
    client(server.url).send(REQUEST, 50)
    assert [seen.body.get("max_completion_tokens") for seen in server.seen] == [None, 50]


def test_ollama_gets_a_context_that_holds_the_request(server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://"))
    client("ollama").send(REQUEST._replace(text="word " * 10_000), 4000)
    assert server.seen[0].body["options"]["num_ctx"] > 14_000


def test_a_missing_key_or_extra_names_the_mend(monkeypatch):
    monkeypatch.delenv("MOONSHOT_API_KEY")
    with pytest.raises(GraphifyError, match="Export MOONSHOT_API_KEY"):
        client("kimi")
    monkeypatch.setitem(sys.modules, "graphify.features.semantic.backends.claude", None)
    with pytest.raises(GraphifyError, match=r"graphify-git\[llm\]"):
        client("claude")


def test_bedrock_without_credentials_ends_the_run(server, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert (failure("bedrock").cause, server.seen) == (Cause.FATAL, [])
