"""Amazon Bedrock's Converse API."""

from __future__ import annotations

import os
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config

from graphify.features.semantic.backends.protocol import (
    Cause,
    Failure,
    Reply,
    Request,
    http_failure,
    transport_failure,
)
from graphify.features.semantic.backends.providers import Backend
from graphify.model.errors import GraphifyError, UsageError


def region() -> str:
    try:
        name: str | None = os.environ.get("AWS_REGION") or boto3.Session().region_name
    except exceptions.BotoCoreError as error:
        raise GraphifyError(f"Cannot read the AWS settings: {error}.") from None
    if not name or not name.replace("-", "").isalnum():
        raise UsageError(
            "The backend bedrock needs a region. Export AWS_REGION, such as us-east-1."
        )
    return name


class Client:
    def __init__(self, backend: Backend, timeout: float) -> None:
        self._model = backend.model
        config = Config(
            connect_timeout=timeout, read_timeout=timeout, retries={"total_max_attempts": 1}
        )
        try:
            self._sdk = boto3.Session().client(
                "bedrock-runtime", region(), endpoint_url=backend.url, config=config
            )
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
            wait = about["HTTPHeaders"].get("retry-after")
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
