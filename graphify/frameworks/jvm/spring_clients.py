"""Requests by Spring's clients and test clients, and by REST Assured."""

from __future__ import annotations

import re

from graphify.frameworks.file import File
from graphify.frameworks.jvm.names import is_from
from graphify.frameworks.jvm.spring_settings import context_path
from graphify.frameworks.requests import send
from graphify.frameworks.uses import Use
from graphify.model import urls

_VERBS = "{get,post,put,patch,delete,head,options}"
_TEMPLATES = "{RestTemplate,RestOperations,TestRestTemplate}()"
_TEMPLATE_VERBS = (
    "{getForObject,getForEntity,postForObject,postForEntity,postForLocation,patchForObject,"
    "put,delete,headForHeaders}"
)
_FLUENT = "{WebClient,RestClient,WebTestClient,RestTestClient,MockMvcTester}"
_MOCK_MVC, _REST_ASSURED = "org.springframework.test.web", "io.restassured"
_VARIABLE = re.compile(r"\{[^{}/]*\}")


def link(file: File) -> None:
    if not file.hints_at("spring_clients"):
        return
    for use in file.calls(f"^{_VERBS}", f"{{MockMvcRequestBuilders,RestAssured}}.{_VERBS}"):
        if is_from(file, use, _MOCK_MVC, _REST_ASSURED):
            _send(file, use, use.name, is_test=True)
    for use in file.calls(f"{{MockMvc,given,when,When}}().**.{_VERBS}"):
        if is_from(file, use, _MOCK_MVC, _REST_ASSURED):
            _send(file, use, use.name, is_test=True)
    for use in file.calls("multipart"):
        if is_from(file, use, _MOCK_MVC):
            _send(file, use, "POST", is_test=True)
    for use in file.calls(f"{_TEMPLATES}.{_TEMPLATE_VERBS}", f"{_TEMPLATES}.{{exchange,execute}}"):
        method = urls.method_in(use.name) or use.text("1")
        _send(file, use, method, is_test=".TestRestTemplate" in use.origin.path())
    for use in file.calls(f"{_FLUENT}.**.uri"):
        verb = [use, *use.chain()][-1]
        method = urls.method_in(verb.name) or verb.text("0")
        _send(file, use, method, is_test="Test" in use.origin.steps[0].name)


def _send(file: File, use: Use, method: str, *, is_test: bool) -> None:
    """A test's URL leaves out the application's context path."""
    url = _VARIABLE.sub(urls.HOLE, use.text("0"))
    bases = [step.text("0") for step in use.chain() if step.name in ("baseUrl", "create")]
    if "/" in url and not any(map(urls.is_elsewhere, (url, *bases))):
        base = context_path(file) if is_test and url.startswith("/") else ""
        base = "" if url.startswith(f"{base}/") else base
        send(file, file.source(use), use.line, method, "".join(bases[-1:]) + base + url)
