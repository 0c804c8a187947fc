"""Types for the parameters of tools."""

from __future__ import annotations

from inspect import Parameter
from typing import Annotated

from pydantic import BeforeValidator, Field

from graphify.model.errors import UsageError

BUDGET = 2000

_NAME = "An id, a name, a path, Class.method or path::symbol."
Name = Annotated[str, Field(description=_NAME)]
Label = Annotated[str, Field(description=_NAME)]
NodeId = Annotated[str, Field(description="The same as label. Give either.")]
Question = Annotated[str, Field(description="What you want to know, or some words.")]
Budget = Annotated[int, Field(ge=1, description="At most this many tokens, of 4 characters.")]
Depth = Annotated[int, Field(ge=1, description="How many steps to follow.")]
ProjectPath = Annotated[str, Field(description="A project's folder, if not the server's own.")]


def accepting_null(parameter: Parameter) -> Parameter:
    """Make null mean the default: some clients send it for each parameter that they leave out."""
    if parameter.default is parameter.empty:
        return parameter
    or_default = BeforeValidator(lambda value: parameter.default if value is None else value)
    return parameter.replace(annotation=Annotated[parameter.annotation, or_default])


def either(label: str, node_id: str) -> str:
    if not (name := node_id.strip() or label.strip()):
        raise UsageError("Name a symbol or a file with label or node_id.")
    return name
