"""The user's AWS settings, as boto3 reads them."""

from __future__ import annotations

import os
from typing import Any

import boto3
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError

from graphify.model.errors import GraphifyError, UsageError

ENDPOINT_SETTING = "AWS_ENDPOINT_URL, or the endpoint_url of your AWS profile,"


def bedrock_client(config: Config) -> Any:
    """Leave the address to boto3: a profile may name a private endpoint, or ask for FIPS."""
    session = boto3.Session()
    region = os.environ.get("AWS_REGION") or session.region_name
    if not region or not region.replace("-", "").isalnum():
        raise UsageError(
            "The backend bedrock needs a region. Export AWS_REGION, such as us-east-1."
        )
    return session.client("bedrock-runtime", region, config=config)


def bedrock_address() -> str:
    """Return where requests will go. An unsigned client looks for no credentials."""
    try:
        client = bedrock_client(Config(signature_version=UNSIGNED))
        # Unlike `meta.endpoint_url`, this follows the same endpoint rules as a request.
        url: str = client.generate_presigned_url("converse", {"modelId": "any"})
    except BotoCoreError as error:
        raise GraphifyError(f"Cannot use the AWS settings: {error}.") from None
    except ValueError:  # Its message repeats the address, which may hold a secret.
        raise UsageError(f"{ENDPOINT_SETTING} is no http(s) address. Correct it.") from None
    return url.replace("/model/any/converse", "")
