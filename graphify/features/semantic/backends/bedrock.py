"""Amazon Bedrock's Converse API."""

from __future__ import annotations

from typing import Any

from botocore import exceptions
from botocore.config import Config

from graphify.features.semantic.backends.aws import bedrock_client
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
from graphify.model.errors import GraphifyError


class Client:
    def __init__(self, backend: Backend, timeout: float) -> None:
        self._model = backend.model
        config = Config(
            connect_timeout=timeout, read_timeout=timeout, retries={"total_max_attempts": 1}
        )
        try:
            self._sdk = bedrock_client(config)
        except (exceptions.BotoCoreError, ValueError) as error:
            raise GraphifyError(f"Cannot use AWS: {backend.quote(str(error))}.") from None

    def send(self, request: Request, limit: int) -> Reply:
        content: list[Any] = [{"text": request.text}]
        if image := request.image:
            form = image.media_type.removeprefix("image/")
            content.insert(0, {"image": {"format": form, "source": {"bytes": image.content}}})
        try:
            response = self._sdk.converse(
                modelId=self._model,
                system=[{"text": request.system}],
                messages=[{"role": "user", "content": content}],
                inferenceConfig={"maxTokens": limit},
            )
        except exceptions.ClientError as error:
            about = error.response["ResponseMetadata"]
            wait = retry_after(about["HTTPHeaders"])
            raise http_failure(about["HTTPStatusCode"], error.response["Error"], wait) from None
        except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
            raise transport_failure(error) from None
        except exceptions.BotoCoreError as error:
            raise Failure(Cause.FATAL, f"{error}; see `aws configure`") from None
        reason, usage = response["stopReason"], response["usage"]
        return Reply(
            "".join(block.get("text", "") for block in response["output"]["message"]["content"]),
            reason in ("max_tokens", "model_context_window_exceeded"),
            usage["inputTokens"],
            usage["outputTokens"],
            reason if reason in ("guardrail_intervened", "content_filtered") else "",
        )
