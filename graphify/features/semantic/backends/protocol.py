"""What is asked of any provider, what comes back, and what a failure means for the run."""

from __future__ import annotations

import enum
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, Protocol

#: About what the providers charge for an image of the size that is sent.
_IMAGE_TOKENS = 1600

_NO_CREDIT = re.compile(
    r"insufficient_quota|exceeded_current_quota|spend_limit|credit.balance|usage.limits?\b|PerDay"
    r"|API_KEY_INVALID|model identifier is invalid"
)
_TOO_LONG = re.compile(
    r"context.(length|size|window)|(prompt|input) is too long|token count.*exceeds|token limit",
    re.IGNORECASE,
)
#: One request exceeds the tokens allowed per minute. It comes as a 429, but no wait helps.
OVER_RATE = "Request too large"
_NO_IMAGES = re.compile(r"image input|multimodal|missing data required for image", re.IGNORECASE)


class Image(NamedTuple):
    media_type: str
    content: bytes


class Request(NamedTuple):
    system: str
    text: str
    #: The JSON Schema of the reply, for servers that can hold a model to one.
    schema: Mapping[str, Any]
    image: Image | None = None

    @property
    def tokens(self) -> int:
        return estimate(self.system + self.text) + (_IMAGE_TOKENS if self.image else 0)


class Reply(NamedTuple):
    text: str
    #: Whether it stopped at the limit on its length.
    truncated: bool
    #: As the provider counts them, reasoning included; None if it does not say.
    input_tokens: int | None
    output_tokens: int | None
    #: The provider's word for why it declined, if it did.
    refusal: str = ""


class Cause(enum.Enum):
    #: A rate limit, or no connection: wait, and if it lasts, end the run.
    BUSY = enum.auto()
    #: The server failed: wait, and if it lasts, go on to the next request.
    FAULT = enum.auto()
    #: No reply came, though it may have been written and billed.
    LOST = enum.auto()
    #: The request or its reply is too long: split the request.
    TOO_LONG = enum.auto()
    #: This request was refused, but others may succeed.
    REJECTED = enum.auto()
    #: No request can succeed: end the run.
    FATAL = enum.auto()


class Failure(Exception):
    def __init__(self, cause: Cause, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        #: The seconds that the server asked us to wait.
        self.wait = wait


class Client(Protocol):
    """One attempt at a request. It neither retries nor follows a redirect; threads share it."""

    def send(self, request: Request, limit: int) -> Reply:
        """Ask for at most `limit` tokens. Raises `Failure`."""


def estimate(text: str) -> int:
    """Guess a text's tokens: 0.3 for each ASCII character, and 1 for any other."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain * 3 + 9) // 10 + len(text) - plain


def http_failure(status: int, body: object, wait: float | None = None) -> Failure:
    """Interpret an error reply, from its status, its parsed body and the wait that it asks for."""
    whole = str(body)
    said = f"HTTP {status}: {_message(body)}".rstrip(": ")
    if 300 <= status < 400:
        return Failure(Cause.FATAL, f"HTTP {status}: a redirect, which is never followed")
    if status in (401, 402, 403, 404, 405) or _NO_CREDIT.search(whole):
        return Failure(Cause.FATAL, said)
    if status == 429 and OVER_RATE not in whole:
        return Failure(Cause.BUSY, said, wait)
    if status in (413, 429) or _TOO_LONG.search(whole):
        return Failure(Cause.TOO_LONG, said)
    if (status >= 500 or status in (408, 409, 424)) and not _NO_IMAGES.search(whole):
        return Failure(Cause.FAULT, said, wait)
    return Failure(Cause.REJECTED, said)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a reply's headers ask us to wait."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if found := re.fullmatch(r"(\d+(\.\d+)?)s?", headers.get(name, "").strip()):
            return float(found[1]) / per_second
    try:
        date = parsedate_to_datetime(headers.get("retry-after", ""))
        return max(0.0, date.timestamp() - time.time())
    except (ValueError, OverflowError):
        return None


def transport_failure(error: BaseException) -> Failure:
    """Interpret an SDK's error for a request that got no HTTP reply."""
    # Each SDK wraps the errors of another HTTP library, so match their class names.
    chain = [error]
    while (below := chain[-1].__cause__ or chain[-1].__context__) and below not in chain:
        chain.append(below)
    names = " ".join(type(each).__name__ for each in chain)
    if re.search("ConnectError|ConnectTimeout|EndpointConnection|ProxyError|SSLError", names):
        return Failure(Cause.BUSY, f"cannot connect: {chain[-1]}")
    if "Timeout" in names:
        return Failure(Cause.LOST, "no reply in time; --api-timeout allows more")
    return Failure(Cause.LOST, f"the connection broke: {chain[-1]}")


def _message(body: object) -> str:
    while isinstance(body, Mapping):
        inner = next((body[key] for key in ("error", "message", "Message") if body.get(key)), None)
        body = str(body) if inner is None else inner
    return str(body or "")
