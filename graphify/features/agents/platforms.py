"""Every supported agent, and the files that it reads. Supporting another takes one more row."""

from __future__ import annotations

from typing import NamedTuple

from graphify.model.errors import UsageError


class Text(NamedTuple):
    """A file that holds one of `texts/` between our markers."""

    path: str
    source: str = "rules.md"
    #: What a new file starts with.
    front_matter: str = ""
    #: A file that the agent reads only while this one is missing, so a new one must import it.
    hides: str = ""


class Hook(NamedTuple):
    event: str
    matcher: str
    #: The words after `graphify`.
    arguments: str
    can_deny: bool = False


class Platform(NamedTuple):
    """Paths start at the project, or with `~/` at the home folder."""

    name: str
    #: The folders that hold skills: the user's, then the project's.
    skills: tuple[str, str] | None
    texts: tuple[Text, ...] = ()
    #: Where `<platform> install` puts the skill: `home`, `project` or nowhere.
    skill_scope: str = ""
    #: Files installed in the home folder along with the skill.
    home_texts: tuple[Text, ...] = ()
    hooks_file: str = ""
    hooks: tuple[Hook, ...] = ()
    #: Rules for `permissions.allow` in the hooks' file.
    allowed: tuple[str, ...] = ()
    #: A JSON file whose `plugin` list must name ours.
    plugin_list: str = ""
    #: Other files that Graphify wrote to. Uninstalling removes its hooks and skills,
    #: and points out the rest.
    leftovers: tuple[str, ...] = ()
    #: Folders where the agent does not look for our skill, yet an earlier install may have put it.
    old_skills: tuple[str, ...] = ()
    #: Printed after installing: a step that the user must take.
    note: str = ""


_ABOUT = (
    "description: Build the code graph of a project, or ask it what calls, imports or uses what"
)
_SKILL = f"""name: graphify
{_ABOUT}. Use it to find where something is implemented, how two parts connect, or what a change \
would affect, before searching files."""

_AGENTS = (Text("AGENTS.md"),)
_GUARD = (
    Hook("PreToolUse", "Bash|Grep", "hook-guard search", can_deny=True),
    Hook("PreToolUse", "Read|Glob", "hook-guard read", can_deny=True),
)
#: The commands that our rules advise. They only read.
_QUERIES = ("context", "query", "explain", "affected", "path")
_GEMINI_TOOLS = "read_file|list_directory|glob|grep_search|search_file_content|run_shell_command"


def skill(folder: str) -> Text:
    return Text(f"{folder}/graphify/SKILL.md", "skill.md", _SKILL)


def _both(folder: str) -> tuple[str, str]:
    return f"~/{folder}", folder


_TABLE = (
    Platform(
        "claude",
        _both(".claude/skills"),
        (Text("CLAUDE.md", hides="AGENTS.md"),),
        hooks_file=".claude/settings.json",
        hooks=(*_GUARD, Hook("SessionStart", "compact", "hook-guard compact")),
        allowed=tuple(f"Bash(graphify {command} *)" for command in _QUERIES),
        leftovers=(
            "~/.claude/CLAUDE.md",
            ".claude/CLAUDE.md",
            "CLAUDE.local.md",
            ".claude/settings.local.json",
        ),
    ),
    Platform(
        "codebuddy",
        _both(".codebuddy/skills"),
        (Text("CODEBUDDY.md"),),
        "home",
        hooks_file=".codebuddy/settings.json",
        hooks=_GUARD,
        leftovers=("~/.codebuddy/CODEBUDDY.md",),
    ),
    Platform(
        "codex",
        _both(".codex/skills"),
        _AGENTS,
        hooks_file=".codex/hooks.json",
        hooks=(Hook("PreToolUse", "Bash", "hook-guard search"),),
    ),
    Platform(
        "gemini",
        _both(".gemini/skills"),
        (Text("GEMINI.md"),),
        "home",
        hooks_file=".gemini/settings.json",
        # Before a tool, a hook can only refuse it. Context can be added only afterwards.
        hooks=(
            Hook("BeforeTool", "read_file", "hook-guard gemini", can_deny=True),
            Hook("AfterTool", _GEMINI_TOOLS, "hook-guard gemini"),
        ),
    ),
    Platform(
        "opencode",
        ("~/.config/opencode/skills", ".opencode/skills"),
        (*_AGENTS, Text(".opencode/plugins/graphify.js", "plugin.js")),
        leftovers=(
            "~/.config/opencode/plugins/graphify.js",
            "opencode.json",
            ".opencode/opencode.json",
        ),
    ),
    Platform(
        "kilo",
        ("~/.config/kilo/skills", ".kilo/skills"),
        (*_AGENTS, Text(".kilo/plugins/graphify.js", "plugin.js")),
        "home",
        home_texts=(Text("~/.config/kilo/command/graphify.md", "command.md", _ABOUT),),
        plugin_list=".kilo/kilo.json",
        leftovers=(".config/kilo/skills/graphify/SKILL.md",),
    ),
    Platform(
        "aider",
        None,
        _AGENTS,
        old_skills=_both(".aider"),
        note="Aider reads AGENTS.md only if `read:` in .aider.conf.yml lists it. Add it there, "
        "or run `aider --read AGENTS.md`.",
    ),
    Platform("amp", ("~/.config/agents/skills", ".agents/skills"), _AGENTS, "home"),
    Platform(
        "claw",
        ("~/.openclaw/skills", ".agents/skills"),
        _AGENTS,
        "home",
        old_skills=(".openclaw/skills",),
        note="OpenClaw reads this folder's AGENTS.md and skills only if it is its workspace.",
    ),
    Platform("droid", _both(".factory/skills"), _AGENTS),
    Platform("hermes", _both(".hermes/skills"), _AGENTS),
    Platform("trae", _both(".trae/skills"), _AGENTS),
    Platform("trae-cn", _both(".trae-cn/skills"), _AGENTS),
    Platform(
        "cursor",
        None,
        (Text(".cursor/rules/graphify.mdc", front_matter=f"{_ABOUT}\nalwaysApply: true"),),
    ),
    Platform(
        "vscode",
        ("~/.copilot/skills", ".github/skills"),
        (Text(".github/copilot-instructions.md"),),
        "home",
    ),
    Platform(
        "kiro",
        _both(".kiro/skills"),
        (Text(".kiro/steering/graphify.md", front_matter="inclusion: always"),),
        "project",
    ),
    Platform(
        "antigravity",
        ("~/.gemini/config/skills", ".agents/skills"),
        (
            Text(".agents/rules/graphify.md", front_matter=f"trigger: always_on\n{_ABOUT}"),
            Text(".agents/workflows/graphify.md", "command.md", _ABOUT),
        ),
        "home",
    ),
    Platform(
        "copilot",
        ("~/.copilot/skills", ".github/skills"),
        skill_scope="home",
        leftovers=(".copilot/skills/graphify/SKILL.md",),
    ),
    Platform(
        "devin",
        ("~/.config/devin/skills", ".devin/skills"),
        skill_scope="home",
        leftovers=(".windsurf/rules/graphify.md",),
    ),
    Platform("pi", ("~/.pi/agent/skills", ".pi/skills"), skill_scope="home"),
    Platform("kimi", _both(".agents/skills"), skill_scope="home", old_skills=_both(".kimi/skills")),
    Platform("agents", _both(".agents/skills"), _AGENTS, "home"),
)

PLATFORMS = {platform.name: platform for platform in _TABLE}
_SYNONYMS = {"windows": "claude", "antigravity-windows": "antigravity"}


def platform_named(name: str) -> Platform:
    if platform := PLATFORMS.get(_SYNONYMS.get(name, name).lower()):
        return platform
    raise UsageError(f"`{name}` is not a platform. Choose from: {', '.join(sorted(PLATFORMS))}.")
