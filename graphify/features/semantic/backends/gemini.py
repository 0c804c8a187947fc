"""The Gemini API's generateContent."""

from __future__ import annotations

import logging
import re
from io import BytesIO

import httpx
import PIL.Image
from google import genai
from google.genai import errors, types

from graphify.features.semantic.backends.protocol import (
    Cause,
    Failure,
    Image,
    Reply,
    Request,
    http_failure,
    transport_failure,
)
from graphify.features.semantic.backends.providers import Backend


class Client:
    def __init__(self, backend: Backend, timeout: float) -> None:
        logging.getLogger("google_genai").setLevel(logging.ERROR)
        self._model = backend.model
        options = types.HttpOptions(
            base_url=backend.url,
            timeout=round(timeout * 1000),
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_client=httpx.Client(follow_redirects=False),
        )
        self._sdk = genai.Client(vertexai=False, api_key=backend.key, http_options=options)

    def send(self, request: Request, limit: int) -> Reply:
        parts = [types.Part.from_text(text=request.text)]
        if image := request.image:
            image = _as_png(image) if image.media_type == "image/gif" else image
            parts.insert(0, types.Part.from_bytes(data=image.content, mime_type=image.media_type))
        config = types.GenerateContentConfig(
            system_instruction=request.system,
            max_output_tokens=limit,
            response_mime_type="application/json",
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        try:
            response = self._sdk.models.generate_content(
                model=self._model, contents=types.Content(role="user", parts=parts), config=config
            )
        except errors.APIError as error:
            delay = re.search(r"retryDelay\W+(\d+(\.\d+)?)s", str(error.details))
            raise http_failure(
                error.code, error.details, float(delay[1]) if delay else None
            ) from None
        except httpx.TransportError as error:
            raise transport_failure(error) from None
        usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        written = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        ending = blocked or (response.candidates or [])[0].finish_reason
        reason = ending.value if ending else "STOP"
        return Reply(
            response.text or "",
            reason == "MAX_TOKENS",
            usage.prompt_token_count,
            written if response.usage_metadata else None,
            "" if reason in ("STOP", "MAX_TOKENS") else reason,
        )


def _as_png(gif: Image) -> Image:
    """Return the first frame of a GIF, a format that Gemini refuses."""
    png = BytesIO()
    try:
        PIL.Image.open(BytesIO(gif.content), formats=["GIF"]).save(png, "PNG")
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        raise Failure(Cause.REJECTED, "the GIF is damaged or too large to convert") from None
    return Image("image/png", png.getvalue())
