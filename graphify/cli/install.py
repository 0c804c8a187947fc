"""`graphify install`, `graphify uninstall` and `graphify PLATFORM install|uninstall`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.features.agents import install
from graphify.features.agents.plan import Plan
from graphify.features.agents.platforms import PLATFORMS, Platform, platform_named
from graphify.model.errors import UsageError

_NAMES = ", ".join(sorted(PLATFORMS))

_Named = Annotated[str | None, Argument("PLATFORM", "The same as --platform.")]
_DryRun = Annotated[bool, Option("--dry-run", "Show the diff, and change nothing.")]
_InProject = Annotated[
    bool, Option("--project", "Install the skill, rules and hooks in this folder.")
]
_OnlyProject = Annotated[bool, Option("--project", "Leave the home folder alone.")]
_Strict = Annotated[
    bool | None,
    Option("--strict/--no-strict", "Refuse one read until the graph has been asked."),
]


def command(
    named: _Named = None,
    name: Annotated[
        str | None,
        Option("--platform", f"{_NAMES}. The default is claude.", "PLATFORM", offers=[*PLATFORMS]),
    ] = None,
    project: _InProject = False,
    strict: _Strict = None,
    dry_run: _DryRun = False,
) -> int:
    """Teach a coding agent to use the graph.

    This installs the /graphify skill in your home folder. `graphify PLATFORM install`, such as
    `graphify claude install`, adds rules and hooks to the project in this folder.
    """
    platform, plan = _chosen(named, name) or PLATFORMS["claude"], Plan(Path())
    install.add_skill(plan, platform, "project" if project else "home")
    if project or not platform.skills:
        install.add_rules(plan, platform, strict)
    elif strict:
        raise UsageError("--strict is for a project's hooks. Add --project.")
    return _finish(plan, dry_run, "Already installed.")


def uninstall(
    named: _Named = None,
    name: Annotated[
        str | None, Option("--platform", "Remove only this one.", "PLATFORM", offers=[*PLATFORMS])
    ] = None,
    project: _OnlyProject = False,
    purge: Annotated[
        bool, Option("--purge", "Also delete graphify-out/, saved results included.")
    ] = False,
    dry_run: _DryRun = False,
) -> int:
    """Remove the agents' skills, rules and hooks, and the git hooks."""
    from graphify.features.hooks.uninstall import leave_project

    platform, plan = _chosen(named, name), Plan(Path())
    if platform and purge:
        raise UsageError("--purge removes everything. Leave out the platform, or --purge.")
    install.remove(plan, [platform] if platform else PLATFORMS.values(), home=not project)
    gone = [] if platform else leave_project(purge, dry_run)
    for what in gone:
        terminal.say(f"{'Would remove' if dry_run else 'Removed'} {what}")
    return _finish(plan, dry_run, "" if gone else "Nothing to remove.")


def add_platform(
    platform: Platform,
    project: _InProject = False,
    strict: _Strict = None,
    dry_run: _DryRun = False,
) -> int:
    """Add rules and hooks to the project in this folder. Everything else is kept."""
    plan = Plan(Path())
    install.add_skill(plan, platform, "project" if project else platform.skill_scope)
    install.add_rules(plan, platform, strict)
    return _finish(plan, dry_run, "Already installed.")


def remove_platform(
    platform: Platform, project: _OnlyProject = False, dry_run: _DryRun = False
) -> int:
    """Remove what `install` added."""
    plan = Plan(Path())
    install.remove(plan, [platform], home=platform.skill_scope == "home" and not project)
    return _finish(plan, dry_run, "Nothing to remove.")


def _chosen(named: str | None, option: str | None) -> Platform | None:
    chosen = {platform_named(name) for name in (named, option) if name is not None}
    if len(chosen) > 1:
        raise UsageError(f"Both {named} and {option} are named. Give one platform at a time.")
    return chosen.pop() if chosen else None


def _finish(plan: Plan, dry_run: bool, if_idle: str) -> int:
    for line in plan.diff() if dry_run else plan.apply():
        terminal.say(line)
    if if_idle and not plan.changed() and not plan.problems:
        terminal.say(if_idle)
    for note in dict.fromkeys(plan.notes):
        terminal.say(f"Note: {note}")
    for problem in plan.problems:
        terminal.warn(problem)
    return 1 if plan.problems else 0
