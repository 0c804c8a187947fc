"""What all commands share: dispatch, errors, and safe output."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from graphify.__main__ import COMMANDS, main
from graphify.cli import terminal
from graphify.cli.commands import UNLISTED, by_name
from graphify.model import extras
from graphify.model.version import VERSION


def imported(repo, *arguments):
    """Return the modules that a command line loads."""
    script = "import sys, graphify.__main__ as m; m.main(); print(*sys.modules)"
    return set(repo.run(sys.executable, "-P", "-c", script, *arguments).stdout.split())


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"graphify {VERSION}\n"


@pytest.mark.parametrize("name", by_name(COMMANDS))
def test_every_command_has_help(name, capsys):
    assert main([name, "--help"]) == 0
    assert f"graphify {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["updaet"], 2, "Did you mean `update`?"),
        (["callers", "x"], 2, "Did you mean `affected`?"),
        (["export", "neo4j", "--push", "URI"], 2, "--push"),
        (["diagnose"], 2, "Did you mean `coverage`?"),
        (["benchmark", "gone.json"], 1, "gone.json"),
        (["history", "--every", "year"], 2, "week"),
        (["history", "--since", "May"], 2, "--since"),
        (["zzz"], 2, "neither a command nor a folder"),
        (["./gone"], 1, "does not exist"),
        (["file.py"], 1, "is a file"),
        (["update", "--max-workers", "0"], 2, "--max-workers"),
        (["hook", "run", "post-lunch"], 2, "name of a hook"),
        (["merge-driver", "one"], 2, "three files"),
        (["merge-driver", "gone", "file.py", "file.py"], 1, "gone: No such file"),
    ],
)
def test_mistakes_get_a_message(arguments, code, words, tmp_path, monkeypatch, capsys):
    (tmp_path / "file.py").touch()
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == code
    assert words in capsys.readouterr().err
    assert os.listdir() == ["file.py"]


def test_only_what_a_command_needs_is_imported(repo):
    repo.commit({"app.py": "x = 1\n"})
    repo.graphify("hook", "install")
    assert not {"rich", "networkx", "graphify.cli.init"} & imported(repo, "update")
    assert not {"typer", "pygit2", "networkx"} & imported(repo, "hook", "run", "post-commit")
    assert "typer" not in imported(repo, "status", "--json") | imported(repo, "hook-check", "-x")


def test_control_characters_are_shown_and_json_keeps_its_meaning(capsys):
    name = "a\x1b[2J\x9b\u202e\ré"
    terminal.say(name)
    assert capsys.readouterr().out == "a\\u001b[2J\\u009b\\u202e\\u000dé\n"
    terminal.say_json(name)
    printed = capsys.readouterr().out
    assert printed.strip().isprintable() and json.loads(printed) == name


def test_output_is_utf8_in_any_locale(repo):
    said = repo.graphify("é", env={"PYTHONIOENCODING": "ascii"}, check=False).stderr
    assert "`é`" in said


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_no_error_to_report(repo):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-P", "-m", "graphify", "status"]
    result = subprocess.run(command, cwd=repo.path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.returncode != 0 and result.stderr == b""


def test_help_lists_every_command_in_full(capsys):
    assert main(["--help"]) == 0
    printed = capsys.readouterr().out.partition("Options:")[2]
    assert {n for n in by_name(COMMANDS) if f"\n  {n} " not in printed} == {*COMMANDS[UNLISTED]}
    assert "..." not in printed


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("graphify aff", "affected"),
        ("graphify diff --fa", "--fail-on"),
        ("graphify diff --format m", "markdown"),
        ("graphify claude u", "uninstall"),
        ("graphify export w", "wiki"),
    ],
)
def test_shell_completion(repo, typed, offered):
    env = {"_GRAPHIFY_COMPLETE": "complete_bash", "COMP_WORDS": typed}
    assert repo.graphify(env=env | {"COMP_CWORD": str(typed.count(" "))}).stdout == offered + "\n"


def test_a_question_in_the_home_folder_reads_nothing_until_told_to(tmp_path, monkeypatch, capsys):
    (tmp_path / "a.py").write_text("def private(): ...\n")
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert main(["find", "private"]) == 1
    assert "home folder" in capsys.readouterr().err
    assert os.listdir() == ["a.py"]
    assert main([".", "--no-cluster"]) == main(["find", "private"]) == 0


@pytest.mark.skipif(os.name == "nt", reason="quoted for a POSIX shell")
@pytest.mark.parametrize(
    ("pip", "start"), [(object(), ["/my env/python", "-m", "pip"]), (None, ["uv", "pip"])]
)
def test_a_missing_extra_is_installed_into_this_environment(monkeypatch, pip, start):
    monkeypatch.setattr(sys, "executable", "/my env/python")
    monkeypatch.setattr(extras, "find_spec", lambda name: pip)
    words = shlex.split(extras.install_command("llm"))
    assert words[: len(start)] == start
    assert "/my env/python" in words and words[-1] == "graphify-git[llm]"


@pytest.mark.parametrize(
    ("words", "shown"),
    [("affected", "[default: 2; 1 or more]"), ("hook install", "PATH The graph's root.")],
)
def test_help_has_no_notation_of_types_or_ranges(words, shown, capsys):
    assert main([*words.split(), "--help"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert shown in text and not {"<", ">"} & {*text}
