"""Classes that name the table which they stand for."""

from __future__ import annotations

import re
from itertools import islice

from graphify.extract.conventions.sites import Sites
from graphify.extract.scopes import Draft
from graphify.languages.conventions import Model
from graphify.languages.sql.tokens import Name
from graphify.languages.sql.uses import TABLE, Use, column
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.graph import WEAK

#: Django keeps a model's options in a class inside it.
_OPTIONS = "Meta"
_REACH = 12


def read(sites: Sites, convention: Model) -> None:
    for found in sites.find(convention.pattern):
        _link(sites, convention, found.start(), found["name"].decode())


def _link(sites: Sites, convention: Model, offset: int, written: str) -> None:
    b, table = sites.b, Name.of(*written.split("."))
    target = Use("references", TABLE, table, 0).target(WEAK)
    name = _named(sites, convention.named_by, offset)
    if name:
        model = next((d for d in b.drafts if d.name == name and d.kind in kinds.CLASSES), None)
    else:
        model = sites.decorated(offset) if convention.decorates else _around(sites, offset)
    if model is None:
        scope = sites.scope(offset)
        if name:
            source = ex.name(name, scope.search)
            b.uses.append((scope, "references", target, sites.line(offset), "model", source))
        else:
            sites.use(sites.owners(offset)[0], "references", target, offset, "model")
        return
    sites.use(model.qualified, "references", target, offset, "model")
    fields = (d.name for d in b.drafts if d.owner == model.key and d.kind in kinds.VARIABLES)
    for spelling in sorted({spelling for field in fields for spelling in _spellings(field)}):
        target = column("references", spelling, 0, table, sure=False).target(WEAK)
        sites.use(model.qualified, "references", target, offset, "model")


def _named(sites: Sites, pattern: bytes, offset: int) -> str:
    for node in islice(sites.around(offset), _REACH if pattern else 0):
        if found := re.compile(pattern).match(sites.source, node.start_byte, offset):
            return found[1].decode()
    return ""


def _around(sites: Sites, offset: int) -> Draft | None:
    scope = sites.scope(offset)
    model = None if scope.routine else scope.container
    if model and model.name == _OPTIONS and model.scope.parent:
        model = model.scope.parent.container
    return model if model and model.qualified else None


def _spellings(field: str) -> tuple[str, ...]:
    """The columns that a field stands for by default."""
    name = field.lstrip("$")
    snake = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower()
    return name.lower(), snake, f"{snake}_id"
