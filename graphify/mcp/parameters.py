"""Types for the parameters of tools."""

from __future__ import annotations

from inspect import Parameter
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from graphify.model.errors import UsageError

Positive = Annotated[int, Field(ge=1)]


def brief(schema: dict[str, Any]) -> dict[str, Any]:
    """Keep a tool's names, types and choices. Every conversation pays for the rest."""
    properties = {}
    for name, given in schema["properties"].items():
        given = given.get("anyOf", [given])[0]
        properties[name] = {k: given[k] for k in ("type", "items", "enum") if k in given}
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}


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
