"""The commands in agents' settings, run by the shells that agents run them in."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest

from graphify.features.agents.guard import REMINDER
from graphify.features.agents.platforms import PLATFORMS

HOOKED = [platform for platform in PLATFORMS.values() if platform.hooks]
SEARCH = {"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "rg tax"}}


@pytest.fixture(params=["sh", "pwsh", "powershell"])
def shell(request, repo):
    if not (program := shutil.which(request.param)):
        pytest.skip(f"needs {request.param}")
    flags = ["-c"] if request.param == "sh" else ["-NoProfile", "-Command"]

    def shell(command, path):
        return subprocess.run(
            [program, *flags, command],
            input=json.dumps(SEARCH),
            cwd=repo.path,
            env={**os.environ, "PATH": str(path), "POWERSHELL_TELEMETRY_OPTOUT": "1"},
            capture_output=True,
            text=True,
        )

    return shell


def commands(repo, platform):
    events = json.loads((repo.path / platform.hooks_file).read_bytes())["hooks"].values()
    return [hook["command"] for groups in events for group in groups for hook in group["hooks"]]


def test_every_hook_succeeds_where_graphify_is_missing(shell, run, repo, home):
    for platform in HOOKED:
        run(platform.name, "install", "--strict")
    for command in {command for platform in HOOKED for command in commands(repo, platform)}:
        done = shell(command, home)
        assert (done.returncode, done.stdout) == (0, ""), command


def test_codex_is_reminded_through_its_hook(shell, run, repo):
    repo.write({"graphify-out/graph.json": "{}"})
    run("codex", "install")
    (command,) = commands(repo, PLATFORMS["codex"])
    reply = json.loads(shell(command, sysconfig.get_path("scripts")).stdout)
    assert reply["hookSpecificOutput"]["additionalContext"] == REMINDER


@pytest.mark.parametrize(
    ("name", "matcher", "old", "new"),
    [
        ("codex", "Bash", "hook-check", "hook-guard search"),
        ("claude", "Read|Glob", "hook-guard read --strict", "hook-guard read --strict"),
    ],
)
def test_a_bare_command_is_upgraded_in_place(name, matcher, old, new, run, repo, files):
    platform = PLATFORMS[name]
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": f"graphify {old}"}]}
    repo.write({platform.hooks_file: json.dumps({"hooks": {"PreToolUse": [group]}})})
    run(name, "install")
    found = commands(repo, platform)
    assert f"graphify {new} ; exit 0" in found and len(found) == len(platform.hooks)
    assert not [path for path in files() if "backup" in path]
