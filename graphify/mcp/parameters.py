"""Types for the parameters of tools. Some clients send null for one that they leave out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from graphify.model.errors import UsageError

BUDGET = 2000

Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]
Words = Annotated[Sequence[str], BeforeValidator(lambda value: () if value is None else value)]

_NAME = "An id, a name, a path, Class.method or path::symbol."
Name = Annotated[str, Field(description=_NAME)]
Label = Annotated[Text, Field(description=_NAME)]
NodeId = Annotated[Text, Field(description="The same as label. Give either.")]
Question = Annotated[str, Field(description="What you want to know, or some words.")]
Budget = Annotated[int, Field(ge=1, description="At most this many tokens, of 4 characters.")]
Depth = Annotated[int, Field(ge=1, description="How many steps to follow.")]
ProjectPath = Annotated[Text, Field(description="A project's folder, if not the server's own.")]


def either(label: str, node_id: str) -> str:
    if not (name := node_id.strip() or label.strip()):
        raise UsageError("Name a symbol or a file with label or node_id.")
    return name
