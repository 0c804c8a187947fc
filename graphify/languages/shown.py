"""A file's text as it is searched and printed."""

from __future__ import annotations

from importlib import import_module

from graphify.languages.registry import language_of


def shown(path: str, text: str) -> str:
    """Return the text without what its language holds back, every line in its place."""
    language = language_of(path)
    if language is None or not language.shown_by:
        return text
    kept: str = import_module(f"graphify.languages.{language.shown_by}").shown(text)
    return kept
