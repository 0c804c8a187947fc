"""A clone cannot make us run its code, or read or write outside it."""

import json
import shutil

import pytest
from support.repo import Repo
from support.sample import FILES, caller

SECRET = "canary"
COMMANDS = [
    ["update"],
    ["query", SECRET[:4]],
    ["explain", "tax"],
    ["save-result", "--question", "q", "--answer", "a", "--nodes", "tax", "--outcome", "useful"],
    ["reflect"],
    ["semantic", "pending"],
    ["export", "wiki"],
    ["export", "graphml"],
    ["history"],
    ["install", "--project"],
    ["claude", "install"],
    ["uninstall", "--purge"],
    ["init"],
]
# Logs what Python opens, so that a read shows even if its content does not.
SPY = """
import os, sys
LOG = os.environ["OPENED"]
def spy(event, arguments):
    if event in ("open", "os.scandir", "os.listdir", "sqlite3.connect"):
        if isinstance(arguments[0], (str, bytes, os.PathLike)) and arguments[0] != LOG:
            with open(LOG, "ab") as log:  # A worker closes the descriptors that it inherits.
                log.write(os.fsencode(os.path.realpath(arguments[0])) + b"\\n")
sys.addaudithook(spy)
"""


@pytest.fixture
def outside(tmp_path, at_start):
    """A folder beside the clone, and a way to run commands that must leave it alone."""
    folder = Repo(tmp_path / "outside")
    names = ["file", "lib.py", "lib.ts", "lib.h", "lib.php", "lib.md", "memory/a.md", "stamp"]
    names += [f"concepts/{0:040}.json"]
    folder.write(dict.fromkeys(names, f"def {SECRET}(): ...\n"))
    log = tmp_path / "opened"
    env = at_start(SPY) | {"OPENED": str(log)}

    def state():
        return {path: path.is_file() and path.read_bytes() for path in folder.path.rglob("*")}

    def run(repo, commands):
        before = state()
        for command in commands:
            done = repo.graphify(*command, check=False, env=env)
            assert "Traceback" not in done.stderr, command
            assert SECRET not in done.stdout + done.stderr, command
            assert str(folder.path) not in log.read_text(), command
            assert state() == before, command

    folder.is_left_alone_by = run
    return folder


def link(repo, targets):
    for name, target in targets.items():
        (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.path / name).symlink_to(target)


def test_an_output_folder_that_is_a_link(shop, outside):
    link(shop, {"graphify-out": outside.path})
    shop.commit()
    assert "symbolic link" in shop.graphify("update", check=False).stderr
    outside.is_left_alone_by(shop, COMMANDS)


def test_links_under_every_name_that_we_read_or_write(shop, outside):
    files = ["graph.json", "graph.html", "graph.graphml", "GRAPH_REPORT.md", "stamp", ".gitignore"]
    files += [".gitattributes", ".state", ".written", ".graphify_learning.json"]
    folders = ["shards", "memory", "reflections", "semantic", "history", "wiki"]
    top = [".graphifyignore", ".gitattributes", "CLAUDE.md", "AGENTS.md", "a.py", "package.json"]
    link(shop, {f"graphify-out/{name}": outside.path / "file" for name in files})
    link(shop, {f"graphify-out/{name}": outside.path for name in folders})
    link(shop, dict.fromkeys(top, outside.path / "file"))
    link(shop, dict.fromkeys(["linked", ".claude", ".husky"], outside.path))
    shop.commit()
    outside.is_left_alone_by(shop, COMMANDS)


def test_settings_that_are_a_link(shop, outside):
    link(shop, {".graphifyrc": outside.path / "file"})
    shop.commit()
    outside.is_left_alone_by(shop, [["update"], ["init"], ["explain", "tax"], ["history"]])


def test_links_in_the_store_of_an_unpacked_archive(tmp_path, outside):
    folder = Repo(tmp_path / "archive")
    folder.write(FILES)
    folder.graphify("query", "tax")
    store = folder.path / "graphify-out" / ".store"
    names = [file.name for file in store.iterdir()]
    shutil.rmtree(store)
    link(folder, {store / name: outside.path / "file" for name in names})
    outside.is_left_alone_by(folder, [["update"], ["query", "tax"]])
    assert folder.graph()["links"]


def test_paths_in_sources_manifests_and_settings(shop, outside):
    options = {
        "extends": "../outside/file",
        "compilerOptions": {"paths": {"x": ["../outside/lib"]}},
    }
    shop.commit(
        {
            ".graphifyrc": f"out={outside.path}\nexclude=!../outside\nbackend=openai\n",
            "tsconfig.json": json.dumps(options),
            "package.json": '{"workspaces": ["../outside"]}',
            "composer.json": '{"autoload": {"psr-4": {"": "../outside"}}}',
            "Cargo.toml": '[dependencies]\nx = { path = "../outside" }\n',
            "go.mod": "module m\nreplace x => ../outside\n",
            "a.ts": 'import * as x from "x"; import "../outside/lib";\n',
            "a.c": f'#include "{outside.path}/lib.h"\n#include "../outside/lib.h"\n',
            "a.php": "<?php require __DIR__ . '/../outside/lib.php';\n",
            "a.sh": "source ../outside/file\n",
            "a.md": "[a](../outside/lib.md)\n",
            "a.rst": ".. include:: ../outside/lib.md\n",
        }
    )
    outside.is_left_alone_by(shop, [["update"], ["query", SECRET[:4]]])
    assert shop.graph()["links"]


def test_paths_in_a_crafted_graph(shop, outside):
    paths = ["../outside/lib.md", f"{outside.path}/lib.md", "../../../outside/new", "linked/lib.md"]
    nodes = [
        {"id": path + label, "label": label or path, "source_file": path, "source_location": "L1"}
        | {"file_type": "document", "community": 0, "community_name": paths[2]}
        for path in paths
        for label in ("", "Intro")
    ]
    links = [{"source": nodes[0]["id"], "target": node["id"]} for node in nodes]
    link(shop, {"linked": outside.path})
    shop.commit({"graphify-out/graph.json": json.dumps({"nodes": nodes, "links": links})})
    commands = [["query", "Intro"], ["benchmark"], ["export", "wiki"], ["export", "obsidian"]]
    commands += [[verb, node["id"]] for verb in ("section", "explain") for node in nodes[1:4:2]]
    outside.is_left_alone_by(shop, [[*c, "--graph", "graphify-out/graph.json"] for c in commands])


def test_modules_and_a_repository_planted_in_the_clone_are_not_run(shop, tmp_path):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w')\n"
    modules = ["graphify/__init__", "graphify/__main__", "orjson", "sitecustomize", "pygit2"]
    shop.write({f"{name}.py": code for name in modules})
    shop.write({"sub/a.py": caller("inner")})
    # git takes any folder with these files for a repository, and obeys its configuration.
    config = (
        f'[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\nfsmonitor="touch {mark} #"\n'
    )
    shop.write({"sub/HEAD": "ref: refs/heads/main\n", "sub/config": config})
    shop.commit({"sub/objects/keep": "", "sub/refs/keep": ""})
    shop.graphify("init")
    shop.commit()
    shop.graphify("history")
    assert "inner()" in shop.graphify("affected", "tax", cwd="sub").stdout
    shop.graphify("update", "sub")
    assert not mark.exists()
