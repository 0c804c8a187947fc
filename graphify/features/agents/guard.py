"""Deciding whether an agent that is about to read or search should hear of the graph.

The formats were checked against Claude Code's and Gemini CLI's references for hooks, Codex's schema
for a hook's output, and OpenCode's plugin types. CodeBuddy's reply and the names of Gemini's search
tools were not checked. Gemini is reminded at `AfterTool`, the only event documented to pass it on.
"""

from __future__ import annotations

import os
import re
import time
import zlib
from typing import Any

from graphify.features.agents.activity import Activity, output_folder, upwards

_COMMANDS = (
    "`graphify context <name>` shows the source with its uses and tests, "
    '`graphify query "<question>"` finds the code behind a topic, '
    "and `graphify affected <name>` lists what depends on a symbol."
)
REMINDER = f"This project has a code graph, which is often quicker than searching. {_COMMANDS}"
REFUSAL = (
    f"Ask this project's code graph first. {_COMMANDS} "
    "This happens once: if you still need this call, repeat it."
)

#: Each agent's name for a tool, in lower case -> what the tool does.
_TOOLS = {
    **dict.fromkeys(("read", "read_file"), "read"),
    **dict.fromkeys(("grep", "grep_search", "search_file_content"), "grep"),
    **dict.fromkeys(("glob", "list_directory"), "list"),
    **dict.fromkeys(("bash", "run_shell_command"), "shell"),
}
_PATH_KEYS = ("file_path", "filePath", "absolute_path", "dir_path", "path")
_NOT_CODE = (".md", ".mdx", ".rst", ".txt", ".json", ".toml", ".yaml", ".yml", ".xml", ".lock")
_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
# At the start of a command. After a single `|`, grep filters output and searches no file.
_SEARCH = (
    r"(?:^|[;&(\n]|\|\|)[ \t]*(?:\w+=\S*[ \t]+)*(?:[\w./-]*/)?"
    r"(?:[ef]?grep|rg|ag|ack|find|fd|git[ \t]+grep)[ \t]"
)


def respond(mode: str, call: dict[str, Any], strict: bool) -> dict[str, Any] | None:
    """Return what to print for a hook's input, in the form that its agent reads."""
    event = call.get("hook_event_name")
    if mode == "compact":
        return _for("SessionStart", additionalContext=REMINDER) if _start_anew(call) else None
    if mode != "gemini":
        said = _judge(call, strict, may_refuse=True, may_remind=True)
        if said == REFUSAL:
            return _for("PreToolUse", permissionDecision="deny", permissionDecisionReason=said)
        return _for("PreToolUse", additionalContext=said) if said else None
    said = _judge(call, strict, may_refuse=event != "AfterTool", may_remind=event != "BeforeTool")
    if said == REFUSAL:
        return {"decision": "deny", "reason": said}
    return {"decision": "allow", **(_for("AfterTool", additionalContext=said) if said else {})}


def _for(event: str, **fields: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _judge(call: dict[str, Any], strict: bool, may_refuse: bool, may_remind: bool) -> str:
    tool, given = _tool(call)
    if not tool or not (root := _graph_root(call)):
        return ""
    activity, who = Activity(root), _conversation(call)
    asked = activity.asked_within(_number("GRAPHIFY_HOOK_STRICT_TTL", 1800))
    # Without a session id, we could not limit refusals to one per conversation.
    refuse = may_refuse and _is_strict(strict) and tool in ("read", "grep") and not asked
    refuse = refuse and bool(call.get("session_id")) and not activity.has(f"refused-{who}")
    cap = 1 if asked else _number("GRAPHIFY_HOOK_NUDGE_CAP", 5)
    remind = may_remind and not (cap and activity.has(f"told-{who}-{cap}"))
    if not (refuse or remind) or not _concerns_code(root, _folder(call), tool, given):
        return ""
    if refuse and activity.claim(f"refused-{who}"):
        return REFUSAL
    turns = (activity.claim(f"told-{who}-{turn}") for turn in range(1, cap + 1))
    return REMINDER if remind and (not cap or any(turns)) else ""


def _start_anew(call: dict[str, Any]) -> bool:
    """Give a conversation its reminders back, since compacting it has dropped those it had."""
    if root := _graph_root(call):
        Activity(root).forget(f"told-{_conversation(call)}-")
    return bool(root)


def _tool(call: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Return what the tool does, or "" if it neither reads nor searches; and its arguments."""
    given = call.get("tool_input") or {}
    implied = "shell" if "command" in given else "read" if "file_path" in given else "list"
    tool = _TOOLS.get(call["tool_name"].lower(), "") if "tool_name" in call else implied
    if tool == "shell" and not re.search(_SEARCH, re.sub(_QUOTED, "_", given.get("command", ""))):
        return "", given
    return tool if given else "", given


def _concerns_code(root: str, folder: str, tool: str, given: dict[str, Any]) -> bool:
    named = next((given[key] for key in _PATH_KEYS if given.get(key)), "")
    path = os.path.realpath(os.path.join(folder, os.path.expanduser(named)))
    out = output_folder(root)
    if not _is_within(path, root) or _is_within(path, out):
        return False
    if tool != "read" and os.path.isdir(path):
        return True
    name = os.path.relpath(path, root).replace(os.sep, "/")
    return os.path.isfile(path) and not name.lower().endswith(_NOT_CODE) and _is_indexed(out, name)


def _is_indexed(out: str, name: str) -> bool:
    if os.path.exists(os.path.join(out, "shards", f"{name}.json")):
        return True
    import mmap

    # A file without edges has no shard, and Graphify wrote none. Parsing would take too long.
    with (
        open(os.path.join(out, "graph.json"), "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as graph,
    ):
        return graph.find(f'"{name}"'.encode()) >= 0


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _folder(call: dict[str, Any]) -> str:
    return os.path.realpath(call.get("cwd") or ".")


def _graph_root(call: dict[str, Any]) -> str:
    folders = upwards(_folder(call))
    if os.path.isabs(output_folder("")):
        # An absolute GRAPHIFY_OUT is the same for every folder, so it cannot identify the root.
        folders = folders[-1:] if os.path.exists(f"{folders[-1]}/.git") else folders[:1]
    for folder in folders:
        if any(os.path.isfile(f"{output_folder(folder)}/{n}") for n in ("graph.json", "stamp")):
            return folder
    return ""


def _conversation(call: dict[str, Any]) -> str:
    """Return a file name for a conversation and its agent. Calls with no id get one per hour."""
    ids = (call.get("session_id") or time.time() // 3600, call.get("agent_id") or "")
    return "".join(f"{zlib.crc32(ascii(id).encode()):08x}" for id in ids)


def _is_strict(flag: bool) -> bool:
    setting = os.environ.get("GRAPHIFY_HOOK_STRICT", "").strip().lower()
    return setting in ("1", "true", "yes", "on") if setting else flag


def _number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip()
    return int(text) if text.isdecimal() else default
