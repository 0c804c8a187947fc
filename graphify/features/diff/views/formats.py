"""A comparison in the format that was asked for."""

from __future__ import annotations

from graphify.features.diff.revisions import Comparison, Revision, Versions
from graphify.features.diff.views import located, markdown, records, text
from graphify.pages.markup import code
from graphify.project.project import Project

FORMATS = ("text", "markdown", "json", "html", "sarif", "github")


def render(format: str, found: Comparison, versions: Versions, project: Project) -> str:
    old, new = _label(found.base), _label(found.head)
    if format == "text":
        return "\n".join(text.lines(found.diff))
    if format == "markdown":
        return markdown.comment(found.diff, f"graphify diff from {code(old)} to {code(new)}")
    if format == "json":
        sides = {"base": found.base.id or None, "head": found.head.id or found.head.name}
        return _json(sides | records.record(found.diff))
    if format == "sarif":
        return _json(located.sarif(found.diff, project.prefix))
    if format == "github":
        return "\n".join(located.workflow_commands(found.diff, project.prefix))
    from graphify.features.diff.views import page

    return page.html(found, versions, f"{old} → {new}", project).decode()


def _json(value: object) -> str:
    import orjson

    return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()


def _label(revision: Revision) -> str:
    if revision.merged:
        return f"{revision.merged[:8]} merged in"
    return revision.id[:8] or revision.name
