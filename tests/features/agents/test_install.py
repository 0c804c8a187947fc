"""Installers add their own text, and give back every other byte."""

import json
import os
import random
import re
from importlib.resources import files as package_files

import pytest

from graphify.__main__ import COMMANDS
from graphify.cli.commands import UNLISTED, by_name
from graphify.features.agents import instructions, json_text
from graphify.features.agents.plan import Plan
from graphify.features.agents.platforms import PLATFORMS, skill

SETTINGS = ".claude/settings.json"
needs_links = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and modes")


def commands(settings):
    groups = [group for event in json.loads(settings)["hooks"].values() for group in event]
    return [hook["command"] for group in groups for hook in group["hooks"]]


@pytest.mark.parametrize("name", PLATFORMS)
def test_each_platform_installs_once_and_leaves_nothing(name, run, files, repo, home):
    for arguments in ([name, "install"], ["install", name], ["install", name, "--project"]):
        run(*arguments)
        installed = files()
        assert installed
        assert "Already installed" in run(*arguments) and files() == installed
    run("uninstall", "--platform", name)
    assert os.listdir(repo.path) == [".git"] and os.listdir(home) == [".gitconfig"]


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("install", "~/.claude/skills/graphify/SKILL.md"),
        ("claude install", f"CLAUDE.md {SETTINGS}"),
        ("install --project", f"CLAUDE.md {SETTINGS} .claude/skills/graphify/SKILL.md"),
        ("codex install", "AGENTS.md .codex/hooks.json"),
        ("gemini install", "GEMINI.md .gemini/settings.json ~/.gemini/skills/graphify/SKILL.md"),
        ("install --platform aider", "AGENTS.md"),
        ("kimi install", "~/.agents/skills/graphify/SKILL.md"),
        ("claw install", "AGENTS.md ~/.openclaw/skills/graphify/SKILL.md"),
        ("claw install --project", "AGENTS.md .agents/skills/graphify/SKILL.md"),
        ("install --platform cursor", ".cursor/rules/graphify.mdc"),
    ],
)
def test_where_files_go(line, written, run, files):
    run(*line.split())
    assert set(files()) == set(written.split())


def test_the_claude_folder_can_be_moved(run, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "other"))
    run("install")
    assert (
        (tmp_path / "other/skills/graphify/SKILL.md").read_text().startswith("---\nname: graphify")
    )


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\n",
        b"# Rules\n\nBe kind.\n\n\n",
        b"No line break",
        b"# Rules\r\n\r\nWindows\r\n",
        b"Mixed\r\nends\nhere\r\n",
        b"\xef\xbb\xbf# Marked\n",
        "\ufeff# Größe\r\n".encode("utf-16-le"),
        "\ufeff# Größe\n".encode("utf-16-be"),
        "# Größe\n".encode("cp1252"),
        "# 規則\n".encode("shift-jis"),
        b"## graphify\n\nRules:\n- Our own, under the same heading.\n",
        b"```\n<!-- graphify:start -->\n```\n",
    ],
)
def test_other_text_survives(content, run, repo, files):
    repo.write({"CLAUDE.md": content})
    run("claude", "install")
    installed = files()["CLAUDE.md"]
    assert installed.startswith(content) and b"graphify:end" in installed.replace(b"\0", b"")
    if content.endswith(b"\r\n"):
        assert not re.search(rb"(?<!\r)\n", installed[len(content) :])
    assert "Already" in run("claude", "install")
    run("claude", "uninstall")
    assert files() == {"CLAUDE.md": content}


def test_an_old_block_is_renewed_where_it_stands(run, repo, files):
    block = "<!-- graphify:start (claude) -->\nOld\n<!-- graphify:end -->\n"
    repo.write({"CLAUDE.md": f"Above\n\n{block}\nBelow\n"})
    run("claude", "install")
    text = files()["CLAUDE.md"].decode()
    assert (
        "Old" not in text and text.startswith("Above\n\n<!--") and text.endswith("-->\n\nBelow\n")
    )
    run("uninstall")
    assert files() == {"CLAUDE.md": b"Above\n\nBelow\n"}


def test_a_shared_block_stays_for_the_other_platform(run, files):
    run("codex", "install")
    run("aider", "install")
    assert "for aider" in run("codex", "uninstall")
    assert list(files()) == ["AGENTS.md"]
    run("aider", "uninstall")
    assert not files()


def test_a_new_claude_file_does_not_hide_the_agents_file(run, repo, files):
    repo.write({"AGENTS.md": "Ours\n"})
    for _ in range(2):
        run("claude", "install")
        assert b"\n@AGENTS.md\n" in files()["CLAUDE.md"]
    run("uninstall")
    assert files() == {"AGENTS.md": b"Ours\n"}


@pytest.mark.parametrize(
    "content",
    [
        '{"permissions": {"allow": ["Bash(ls *)"], "deny": ["Read(.env)"]}}',
        '{"permissions": {"deny": ["Read(.env)"]}}',
        '{"model":"x","n":1.50,"é":"\\u00e9"}',
        '{\r\n\t"allow": [ "a",   "b" ]\r\n}\r\n',
        '\ufeff{\n    "hooks": {\n        "PreToolUse": [{"hooks": [{"command": "x"}]}]\n    }\n}',
        '{"hooks": {"Stop": [{"hooks": [{"command": "lint && graphify hook-check"}]}, 3]}}',
    ],
)
def test_other_settings_survive(content, run, repo, files):
    repo.write({SETTINGS: content})
    run("claude", "install")
    assert b"hook-guard read" in files()[SETTINGS] and json.loads(files()[SETTINGS])["hooks"]
    run("claude", "install", "--strict")
    run("claude", "uninstall")
    assert files() == {SETTINGS: content.encode()}


def test_json_edits_mean_what_they_say():
    rng = random.Random(6)
    for _ in range(300):
        values = [rng.choice(['a,"]', 1.5, None, [], {"}": [1]}]) for _ in range(rng.randrange(4))]
        text = json.dumps({"a": 0, "list": values}, indent=rng.choice([None, 0, 2, "\t"]))
        longer = json_text.append(text, ["list"], {"new": [1]})
        values.append({"new": [1]})
        assert json.loads(longer)["list"] == values
        assert json_text.remove(longer, ["list", len(values) - 1]) == text
        del values[place := rng.randrange(len(values))]
        assert json.loads(json_text.remove(longer, ["list", place]))["list"] == values


def test_strictness_stays_until_it_is_turned_off(run, files):
    run("claude", "install", "--strict")
    run("claude", "install")
    assert "graphify hook-guard read --strict ; exit 0" in commands(files()[SETTINGS])
    run("claude", "install", "--no-strict")
    assert b"strict" not in files()[SETTINGS] and len(commands(files()[SETTINGS])) == 3


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (SETTINGS, b'{"a": 1, // why\n}', "line 1 column 10"),
        (SETTINGS, b'{"permissions": {"allow": "all"}}', "`allow` is not a list"),
        (SETTINGS, b"[]", "not a JSON object"),
        (SETTINGS, b'{"hooks": {"SessionStart": {}}}', "`SessionStart` is not a list"),
        ("CLAUDE.md", b"<!-- graphify:start -->\nMine\n", "graphify:end"),
        ("CLAUDE.md", b"\0\1\2", "encoding"),
        (".claude/skills/graphify/SKILL.md", b"My own graphify skill\n", "not ours"),
    ],
)
def test_a_file_that_makes_no_sense_is_left_alone(name, content, words, run, repo, files):
    repo.write({name: content})
    said = run("install", "--project", code=1)
    assert f"left {name} alone" in said and words in said
    assert files()[name] == content and len(files()) == 3


@needs_links
def test_a_link_inside_the_project_stays_a_link(run, repo, files):
    repo.write({"AGENTS.md": "Ours\n"})
    (repo.path / "AGENTS.md").chmod(0o640)
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    run("claude", "install")
    run("codex", "install")
    assert files()["AGENTS.md"].count(b"graphify:start (claude, codex)") == 1
    run("uninstall")
    assert (repo.path / "CLAUDE.md").is_symlink() and files()["CLAUDE.md"] == b"Ours\n"
    assert (repo.path / "AGENTS.md").stat().st_mode & 0o777 == 0o640


@needs_links
@pytest.mark.parametrize("target", ["../outside.md", ".git/description"])
def test_a_link_out_of_the_project_is_not_followed(target, run, repo):
    repo.write({target: "Theirs\n"})
    (repo.path / "CLAUDE.md").symlink_to(target)
    assert "out of the project" in run("claude", "install", code=1)
    assert (repo.path / target).read_text() == "Theirs\n"


def test_a_dry_run_shows_the_diff(run, repo, files):
    repo.write({"CLAUDE.md": "Ours\n", "graphify-out/graph.json": "{}"})
    before = files()
    said = run("claude", "install", "--dry-run")
    assert "+++ CLAUDE.md\n@@" in said and "\n Ours\n+\n+<!-- graphify:start" in said
    assert "Would remove" in run("uninstall", "--purge", "--dry-run")
    assert files() == before


@pytest.mark.parametrize(
    ("platform", "name", "content"),
    [
        (
            "claude",
            "CLAUDE.md",
            "# Ours\n\n## graphify\n\nRead the report.\n- No Friday deploys.\n",
        ),
        ("cursor", ".cursor/rules/graphify.mdc", "---\na: b\n---\nRead graphify-out/ first.\n"),
        ("claude", SETTINGS, '{"hooks": {"Stop": [{"hooks": [{"command": "ls graphify-out"}]}]}}'),
    ],
)
def test_what_we_did_not_write_stays_and_is_pointed_out(platform, name, content, run, repo, files):
    repo.write({name: content})
    for verb in ("install", "uninstall"):
        assert re.search(f"Note: {name} has .* we did not write", run(platform, verb))
    assert files() == {name: content.encode()}


def test_our_own_text_is_not_pointed_out(run):
    said = [run("install", name, "--project") for name in [*PLATFORMS] * 2] + [run("uninstall")]
    assert "did not write" not in "".join(said)


@pytest.mark.parametrize(
    ("platform", "old"),
    [("kimi", "~/.kimi/skills"), ("aider", "~/.aider"), ("claw", ".openclaw/skills")],
)
@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_a_skill_that_its_agent_does_not_read_is_removed(platform, old, verb, run, files, repo):
    plan, text = Plan(repo.path), skill(old)
    instructions.add(plan, text, platform)
    assert [*plan.apply()] == [f"Created {text.path}"]
    run(verb, "--platform", platform)
    assert not [name for name in files() if name.startswith(old)]


def test_the_user_is_told_what_an_agent_needs_to_read_the_rules(run):
    assert "`read:` in .aider.conf.yml" in run("aider", "install")
    assert "its workspace" in run("claw", "install", "--project")


def test_claude_may_ask_the_graph_without_a_prompt(run, repo, files):
    approved = {
        ".claude/settings.local.json": b'{"permissions":{"allow":["Bash(graphify path *)"]}}'
    }
    repo.write(approved)
    run("claude", "install")
    advised = re.findall(r"`graphify (\w+)", files()["CLAUDE.md"].decode())
    allowed = json.loads(files()[SETTINGS])["permissions"]["allow"]
    assert allowed == [f"Bash(graphify {command} *)" for command in dict.fromkeys(advised)]
    run("claude", "uninstall")
    assert files() == approved


def test_graphifys_hooks_and_skill_are_replaced(run, repo, files):
    hooks = [{"command": '"C:\\A B\\graphify.EXE" hook-guard read --strict'}, {"command": "lint"}]
    old = {
        SETTINGS: json.dumps({"hooks": {"PreToolUse": [{"matcher": "Read|Glob", "hooks": hooks}]}}),
        ".claude/skills/graphify/SKILL.md": "from graphify.detect import detect\n",
        ".claude/skills/graphify/references/query.md": "Old\n",
    }
    repo.write({**old, ".claude/skills/graphify/.graphify_version": "0.9.113"})
    run("install", "--project")
    assert commands(files()[SETTINGS]) == [
        "lint",
        *(
            f"graphify hook-guard {mode} ; exit 0"
            for mode in ("search --strict", "read --strict", "compact")
        ),
    ]
    assert all(files()[f"{name}.graphify-backup"] == text.encode() for name, text in old.items())
    assert len(files()) == 6


def test_uninstall_keeps_the_graph_unless_it_purges(run, repo, files):
    repo.commit({"app.py": "x = 1\n", "sub/b.py": ""})
    repo.write({"graphify-out/memory/a.md": "Saved"})
    run("hook", "install")
    run("install")
    repo.graphify("uninstall", "--purge", "--project", cwd="sub")
    assert (repo.path / ".git/hooks/post-commit").exists()
    assert "git hooks" in run("uninstall", "--project")
    assert not (repo.path / ".git/hooks/post-commit").exists()
    assert {"graphify-out/memory/a.md", "~/.claude/skills/graphify/SKILL.md"} <= set(files())
    run("uninstall", "--purge")
    assert set(files()) == {"app.py", "sub/b.py"}
    assert run("uninstall") == "Nothing to remove.\n"


def test_purging_spares_a_folder_that_only_holds_a_graph(run, repo, files, monkeypatch):
    repo.write({"docs/graph.json": "{}", "docs/thesis.md": "Years of work"})
    monkeypatch.setenv("GRAPHIFY_OUT", "docs")
    assert "holds other files" in run("uninstall", "--purge", code=2)
    assert len(files()) == 2


def test_our_texts_name_only_public_commands():
    public = by_name(COMMANDS).keys() - COMMANDS[UNLISTED].keys()
    for name in ("rules.md", "skill.md"):
        text = (package_files("graphify.features.agents") / "texts" / name).read_text("ascii")
        assert set() < set(re.findall(r"(?:`|    )graphify ([a-z][\w-]+)", text)) <= public


def test_platforms_stay_out_of_the_help_and_of_folders_way(run, repo):
    listed = re.findall(r"(?m)^  ([\w-]+) ", run("--help"))
    assert "install" in listed and not {*PLATFORMS, "hook-guard"} & {*listed}
    assert "Choose from: agents, aider" in run("install", "--platform", "clod", code=2)
    repo.write({"agents/a.py": ""})
    assert "graphify extract" in run("agents", "--help")
    assert "Created AGENTS.md" in run("agents", "install")
