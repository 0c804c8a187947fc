"""A file's text as it is searched and printed."""

from __future__ import annotations

from importlib import import_module

from graphify.languages.registry import language_of
from graphify.model import secrets


def shown(path: str, text: str) -> str:
    """Return the text without what may be secret or is not worth reading, each line in place."""
    language = language_of(path)
    is_data = language is None or not language.file_type
    if (
        secrets.is_credential_file(path)
        or (is_data and secrets.is_named_as_secret(path))
        or (path.endswith(".txt") and secrets.is_secret_document(path))
    ):
        return secrets.variable_names(text)
    if language and language.shown_by:
        text = import_module(f"graphify.languages.{language.shown_by}").shown(text)
    return secrets.without_known_secrets(text) if is_data else secrets.without_private_keys(text)
