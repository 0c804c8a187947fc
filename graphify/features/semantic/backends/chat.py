"""OpenAI's chat completions, which Azure, Kimi, DeepSeek and most local servers speak too."""

from __future__ import annotations

import os
import re
from base64 import b64encode
from typing import Any

import openai

from graphify.features.semantic.backends.protocol import (
    Cause,
    Failure,
    Reply,
    Request,
    http_failure,
    retry_after,
    transport_failure,
)
from graphify.features.semantic.backends.providers import Backend

_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar|\bstrict\b")


class Client:
    def __init__(self, backend: Backend, timeout: float) -> None:
        self._model = backend.model
        self._limit = (
            "max_completion_tokens" if backend.name in ("openai", "azure") else "max_tokens"
        )
        #: The ways to ask for JSON that the server has not refused, the strictest first.
        self._formats = ["json_object", ""]
        if backend.name not in ("kimi", "deepseek"):
            self._formats[:0] = ["strict", "json_schema"]
        self._headers: dict[str, Any] = {}
        if backend.name != "openai":
            # The SDK would pass on what the environment holds for OpenAI.
            custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
            names = [line.partition(":")[0].strip() for line in custom if ":" in line]
            names += ["OpenAI-Organization", "OpenAI-Project"]
            self._headers = {n: openai.omit for n in names if n.lower() != "authorization"}
            self._headers["Authorization"] = f"Bearer {backend.key}" if backend.key else openai.omit
        url = backend.url
        if backend.name == "azure":
            url = re.sub(r"(/openai(/v1)?)?$", "/openai/v1", url, count=1)
        self._sdk = openai.OpenAI(
            base_url=url,
            api_key=backend.key or "unused",  # Left empty, the SDK would take OPENAI_API_KEY.
            timeout=timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def send(self, request: Request, limit: int) -> Reply:
        form, field = self._formats[0], self._limit
        try:
            completion = self._sdk.chat.completions.create(
                **self._body(request, limit, form), extra_headers=self._headers
            )
        except openai.APIStatusError as error:
            wait = retry_after(error.response.headers)
            failure = http_failure(error.status_code, error.body, wait)
            if form and failure.cause is Cause.REJECTED and _ABOUT_FORMAT.search(str(error.body)):
                self._formats = [other for other in self._formats if other != form]
                return self.send(request, limit)
            if field == "max_tokens" and re.search(r"Use \W?max_completion_tokens", str(failure)):
                self._limit = "max_completion_tokens"
                return self.send(request, limit)
            raise failure from None
        except openai.APIConnectionError as error:
            raise transport_failure(error) from None
        if not completion.choices and (problem := getattr(completion, "error", None)):
            raise http_failure(502, problem)  # A gateway that had sent its 200 already.
        choice, usage = completion.choices[0], completion.usage
        if choice.finish_reason == "insufficient_system_resource":
            raise Failure(Cause.LOST, "the server broke off for lack of resources")
        filtered = "content_filter" if choice.finish_reason == "content_filter" else ""
        return Reply(
            choice.message.content or "",
            choice.finish_reason == "length",
            usage and usage.prompt_tokens,
            usage and usage.completion_tokens,
            choice.message.refusal or filtered,
        )

    def _body(self, request: Request, limit: int, form: str) -> dict[str, Any]:
        content: object = request.text
        if image := request.image:
            url = f"data:{image.media_type};base64,{b64encode(image.content).decode()}"
            content = [
                {"type": "image_url", "image_url": {"url": url}},
                {"type": "text", "text": request.text},
            ]
        messages = [
            {"role": "system", "content": request.system},
            {"role": "user", "content": content},
        ]
        body: dict[str, Any] = {"model": self._model, "messages": messages, self._limit: limit}
        if form in ("strict", "json_schema"):
            schema: dict[str, Any] = {"name": "reply", "schema": request.schema}
            if form == "strict":  # Without it, OpenAI takes the schema as a hint only.
                schema["strict"] = True
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif form:
            body["response_format"] = {"type": form}
        return body
