import codecs
import json

import pytest
from support.memory import Project

from graphify.languages.shown import shown
from graphify.project import shards

POM = """<?xml version="1.0" encoding="UTF-16"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <parent><groupId>org.shop</groupId><artifactId>parent</artifactId></parent>
  <artifactId>cart</artifactId><version>1.0</version>
  <dependencies>
    <dependency><groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>${project.groupId}</groupId><artifactId>tax</artifactId></dependency>
    <!-- <dependency><groupId>a</groupId><artifactId>b</artifactId></dependency> -->
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>"""
#: Manifest, its text, its package's node, {dependency: (context, line)}, other files.
CASES = [
    (
        "pyproject.toml",
        '[project]\nname = "shop"\nversion = "1.0"\ndependencies = [\n  # PyYAML is slow\n'
        '  "PyYAML>=1.0",\n  "Flask_Login[x] @ https://me:hunter2@host/a.zip",\n]\n'
        '[dependency-groups]\nlint = ["ruff", {include-group = "x"}]',
        "shop",
        {"pypi/pyyaml": ("", 6), "pypi/flask-login": ("", 7), "pypi/ruff": ("dev", 10)},
        {"a.py": "import yaml\nfrom flask_login.utils import x\nimport ruff"},
    ),
    (
        "pyproject.toml",
        '[tool.poetry]\nname = "shop"\n[tool.poetry.dependencies]\npython = "3"\nPillow = "1.0"',
        "shop",
        {"pypi/pillow": ("", 5)},
        {"a.py": "from PIL import Image"},
    ),
    (
        "pyproject.toml",
        '[tool.poetry]\nname = "shop"\n[tool.poetry.group.main.dependencies]\nrich = "1.0"\n'
        '[tool.poetry.group.docs.dependencies]\nsphinx = "1.0"',
        "shop",
        {"pypi/rich": ("", 4), "pypi/sphinx": ("dev", 6)},
        {"a.py": "import rich, sphinx"},
    ),
    (
        "go.mod",
        "module x.io/shop\nrequire x.io/a v1.0.0 //indirect\nrequire x.io/b v1.0.0 // indirectly",
        "x.io/shop",
        {"go/x.io/a": ("indirect", 2), "go/x.io/b": ("", 3)},
        {"a.go": 'package a\nimport "x.io/a"\nimport "x.io/b"'},
    ),
    (
        "package.json",
        '{"name": "@shop/web", "keywords": ["vue"], // ours\n"dependencies": {"vue": "^1.0",},\n'
        '"devDependencies": {"@x/y": "git+https://hunter2@host/y"}}',
        "@shop/web",
        {"npm/vue": ("", 2), "npm/@x/y": ("dev", 3)},
        {"a.js": "import 'vue'; import '@x/y/sub';"},
    ),
    (
        "Cargo.toml",
        '[package]\nname = "shop"\n[workspace.dependencies]\njson = {package = "serde-json"}\n'
        '[dev-dependencies]\njson.workspace = true\n[build-dependencies.cc]\nversion = "1.0"',
        "shop",
        {"cargo/serde-json": ("dev", 6), "cargo/cc": ("build", 7)},
        {"src/lib.rs": "use json::Value; use cc::Build;"},
    ),
    (
        "go.mod",
        "module x.io/shop\nrequire (\n\tx.io/db v1.0.0\n\tx.io/db/v2 v2.1.0 // indirect\n)",
        "x.io/shop",
        {"go/x.io/db": ("", 3), "go/x.io/db/v2": ("indirect", 4)},
        {"a.go": 'package a\nimport ("x.io/db/sql"\n"x.io/db/v2/pool")'},
    ),
    (
        "composer.json",
        '{"name": "shop/app",\n"require": {"php": "8", "ext-json": "*", "Monolog/Monolog": "1.0"}}',
        "shop/app",
        {"composer/monolog/monolog": ("", 2)},
        {"a.php": "<?php use Monolog\\Logger;"},
    ),
    (
        "Shop.csproj",
        '<Project><ItemGroup><PackageReference Include="Serilog.Sinks" />\n'
        '<PackageReference Include="Serilog" Version="1.0" />\n'
        "</ItemGroup></Project>",
        "",
        {"nuget/Serilog.Sinks": ("", 1), "nuget/Serilog": ("", 2)},
        {"A.cs": "using Serilog.Events; using Serilog.Sinks.File;"},
    ),
    (
        "pom.xml",
        POM,
        "org.shop:cart",
        {
            "maven/org.shop:parent": ("build", 3),
            "maven/com.fasterxml.jackson.core:jackson-databind": ("", 7),
            "maven/org.shop:tax": ("", 8),
            "maven/junit:junit": ("dev", 10),
        },
        {
            "A.java": "import com.fasterxml.jackson.databind.Module; import org.junit.Test;"
            "import org.shop.tax.Rate; import org.shop.parent.P;"
        },
    ),
]
each_manifest = pytest.mark.parametrize(
    ("path", "text", "name", "needs", "code"), CASES, ids=[case[0] for case in CASES]
)


def uses(graph, relation="depends_on"):
    return {e.target.removeprefix("external:"): e for e in graph.edges if e.relation == relation}


@each_manifest
def test_imports_meet_the_dependencies_that_a_manifest_declares(path, text, name, needs, code):
    graphs = Project({path: text, **code}).graphs()
    manifest = graphs.pop(path)
    assert [(n.name, n.kind) for n in manifest.nodes[1:]] == [(name, "package")] * bool(name)
    assert {id: (e.context, *e.lines) for id, e in uses(manifest).items()} == needs
    assert {e.source for e in uses(manifest).values()} == {manifest.nodes[-1].id}
    imported = {e.target for graph in graphs.values() for e in graph.edges}
    assert imported == {f"external:{id}" for id in needs}
    assert "hunter2" not in repr(manifest) + shown(path, text)


@each_manifest
def test_neither_versions_nor_the_way_of_saving_change_a_shard(path, text, name, needs, code):
    windows = text.replace("\n", "\r\n")
    forms = (text, text.replace("1.0", "2.31"), codecs.BOM_UTF8 + windows.encode())
    texts = {
        shards.text(Project({path: f}).graphs()[path]) for f in (*forms, windows.encode("utf-16"))
    }
    assert len(texts) == 1


@each_manifest
def test_a_manifest_that_is_cut_short_never_fails(path, text, name, needs, code):
    for end in range(0, len(text), 7):
        assert Project({path: text[:end], **code}).graphs()[path].nodes[0].id == path


def test_a_dependency_on_a_package_of_the_project_stays_inside():
    graphs = Project(
        {
            "package.json": '{"workspaces": ["ui"], "dependencies": {"ui": "*", "react": "1"}}',
            "ui/package.json": '{"name": "ui"}',
            "fixtures/package.json": '{"name": "react"}',
            "a/Cargo.toml": '[package]\nname = "a"\n[dependencies]\nb = {path = "../b"}',
            "b/Cargo.toml": '[package]\nname = "b"',
            "a/pyproject.toml": '[project]\ndependencies = ["my.core"]',
            "b/pyproject.toml": '[project]\nname = "My_Core"',
            "a/A.csproj": '<P><I><ProjectReference Include="..\\b\\B.csproj" /></I></P>',
            "b/B.csproj": "<P />",
        }
    ).graphs()
    assert {id: e.score for graph in graphs.values() for id, e in uses(graph).items()} == {
        "ui/package.json::ui": 100,
        "npm/react": 100,
        "b/Cargo.toml::b": 100,
        "b/pyproject.toml::My_Core": 85,
        "b/B.csproj": 100,
    }


SERVERS = {
    "files": {"command": "npx", "args": ["-y", "@mcp/files@1.2", "--key", "hunter2"]},
    "odd": {"command": "npx", "args": ["--token", "hunter2", "tool"]},
    "git": {"command": "cmd", "args": ["/c", "uvx", "--from", "Mcp_Git==1", "hunter2"]},
    "hub": {"command": "docker", "args": ["run", "-i", "-e", "T=hunter2", "ghcr.io/a/hub:1"]},
    "own": {"command": "python", "args": ["tools/serve.py"], "env": {"KEY": "hunter2"}},
    "far": {"url": "https://hunter2.example/hunter2", "headers": {"Authorization": "hunter2"}},
}


def test_servers_are_nodes_and_their_secrets_are_not():
    text = "// hunter2\n" + json.dumps({"mcpServers": SERVERS, "other": {"a": {}}}, indent=1)
    project = Project({".cursor/mcp.json": text, "tools/serve.py": ""})
    graph = project.graphs()[".cursor/mcp.json"]
    assert {(n.name, n.kind) for n in graph.nodes[1:]} == {(name, "server") for name in SERVERS}
    assert graph.nodes[2].line == 4
    assert {*uses(graph)} == {"npm/@mcp/files", "pypi/mcp-git", "docker/ghcr.io/a/hub"}
    assert {*uses(graph, "executes")} == {"tools/serve.py"}
    assert "hunter2" not in repr(project.facts)


@pytest.mark.parametrize("cut", [0, 9])
def test_no_answer_holds_a_servers_secret(repo, cut):
    text = json.dumps({"mcpServers": SERVERS}, indent=1)
    repo.write({".mcp.json": text[: len(text) - cut]})
    repo.graphify("extract", "--cargo", "--no-cluster")
    assert ".mcp.json" in repo.graphify("query", "Authorization").stdout
    assert ".mcp.json" not in repo.graphify("query", "hunter2", check=False).stdout
    section = repo.graphify("section", ".mcp.json").stdout
    assert '"KEY": "…"' in section and "hunter2" not in section
