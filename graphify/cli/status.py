"""`graphify status`."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.cli import options, summary, terminal
from graphify.cli.hook import hooks_json
from graphify.cli.options import Json
from graphify.cli.progress import progress
from graphify.features.hooks.installation import MEND_COMMAND
from graphify.features.hooks.status import Status, status
from graphify.model.settings import unknown_key_lines
from graphify.model.text import count, json_path, one_line
from graphify.project import layout

_LOCAL = {
    "missing": "not written yet; run `graphify update`",
    "current": "current",
    "head": "as of HEAD; `graphify update` adds the uncommitted changes",
    "stale": "stale; run `graphify update`",
}
_TRACKED = {
    "uncommitted": "not committed yet",
    "current": "current in HEAD",
    "stale": f"stale in HEAD; run `{MEND_COMMAND}`",
}


def command(path: options.Root = None, as_json: Json = False) -> None:
    """Show the state of the graph, its files and the hooks."""
    with options.open_project(path) as project, progress() as show:
        found = status(project, show)
    if as_json:
        terminal.say_json(_json(found))
    else:
        terminal.say("\n".join(f"{label:<11}{text}" for label, text in _rows(found)))


def _rows(found: Status) -> Iterator[tuple[str, str]]:
    settings = found.settings
    yield "Root", one_line(str(found.root))
    kind = f"tracked (track={settings.track})" if settings.track else "local"
    yield "Graph", f"{kind}, {summary.size(found.counts)}"
    scope = [
        *(["code only"] if settings.code_only else []),
        *([] if settings.gitignore else ["ignored files too"]),
        *(f"without {pattern}" for pattern in settings.exclude),
    ]
    if scope:
        yield "Scope", ", ".join(scope)
    yield from (("Settings", one_line(line)) for line in unknown_key_lines(settings))
    words = _TRACKED if settings.track and found.hooks else _LOCAL
    yield "Output", f"{summary.shown(found.out)}/ is {words[found.output]}"
    if found.report == "stale":
        yield "Report", f"{layout.REPORT} is stale; run `graphify report`"
    if found.conflicts:
        files = count(len(found.conflicts), "generated file")
        yield "Conflicts", f"{files}; run `graphify resolve`"
    if found.hooks:
        yield "Hooks", summary.hooks_line(found.hooks)
        yield from (("", note) for note in found.hooks.notes)
    if found.pending:
        yield "Pending", summary.pending_line(found.pending)
    for number, line in enumerate(summary.gap_lines(found.problems, found.unsupported)):
        yield "" if number else "Gaps", line


def _json(found: Status) -> dict[str, object]:
    settings, counts = found.settings, found.counts
    return {
        "root": json_path(found.root),
        "out": json_path(found.out),
        "track": settings.track or None,
        "scope": {
            "code_only": settings.code_only,
            "exclude": settings.exclude,
            "gitignore": settings.gitignore,
        },
        "output": found.output,
        "stale": [file._asdict() for file in found.stale],
        "report": found.report,
        "conflicts": found.conflicts,
        "hooks": found.hooks and hooks_json(found.hooks),
        "files": counts.files,
        "nodes": counts.nodes + counts.packages,
        "edges": counts.edges,
        "problems": [
            {"path": path, "status": state, "reason": reason}
            for path, (state, reason) in found.problems.items()
        ],
        "unsupported": found.unsupported,
        "pending": found.pending,
    }
