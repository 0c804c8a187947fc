"""Anthropic's Messages API."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

import anthropic

from graphify.features.semantic.backends.protocol import (
    Reply,
    Request,
    http_failure,
    retry_after,
    transport_failure,
)
from graphify.features.semantic.backends.providers import Backend


class Client:
    def __init__(self, backend: Backend, timeout: float) -> None:
        self._model = backend.model
        self._sdk = anthropic.Anthropic(
            base_url=backend.url,
            api_key=backend.key,
            timeout=timeout,
            max_retries=0,
            http_client=anthropic.DefaultHttpxClient(follow_redirects=False),
        )

    def send(self, request: Request, limit: int) -> Reply:
        content: list[Any] = [{"type": "text", "text": request.text}]
        if image := request.image:
            data = b64encode(image.content).decode()
            source = {"type": "base64", "media_type": image.media_type, "data": data}
            content.insert(0, {"type": "image", "source": source})
        try:
            message = self._sdk.messages.create(
                model=self._model,
                max_tokens=limit,
                system=request.system,
                messages=[{"role": "user", "content": content}],
            )
        except anthropic.APIStatusError as error:
            wait = retry_after(error.response.headers)
            raise http_failure(error.status_code, error.body, wait) from None
        except anthropic.APIConnectionError as error:
            raise transport_failure(error) from None
        return Reply(
            "".join(block.text for block in message.content if block.type == "text"),
            message.stop_reason in ("max_tokens", "model_context_window_exceeded"),
            message.usage.input_tokens,
            message.usage.output_tokens,
            "refusal" if message.stop_reason == "refusal" else "",
        )
