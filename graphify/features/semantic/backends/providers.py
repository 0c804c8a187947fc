"""The backends by name: where each one is, which key it takes, and which SDK speaks to it."""

from __future__ import annotations

import os
import re
from importlib import import_module
from typing import NamedTuple
from urllib.parse import urlsplit

from graphify.features.semantic.backends.protocol import Client
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.extras import install_command


class Provider(NamedTuple):
    #: The module of this package that has its `Client`.
    module: str
    url: str = ""
    #: The variables that may hold another address, and those that may hold the key.
    url_variables: tuple[str, ...] = ()
    key_variables: tuple[str, ...] = ()
    needs_key: bool = True
    #: The default; "" where only the user knows what there is.
    model: str = ""
    concurrency: int = 4
    #: The most tokens that a reply may take, reasoning included.
    reply_tokens: int = 16_000


PROVIDERS = {
    "claude": Provider(
        "claude",
        "https://api.anthropic.com",
        ("ANTHROPIC_BASE_URL",),
        ("ANTHROPIC_API_KEY",),
        model="claude-sonnet-5-6",
    ),
    "openai": Provider(
        "chat",
        "https://api.openai.com/v1",
        ("OPENAI_BASE_URL",),
        ("OPENAI_API_KEY",),
        model="gpt-5.4-mini",
    ),
    "gemini": Provider(
        "gemini",
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_GEMINI_BASE_URL",),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        model="gemini-3.8-flash",
    ),
    "kimi": Provider(
        "chat",
        "https://api.moonshot.ai/v1",
        ("MOONSHOT_BASE_URL",),
        ("MOONSHOT_API_KEY",),
        model="kimi-k2.6",
    ),
    "deepseek": Provider(
        "chat",
        "https://api.deepseek.com",
        ("DEEPSEEK_BASE_URL",),
        ("DEEPSEEK_API_KEY",),
        model="deepseek-flash",
    ),
    "azure": Provider("chat", "", ("AZURE_OPENAI_ENDPOINT",), ("AZURE_OPENAI_API_KEY",)),
    # boto3 finds the address and the credentials. These are listed to be redacted from messages.
    "bedrock": Provider(
        "bedrock",
        key_variables=(
            "AWS_BEARER_TOKEN_BEDROCK",
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
            "AWS_SESSION_TOKEN",
        ),
        needs_key=False,
        reply_tokens=8000,
    ),
    "ollama": Provider(
        "ollama",
        "http://127.0.0.1:11434",
        ("OLLAMA_HOST",),
        ("OLLAMA_API_KEY",),
        needs_key=False,
        concurrency=1,
        reply_tokens=4000,
    ),
}
#: Any other server. It has a variable of its own, so that it never gets a provider's key.
_COMPATIBLE = Provider(
    "chat",
    key_variables=("GRAPHIFY_BACKEND_KEY",),
    needs_key=False,
    concurrency=1,
    reply_tokens=4000,
)
_OLLAMA_PORT = 11434
_LONGEST_MESSAGE = 300


class Backend(NamedTuple):
    """A provider, a model and an address. It holds no secret."""

    #: A key of `PROVIDERS`, or `compatible`.
    name: str
    provider: Provider
    model: str
    url: str

    @staticmethod
    def named(name: str, model: str | None, origin: str) -> Backend:
        """Resolve a name or a base URL. `origin` says where the user wrote it."""
        if "://" in name:
            name, provider, url = "compatible", _COMPATIBLE, _checked(name, origin)
        elif (name := name.lower()) in PROVIDERS:
            provider, url = PROVIDERS[name], _address(name)
        else:
            raise UsageError(
                f"{origin} names no backend. Give it one of {', '.join(PROVIDERS)}, "
                "the base URL of an OpenAI-compatible server, or none."
            )
        if not (model := model or provider.model):
            what = "your deployment" if name == "azure" else "a model that it serves"
            raise UsageError(f"{url} has no default model. Name {what} with --model.")
        return Backend(name, provider, model, url)

    @property
    def key(self) -> str:
        return _first_set(self.provider.key_variables)[1]

    @property
    def key_variable(self) -> str:
        return _first_set(self.provider.key_variables)[0] or self.provider.key_variables[0]

    def connect(self, timeout: float) -> Client:
        """Return a client, having sent nothing yet."""
        variable, key = self.key_variable, self.key
        if self.provider.needs_key and not key:
            raise GraphifyError(
                f"The backend {self.name} needs a key. Export {variable}; no .env file is read."
            )
        if not re.fullmatch(r"[!-~]*", key):
            raise GraphifyError(f"{variable} holds a character that no key has. Export it again.")
        try:
            module = import_module(f"{__package__}.{self.provider.module}")
        except ImportError as error:
            raise _missing_extra(error) from None
        client: Client = module.Client(self, timeout)
        return client

    def redact(self, text: str) -> str:
        """Return text without the keys, which a server or an SDK may repeat."""
        for variable in self.provider.key_variables:
            # A placeholder such as `none`, for a server that wants no key, is also a word.
            if len(key := os.environ.get(variable, "").strip()) >= 8:
                text = text.replace(key, f"[{variable}]")
        return text

    def quote(self, message: str) -> str:
        """Return someone else's message as one short line that is safe to show."""
        line = " ".join(self.redact(message).split()).rstrip(".")
        return line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}…"


def _first_set(variables: tuple[str, ...]) -> tuple[str, str]:
    values = ((name, os.environ.get(name, "").strip()) for name in variables)
    return next((found for found in values if found[1]), ("", ""))


def _address(name: str) -> str:
    """Return the address that requests will go to, which is announced before the first."""
    if name == "bedrock":
        try:
            from graphify.features.semantic.backends import aws
        except ImportError as error:
            raise _missing_extra(error) from None
        return _checked(aws.bedrock_address(), aws.ENDPOINT_SETTING)
    provider = PROVIDERS[name]
    variable, url = _first_set(provider.url_variables)
    if url:
        return _checked(_ollama_url(url) if name == "ollama" else url, variable)
    if not provider.url:
        raise UsageError(
            f"The backend {name} needs an address. Export {provider.url_variables[0]}."
        )
    return provider.url


def _ollama_url(value: str) -> str:
    """Read OLLAMA_HOST as Ollama does: the scheme, the host and the port are all optional."""
    value = value.strip("\"' ")
    scheme, _, rest = value.partition("://") if "://" in value else ("", "", value)
    host, slash, path = rest.partition("/")
    if host.count(":") > 1 and not host.startswith("["):
        host = f"[{host}]"
    if not host.partition(":")[0]:
        host = f"127.0.0.1{host}"
    if not scheme and not re.search(r":\d+$", host):
        host = f"{host}:{_OLLAMA_PORT}"
    return f"{scheme or 'http'}://{host}{slash}{path}"


def _checked(url: str, origin: str) -> str:
    """Refuse a bad address without repeating it, since it may hold a secret."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"[!-\[\]-~]+", url):
        raise UsageError(
            f"{origin} is no http(s) address. Write it as in http://localhost:8080/v1."
        )
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError(
            f"{origin} holds a password or a query, which would be shown and recorded. Give it "
            "the base URL alone, and export the key: GRAPHIFY_BACKEND_KEY, or the provider's own."
        )
    return url.rstrip("/")


def _missing_extra(error: ImportError) -> GraphifyError:
    return GraphifyError(
        f"Calling a model needs the package {error.name}. "
        f"Install the extra: {install_command('llm')}"
    )
