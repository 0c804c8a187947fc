"""`graphify hook install`, `uninstall` and `status`."""

from __future__ import annotations

from graphify.cli import options, summary, terminal
from graphify.cli.options import Json
from graphify.features.hooks import installation
from graphify.features.hooks.init import install_hooks
from graphify.features.hooks.installation import HookStatus
from graphify.model.text import json_path


def install(path: options.Root = None) -> None:
    """Install the hooks and the merge driver in this clone. Existing hooks are kept."""
    project = options.open_project(path)
    hooks = install_hooks(project)
    _say(f"Hooks: {summary.hooks_line(hooks)}.", hooks)
    if project.settings.track:
        terminal.say("Each commit will hold its own graph.")
    else:
        terminal.say(f"Each commit, merge and checkout will update {summary.shown(project.out)}/.")


def uninstall(path: options.Root = None) -> None:
    """Remove the hooks and the merge driver. The graph's files stay."""
    project = options.open_project(path)
    hooks = installation.uninstall(project.repository(), project.prefix)
    _say("Hooks no longer update this graph.", hooks)


def status(path: options.Root = None, as_json: Json = False) -> None:
    """Show which hooks are installed."""
    project = options.open_project(path)
    hooks = installation.status(project.repository(), project.prefix)
    if as_json:
        terminal.say_json(hooks_json(hooks))
        return
    rows = {
        **hooks.hooks,
        "merge driver": "installed" if hooks.merge_driver else "missing",
        "graphs": ", ".join(hooks.roots) or "none",
    }
    table = "".join(f"\n  {name + ':':<23}{state}" for name, state in rows.items())
    _say(f"Hooks: {summary.hooks_line(hooks)}.{table}", hooks)


def hooks_json(hooks: HookStatus) -> dict[str, object]:
    return {
        "installed": hooks.complete,
        "folder": json_path(hooks.folder),
        "hooks": hooks.hooks,
        "merge_driver": hooks.merge_driver,
        "roots": hooks.roots,
    }


def _say(text: str, hooks: HookStatus) -> None:
    terminal.say("\n".join([text, *(f"Note: {note}" for note in hooks.notes)]))
