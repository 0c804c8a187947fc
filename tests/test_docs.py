"""The manual links to what exists, and names only commands, options and variables that do."""

import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from graphify.__main__ import COMMANDS as TABLE
from graphify.cli import app
from graphify.cli.commands import UNLISTED, by_name

COMMANDS = by_name(TABLE).keys() - TABLE[UNLISTED].keys()
ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: These also name the options of Graphify, of earlier releases and of the benchmark's scripts.
WITH_FOREIGN_OPTIONS = {"migrating.md", "benchmarks.md", "CHANGELOG.md"}
GIT_OPTIONS = {"--amend", "--no-verify"}
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")

each_page = pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name
)


def tokens(page):
    for block in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        yield block
        yield from block.children or ()


def links(page):
    found = (token.attrGet("href") or token.attrGet("src") for token in tokens(page))
    return [link for link in found if link and "://" not in link]


def anchors(page):
    found = [*tokens(page)]
    titles = [found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def code(page):
    """Yield each code span, and each line of a shell's block."""
    for token in tokens(page):
        if token.type == "code_inline":
            yield token.content
        elif token.type == "fence" and token.info in ("sh", "console"):
            for line in token.content.replace("\\\n", " ").splitlines():
                if token.info == "sh" or line.startswith("$ "):
                    yield line.removeprefix("$ ")


def options_of(command):
    return {"--help", *(o for p in command.params for o in (*p.opts, *p.secondary_opts))}


def everything_below(command):
    yield command
    for child in getattr(command, "commands", {}).values():
        yield from everything_below(child)


@pytest.fixture(scope="module")
def program():
    return app.application(TABLE)


@each_page
def test_links_lead_to_files_and_headings(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= {*links(PAGES[0])}


@each_page
def test_commands_and_options_exist(page, program):
    ours = {option for command in everything_below(program) for option in options_of(command)}
    for line in code(page):
        if line.startswith("--") and page.name not in WITH_FOREIGN_OPTIONS:
            assert {*OPTION.findall(line)} <= ours | GIT_OPTIONS, line
        first = line.partition(" ")[0]
        if first != "graphify" and (first not in COMMANDS or page.name in WITH_FOREIGN_OPTIONS):
            continue
        words = shlex.split(line, comments=True)[first == "graphify" :]
        if words and words[0] in TABLE[UNLISTED]:
            continue
        if words[:1] in (["."], ["PATH"]):
            words.insert(0, "extract")
        command = program
        while words and hasattr(command, "commands") and words[0][0].islower():
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        assert {*OPTION.findall(" ".join(words))} <= options_of(command) | GIT_OPTIONS, line


def test_every_command_and_option_is_in_the_manual(program):
    manual = "\n".join(line for page in PAGES for line in code(page))
    assert [
        name for name in COMMANDS if not re.search(rf"(^|graphify ){name}\b", manual, re.M)
    ] == []
    ours = {option for command in everything_below(program) for option in options_of(command)}
    named = {*OPTION.findall(manual), "--help"}
    named |= {option.replace("--no-", "--") for option in named}
    assert sorted(o for o in ours - named if o.startswith("--")) == []


def test_the_manual_and_the_source_have_the_same_variables():
    def named(files):
        texts = (file.read_text(encoding="utf-8") for file in files)
        return {name for text in texts for name in re.findall(r"\bGRAPHIFY_[A-Z_]+", text)}

    read = named([*(ROOT / "graphify").rglob("*.py"), *(ROOT / "hooks").iterdir()])
    assert named(PAGES) <= read
    assert named([ROOT / "docs" / "configuration.md"]) == read - {"GRAPHIFY_INSIDE_HOOK"}
