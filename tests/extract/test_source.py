"""Files that are not clean source are partly read or skipped, and say why."""

import pytest
from support.memory import Project

from graphify.extract import work

SOURCE = "def durée():\n    pass\n\ndurée()\n"


def facts(content):
    return Project({"a.py": content}).facts["a.py"]


@pytest.mark.parametrize(
    "content",
    [
        SOURCE.encode("utf-8-sig"),
        SOURCE.encode("utf-16"),
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.replace("\n", "\r").encode(),
    ],
)
def test_a_file_saved_another_way_has_the_same_facts(content):
    assert facts(content) == facts(SOURCE)


def test_a_coding_line_is_obeyed():
    read = facts("# coding: koi8-r\ndef привет(): ...\n".encode("koi8-r"))
    assert (read.status, list(read.interface)) == ("parsed", ["привет"])


@pytest.mark.parametrize("header", ["", "# coding: no-such-codec\n", "# coding: rot13\n"])
def test_an_unknown_encoding_is_reported_and_spares_the_names(header):
    read = facts((header + SOURCE).encode() + b"# \xa9 1999\n")
    assert (read.status, list(read.interface)) == ("partial", ["durée"])
    assert read.problem.startswith("unknown encoding")


def test_a_syntax_error_costs_only_what_it_touches():
    read = facts("def before(): ...\n\nx = = 1\n\ndef after(): ...\n")
    assert {"before", "after"} <= set(read.interface)
    assert (read.status, read.problem) == ("partial", "syntax error: line 3")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 4, "binary"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
        (b"a=1;" * 5000, "minified"),
        ("".join(" " * n + "if x:\n" for n in range(600)).encode(), "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_source_is_skipped(content, cause):
    read = facts(content)
    assert (read.status, read.problem.partition(":")[0]) == ("skipped", cause)


@pytest.mark.parametrize("filler", ["\0", "\n" + " " * 5000], ids=["NUL", "spaces"])
def test_a_string_may_hold_anything(filler):
    read = facts(f'text = """{filler}."""\n{SOURCE}')
    assert (read.status, list(read.interface)) == ("parsed", ["text", "durée"])


def test_parsing_is_limited_by_its_steps(monkeypatch):
    monkeypatch.setattr(work, "MAX_STEPS", 50)
    assert facts(SOURCE * 500).problem == "too complex: over 50 steps to parse"
    assert facts(SOURCE).status == "parsed"


def test_a_long_line_of_data_is_not_minified():
    assert facts("TABLE = [" + "12345, " * 5000 + "]\n").status == "parsed"


def test_locals_that_double_each_line_stay_small():
    lines = [f"    v{n + 1} = v{n}.join(v{n}, v{n})" for n in range(300)]
    read = facts("\n".join(["def f(v0):", *lines, "    v300.last()\n"]))
    assert len(repr(read)) < 3_000_000
    assert "last" in repr(read.references)
