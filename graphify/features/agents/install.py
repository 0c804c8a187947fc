"""What installing and uninstalling a platform does to which files."""

from __future__ import annotations

import shutil
from collections.abc import Collection

from graphify.features.agents import instructions, settings
from graphify.features.agents.plan import Plan
from graphify.features.agents.platforms import Platform, Text, skill


def add_skill(plan: Plan, platform: Platform, scope: str) -> None:
    """Install the skill in the `home` folder or in the `project`."""
    _add(plan, platform, _skill_texts(platform, scope))
    for text in map(skill, platform.old_skills):
        if scope == "home" or not text.path.startswith("~/"):
            with plan.guarding(text.path):
                instructions.remove(plan, text, [platform.name])


def add_rules(plan: Plan, platform: Platform, strict: bool | None = None) -> None:
    """Install the project's standing instructions, hooks and plugin."""
    _add(plan, platform, platform.texts)
    if platform.hooks_file:
        with plan.guarding(platform.hooks_file):
            settings.add(plan.open(platform.hooks_file), platform, strict)
            _note_other_hooks(plan, platform.hooks_file)
    if platform.plugin_list:
        with plan.guarding(platform.plugin_list):
            settings.add_plugin(plan.open(platform.plugin_list))
    if platform.note:
        plan.notes.append(platform.note)
    if strict and not any(hook.can_deny for hook in platform.hooks):
        plan.notes.append(f"--strict does nothing for {platform.name}.")
    if not shutil.which("graphify"):
        plan.notes.append("`graphify` is not on the PATH, where the agent will look for it.")


def remove(plan: Plan, platforms: Collection[Platform], home: bool) -> None:
    """Remove what we and Graphify put in the project and, if asked, in the home folder."""
    leaving = [platform.name for platform in platforms]
    for platform in platforms:
        others = (platform.hooks_file, platform.plugin_list, *platform.leftovers)
        texts = (*_skill_texts(platform, "home"), *_skill_texts(platform, "project"))
        texts += tuple(map(skill, platform.old_skills))
        for text in (*texts, *platform.texts, *map(Text, filter(None, others))):
            if text.path.startswith("~/") and not home:
                continue
            with plan.guarding(text.path):
                if not text.path.endswith(".json"):
                    instructions.remove(plan, text, leaving)
                elif plan.mentions_graphify(text.path):
                    # In any other file, such a rule is an approval that the user gave.
                    allowed = platform.allowed if text.path == platform.hooks_file else ()
                    settings.remove_all(plan.open(text.path), allowed)
                    _note_other_hooks(plan, text.path)


def _add(plan: Plan, platform: Platform, texts: Collection[Text]) -> None:
    for text in texts:
        with plan.guarding(text.path):
            instructions.add(plan, text, platform.name)


def _note_other_hooks(plan: Plan, path: str) -> None:
    if settings.has_other_hooks(plan.open(path)):
        plan.notes.append(
            f"{path} has a hook about graphify that we did not write, so it stays. "
            "Delete it if Graphify's installer wrote it."
        )


def _skill_texts(platform: Platform, scope: str) -> tuple[Text, ...]:
    if not platform.skills or not scope:
        return ()
    home, project = platform.skills
    return (skill(home), *platform.home_texts) if scope == "home" else (skill(project),)
