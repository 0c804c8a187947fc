"""`graphify hook install`, `uninstall` and `status`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphify.cli import options, summary, terminal
from graphify.cli.from_git import hook_run
from graphify.features.hooks import installation
from graphify.features.hooks.init import install_hooks
from graphify.features.hooks.installation import HookStatus

command = typer.Typer(help="Keep the graph current from git's hooks.", no_args_is_help=True)


@command.command()
def install(path: options.Root = None) -> None:
    """Install the hooks and the merge driver in this clone. Existing hooks are kept."""
    project = options.open_project(path)
    hooks = install_hooks(project)
    _say(f"Hooks: {summary.hooks_line(hooks)}.", hooks)
    if project.settings.track:
        terminal.say("Each commit will hold its own graph.")
    else:
        terminal.say(f"Each commit, merge and checkout will update {summary.shown(project.out)}/.")


@command.command()
def uninstall(path: options.Root = None) -> None:
    """Remove the hooks and the merge driver. The graph's files stay."""
    project = options.open_project(path)
    hooks = installation.uninstall(project.repository(), project.prefix)
    _say("Hooks no longer update this graph.", hooks)


@command.command()
def status(path: options.Root = None, as_json: options.Json = False) -> None:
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
    table = "".join(f"\n  {name + ':':<15}{state}" for name, state in rows.items())
    _say(f"Hooks: {summary.hooks_line(hooks)}.{table}", hooks)


@command.command()
def run(arguments: Annotated[list[str], typer.Argument(metavar="HOOK [ARGUMENT]...")]) -> None:
    """Do one hook's work. The installed hooks call this, and so can a hook manager."""
    hook_run(arguments)


def hooks_json(hooks: HookStatus) -> dict[str, object]:
    return {
        "installed": hooks.complete,
        "folder": terminal.json_path(hooks.folder),
        "hooks": hooks.hooks,
        "merge_driver": hooks.merge_driver,
        "roots": hooks.roots,
    }


def _say(text: str, hooks: HookStatus) -> None:
    terminal.say("\n".join([text, *(f"Note: {note}" for note in hooks.notes)]))
