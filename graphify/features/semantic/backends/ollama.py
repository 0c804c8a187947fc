"""Ollama's own chat API, which unlike its OpenAI-compatible one can set the context's size."""

from __future__ import annotations

import httpx
import ollama

from graphify.features.semantic.backends.protocol import (
    Reply,
    Request,
    http_failure,
    transport_failure,
)
from graphify.features.semantic.backends.providers import Backend

_CONTEXT_STEP = 8192


class Client:
    def __init__(self, backend: Backend, timeout: float) -> None:
        self._model = backend.model
        self._context = 0
        self._sdk = ollama.Client(backend.url, timeout=timeout, follow_redirects=False)

    def send(self, request: Request, limit: int) -> Reply:
        # Ollama silently cuts a prompt that does not fit, and reloads the model for each new size.
        needed = request.tokens * 5 // 4 + limit
        self._context = max(self._context, -(-needed // _CONTEXT_STEP) * _CONTEXT_STEP)
        images = [ollama.Image(value=request.image.content)] if request.image else None
        try:
            response = self._sdk.chat(
                self._model,
                [
                    ollama.Message(role="system", content=request.system),
                    ollama.Message(role="user", content=request.text, images=images),
                ],
                format=dict(request.schema),
                options={"num_ctx": self._context, "num_predict": limit},
            )
        except ollama.ResponseError as error:
            raise http_failure(error.status_code, error.error) from None
        except (ConnectionError, httpx.TransportError) as error:
            raise transport_failure(error) from None
        return Reply(
            response.message.content or "",
            response.done_reason == "length",
            response.prompt_eval_count,
            response.eval_count,
        )
