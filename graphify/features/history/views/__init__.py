"""A history as two tables, a picture and a page."""

from __future__ import annotations

from graphify.features.history.views.series import History

__all__ = ["History", "files"]


def files(history: History) -> dict[str, bytes]:
    """Return the content of the history's folder."""
    from graphify.features.history.views import interactive, picture, tables

    return {
        "history.csv": tables.as_csv(history.checkpoints).encode(),
        "history.json": tables.as_json(history.checkpoints),
        "history.svg": picture.svg(history),
        "history.html": interactive.html(history),
    }
