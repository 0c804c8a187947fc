import pytest
from index.harness import Tree, assert_equals_cold, targets

from graphify.index import Index
from graphify.languages.shebang import implied_extension

PYTHON = "#!/usr/bin/env python3\nfrom lib import go\ngo()\n"
SHELL = "#!/bin/sh\ngo() { :; }\n"


class Watched(Tree):
    def __init__(self, texts):
        super().__init__(texts)
        self.opened = []

    def read(self, paths):
        paths = list(paths)
        self.opened += paths
        return super().read(paths)


@pytest.mark.parametrize(
    ("line", "extension"),
    [
        ("#!/bin/bash -eu", ".sh"),
        ("#! /usr/bin/python3.13t\r", ".py"),
        ("\ufeff#!/usr/bin/env node", ".js"),
        ("#!/usr/bin/env -S deno run --allow-net", ".ts"),
        ("#!/usr/bin/env -Sruby -w", ".rb"),
        ("#!/usr/bin/env -S -u python LC_ALL=C lua5.4", ".lua"),
        ("#!/usr/bin/env --split-string=uv run --script", ".py"),
        ("#!/bin/busybox sh", ".sh"),
        ("#!/usr/bin/make -f python", ""),
        ("#!/usr/bin/env", ""),
        ("#![no_std]", ""),
        ("\n#!/bin/sh", ""),
    ],
)
def test_interpreters(line, extension):
    assert implied_extension(f"{line}\nbash\n".encode()) == extension


def test_a_shebang_is_no_syntax_error_in_java():
    with Index(None, None) as index:
        result = index.update(Tree({"tool": "#!/usr/bin/java --source 21\nclass A {}\n"}))
        assert (result.parsed, result.problems) == (["tool"], {})


def test_a_script_follows_its_first_line():
    files = {"lib.py": "def go(): pass\n", "main.sh": '. "${0%/*}/tool"\ngo\n', "a.xyz": SHELL}
    steps = [
        (PYTHON, "python", ["lib.py::go"], []),
        (SHELL, "bash", [], ["tool::go"]),
        ("go\n", "", [], []),
        (SHELL, "bash", [], ["tool::go"]),
    ]
    with Index(None, None) as index:
        for text, language, own_calls, calls_of_main in steps:
            tree = Tree({**files, "tool": text})
            index.update(tree, workers=1)
            assert index.store.file("tool").language == language
            assert targets(index, "tool") == own_calls
            assert targets(index, "main.sh") == calls_of_main
            assert_equals_cold(index, tree)
        assert index.store.file("a.xyz").status == "unsupported"
        index.update(tree, code_only=True)
        assert_equals_cold(index, tree, code_only=True)


def test_each_blob_is_looked_into_once():
    with Index(None, None) as index:
        assert index.preload(Tree({"tool": SHELL, "LICENSE": "Free.\n"}), workers=1) == 1
        for name in ("tool", "tool", "v1.2/renamed"):
            tree = Watched({name: SHELL, "LICENSE": "Free.\n"})
            index.update(tree)
            assert index.store.file(name).language == "bash"
            assert tree.opened == []


def test_a_script_is_no_module():
    files = {
        "tool": "#!/usr/bin/python\ndef go(): pass\n",
        "a.py": "import tool\ntool.go()\n",
        "lib/gem": "#!/usr/bin/ruby\n",
        "a.rb": "require 'gem'\n",
        "rock": "#!/usr/bin/lua\n",
        "a.lua": "require 'rock'\n",
    }
    with Index(None, None) as index:
        index.update(Tree(files), workers=1)
        assert not [*index.store.incoming(["tool", "lib/gem", "rock"])]
