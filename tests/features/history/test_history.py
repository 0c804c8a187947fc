"""`graphify history`, against cold builds of the same commits."""

import csv
import io
import json
import random
import shutil
from collections import Counter
from itertools import pairwise
from posixpath import dirname
from xml.etree import ElementTree

import pytest
from support.repo import Repo

from graphify.features.history.history import Request, history, write_history
from graphify.index import Index
from graphify.index.extraction import TIMED_OUT
from graphify.index.parsing import cache_key
from graphify.languages.registry import LANGUAGES
from graphify.model.facts import skipped
from graphify.model.graph import AMBIGUOUS
from graphify.project.project import Effort, Project
from graphify.query.cycles import import_cycles
from graphify.query.hubs import god_nodes
from graphify.query.network import load
from graphify.store import PackedFacts

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
MODULES = [f"{folder}m{n}" for folder in ("", "lib/", "tests/") for n in range(3)]


def commit_on(repo, time, files, message="Change"):
    repo.write(files)
    repo.git("add", "-A")
    repo.git("commit", "-q", "--allow-empty", "-m", message, env={"GIT_COMMITTER_DATE": time})
    return repo.git("rev-parse", "HEAD")


def rows(repo, *args, **options):
    return json.loads(repo.graphify("history", "--format", "json", *args, **options).stdout)


def random_change(chance, repo):
    path = f"{chance.choice(MODULES)}.py"
    if chance.random() < 0.1:
        return {".graphifyignore": path}
    if chance.random() < 0.15 and (repo.path / path).exists():
        return {path: None}
    lines = [f"import {chance.choice(['os', 'requests', 'yaml'])}"]
    for n, other in enumerate(chance.sample(MODULES, chance.randint(1, 3))):
        lines += [f"from {other.replace('/', '.')} import f0 as g{n}", f"def f{n}(x):"]
        lines += [f"    return g{n}(x.y())"]
    return {path: "\n".join(lines)}


def cold_figures(project, commit):
    with Index(None, None) as index:
        index.update(project.tree(commit, project.settings))
        network, counts = load(index.store), index.store.counts()
    folders = Counter()
    for file in network.files:
        folders[file.path.rpartition("/")[0] or "."] += len(file.nodes)
    edges = [edge for edge in network.edges if edge.score > AMBIGUOUS]
    ends = {(edge.source.split("::")[0], edge.target.split("::")[0]) for edge in edges}
    joined = {
        (dirname(a), dirname(b))
        for a, b in ends
        if dirname(a) not in ("tests", dirname(b)) and b.endswith(".py")
    }
    return {
        "files": len(network.files),
        "nodes": len(network.nodes),
        "edges": len(network.edges),
        "relations": Counter(edge.relation for edge in network.edges),
        "folders": folders,
        "cycles": len(import_cycles(network)),
        "files_in_cycles": sum(len(cycle.files) for cycle in import_cycles(network)),
        "hubs": [{"id": hub.node.id, "degree": hub.degree} for hub in god_nodes(network)],
        "folder_dependencies": len(joined),
        "mutual_dependencies": sum((b, a) in joined for a, b in joined if a < b),
        "references": {key: getattr(counts, key) for key in ("resolved", "external", "unknown")},
    }


@pytest.mark.parametrize("workers", [1, 2])
def test_every_checkpoint_equals_a_cold_build(repo, workers):
    chance = random.Random(workers)
    for _ in range(24):
        repo.commit(random_change(chance, repo) | random_change(chance, repo))
    with Project.at(repo.path) as project:
        found = history(project, Request(every="commit"), Effort(workers=workers)).history
        for row in found.checkpoints:
            cold = cold_figures(project, row["commit"])
            row["folders"] = {name: part["nodes"] for name, part in row["folders"].items()}
            assert {key: row[key] for key in cold} == cold
    for kind, figure in (("cycles", "files_in_cycles"), ("dependencies", "folder_dependencies")):
        changes = [sum(step["changes"].get(kind, {}).values()) for step in found.steps]
        assert changes[1:] == [b[figure] - a[figure] for a, b in pairwise(found.checkpoints)]
    assert len({row["files_in_cycles"] for row in found.checkpoints}) > 2


def test_no_earlier_version_stands_in_for_a_file_that_timed_out(repo):
    for n in range(3):
        repo.commit({"a.py": f"def f(): return {n}", "b.py": "from a import f"})
    key = cache_key(repo.git("rev-parse", "HEAD~:a.py"), LANGUAGES["python"])
    with Project.at(repo.path) as project:
        project.index.facts.put({key: PackedFacts.of(skipped(TIMED_OUT))})
        found = history(project, Request(every="commit")).history.checkpoints
    assert [(row["nodes"], row["not_parsed"]["skipped"]) for row in found] == [
        (3, 0),
        (2, 1),
        (3, 0),
    ]


def test_an_interrupted_run_goes_on_and_a_later_one_does_only_what_is_new(repo):
    for n in range(5):
        repo.commit({f"m{n}.py": f"def f{n}(): pass", "same.py": f"x = {n % 2}"})

    def interrupt(stage, done, total):
        if (stage, done) == ("replay", 2):
            raise KeyboardInterrupt

    def work(**effort):
        with Project.at(repo.path) as project:
            outcome = history(project, Request(every="commit"), Effort(**effort))
        return outcome.parsed, outcome.replayed

    with pytest.raises(KeyboardInterrupt):
        work(progress=interrupt)
    assert work() == (0, 3)
    assert work() == (0, 0)
    repo.commit({"new.py": "def new(): pass"})
    assert work() == (1, 1)
    repo.write({".graphifyrc": "exclude=m0.py\n"})
    assert work() == (0, 6)


def test_checkpoints_are_the_last_first_parent_commit_of_each_period_in_utc(repo):
    commit_on(repo, "2024-01-01T12:00:00Z", {"a.py": ""})
    sunday = commit_on(repo, "2024-01-08T01:00:00+02:00", {"lib/b.py": ""})
    repo.git("tag", "-a", "-m", "One", "v1")
    repo.git("switch", "-qc", "side")
    commit_on(repo, "2024-01-16T12:00:00Z", {"lib/deep/c.py": ""})
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    merge = commit_on(repo, "2024-01-31T12:00:00Z", {})

    def commits(*args):
        return [row["commit"] for row in rows(repo, *args)]

    assert [(row["date"], row["commit"], row["files"]) for row in rows(repo)] == [
        ("2024-01-07", sunday, 2),
        ("2024-01-31", merge, 3),
    ]
    assert commits("--every", "month") == [merge]
    assert commits("--every", "tag") == commits("v1") == [sunday]
    assert commits("--every", "day", "--since", "2024-01-07", "--until", "2024-01-07") == [sunday]
    assert list(rows(repo, "--path", "lib")[-1]["folders"]) == ["lib", "lib/deep"]
    assert not (repo.path / "graphify-out").exists()


def test_it_writes_four_files_that_git_ignores_and_agrees_with_graph_json(repo):
    commit_on(repo, "2024-01-01T12:00:00Z", {"a.py": "import yaml"})
    files = {"<b>&$x$/b.py": "import a\ndef f(): pass"}
    commit_on(repo, "2024-02-01T12:00:00Z", files, "</script><script>alert(1)")
    repo.graphify("history")
    folder = repo.path / "graphify-out" / "history"
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.path / ".git" / "graphify" / "graph.db").exists()
    assert "<b>&$x$/" in ElementTree.parse(folder / "history.svg").getroot().itertext()
    assert "<script>alert" not in (folder / "history.html").read_text("utf-8")
    assert json.loads((folder / "history.json").read_bytes()) == rows(repo)
    table = repo.graphify("history", "--format", "csv").stdout
    assert (folder / "history.csv").read_text("utf-8") == table
    repo.graphify("extract", "--no-cluster")
    last, graph = list(csv.DictReader(io.StringIO(table)))[-1], repo.graph()
    assert [int(last["nodes"]), int(last["edges"])] == [len(graph["nodes"]), len(graph["links"])]


def functions(*names):
    return "".join(f"def {name}(): pass\n" for name in names)


APP = 'from flask import Flask\nfrom lib import a\napp = Flask("x")\n'
ROUTE = '@app.get("/{0}")\ndef {0}(): a.hub()\n'


def test_figures_for_a_lead(repo):
    files = {
        ".graphifyrc": "forbid=lib -> web\n",
        "web/app.py": APP + ROUTE.format("cart"),
        "lib/a.py": "import web.app\ndef hub(): pass\n",
        "tests/test_app.py": APP + ROUTE.format("fake"),
        "schema.sql": "CREATE TABLE carts (id int);\n",
        "m.rs": "fn f() {}\n#[cfg(test)]\nmod tests {\n    fn t() {}\n}\n",
        "README.md": "# Shop\n",
        "examples/demo.py": APP + ROUTE.format("demo"),
        "web/client.gen.ts": "export const a = 1\n",
    }
    repo.commit(files)
    (row,) = csv.DictReader(io.StringIO(repo.graphify("history", "--format", "csv").stdout))
    expected = {"routes": 1, "tables": 1, "violations": 1, "folder_dependencies": 2}
    expected |= {"mutual_dependencies": 1, "production_lines": 12, "test_lines": 6}
    expected |= {"production_files": 4, "test_files": 1, "document_files": 2}
    expected |= {"generated_files": 1}
    assert {key: int(row[key]) for key in expected} == expected
    assert list(row)[8:11] == ["unknown_share", "tags", "hubs"]
    repo.write({".graphifyrc": ""})
    assert rows(repo)[0]["violations"] == 0


def test_hot_spots_count_a_years_edits_across_moves(repo):
    users = {f"{path}.py": "import core" for path in ("a", "b", "tests/test_core")}
    commit_on(repo, "2022-01-01T12:00:00Z", {"core.py": "", **users})
    for n, day in enumerate(("2022-06-01", "2024-01-01", "2024-01-02")):
        commit_on(repo, f"{day}T12:00:00Z", {"core.py": f"x = {n}", "b.py": f"import core # {n}"})
    moved = {"core.py": None, "src/core.py": "x = 9", "a.py": None, "b.py": None}
    moved |= {"src/a.py": "import core", "src/b.py": "import core"}
    commit_on(repo, "2024-01-03T12:00:00Z", moved)
    assert rows(repo)[-1]["hot_spots"] == [{"path": "src/core.py", "changes": 3, "dependants": 2}]


def test_a_jump_is_blamed_on_the_commit_that_made_it_and_not_on_a_move(repo):
    big, old = functions(*(f"f{n}" for n in range(40))), functions(*"abcdefghij")
    commit_on(repo, "2024-01-01T12:00:00Z", {"big.py": big, "old.py": old, "x.py": functions("x")})
    day = "2024-02-01T12:00:00Z"
    commit_on(repo, day, {"big.py": None, "old.py": None, "1/big.py": big, "1/old.py": old})
    culprit = commit_on(repo, day, {"1/old.py": None, "x.py": ""})
    for n in range(1, 7):
        commit_on(repo, day, {f"{n}/big.py": None, f"{n + 1}/big.py": big})
    with Project.at(repo.path) as project:
        (jump,) = history(project, Request()).history.jumps
    (cause,) = jump["causes"]
    assert (jump["nodes"], cause["nodes"], cause["commit"]) == (-12, -12, culprit)
    assert cause["removed"] == {"file": (1, ["1/old.py"]), "symbol": (1, ["x"])}


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_offline_on_a_phone(repo):
    from playwright.sync_api import sync_playwright

    commit_on(repo, "2024-01-01T12:00:00Z", {"a.py": functions("hub")})
    commit_on(repo, "2024-06-01T12:00:00Z", {"a.py": None, "lib/a.py": "def hub(): hub()"})
    commit_on(repo, "2024-07-01T12:00:00Z", {"lib/app.py": APP + ROUTE.format("cart")}, "<i>Cart")
    with Project.at(repo.path) as project:
        folder = write_history(project, history(project, Request()).history)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(
            offline=True, has_touch=True, viewport={"width": 390, "height": 900}
        )
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto((folder / "history.html").as_uri())

        def series(chart):
            sets = page.evaluate(f"Chart.getChart('{chart}').data.datasets.map(s => ({{...s}}))")
            return {one["label"]: [point["y"] for point in one["data"][:-1]] for one in sets}

        def chosen():
            return [page.input_value(end) for end in ("#from", "#to")]

        assert series("growth") == {"top level": [2, 0, 0], "lib/": [0, 2, 6]}
        assert series("hubs")["lib/a.py::hub"] == [1, 3, 4]
        assert series("surface")["routes"] == [0, 0, 1]
        assert "<i>Cart" in page.inner_text("#jumps")

        # The end of June is nearer to July's checkpoint, but June's still holds.
        x = page.evaluate("Chart.getChart('growth').scales.x.getPixelForValue(Date.UTC(2024,5,27))")
        page.tap("#growth", position={"x": x, "y": 100})
        assert chosen() == ["2024-01-01", "2024-06-01"]
        page.wait_for_function(
            "() => Chart.getChart('growth').tooltip.title?.[0].includes('06-01')"
        )
        page.press("#growth", "ArrowRight")
        assert chosen() == ["2024-06-01", "2024-07-01"]
        assert "GET /cart\nnew" in page.inner_text("#changes")
        page.tap("#zoom")
        assert series("growth")["lib/"] == [2, 6]
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert not faults


def test_bare_and_shallow_clones(repo, tmp_path):
    repo.commit({"a.py": ""})
    repo.commit({"b.py": "import a"})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "shallow")
    whole = rows(repo, "--every", "commit")
    assert rows(Repo(tmp_path / "bare"), "--every", "commit") == whole
    assert rows(Repo(tmp_path / "shallow"), "--every", "commit") == whole[1:]
    assert "git fetch --unshallow" in Repo(tmp_path / "shallow").graphify("history").stderr


@pytest.mark.parametrize(
    ("args", "mend"),
    [
        ("--every tag", "git fetch --tags"),
        ("--until 1999-01-01", "Widen"),
        ("--path nowhere", "Check --path"),
        ("--path ..", "outside"),
        ("nothing", "names no commit"),
    ],
)
def test_bad_requests_name_the_mend(repo, args, mend):
    repo.commit({"a.py": ""})
    result = repo.graphify("history", *args.split(), check=False)
    assert result.returncode and mend in result.stderr and "Traceback" not in result.stderr


def executed(cluster):
    return sum(worker.state.executed_count for worker in cluster.workers.values())


def test_a_dask_cluster_gives_the_same_output(repo, tmp_path):
    distributed = pytest.importorskip("distributed")
    chance = random.Random(0)
    for _ in range(6):
        repo.commit(random_change(chance, repo))
    repo.git("clone", "-q", ".", tmp_path / "clone")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, processes=False, **options) as cluster:
        address = cluster.scheduler_address
        remote = rows(Repo(tmp_path / "clone"), "--every", "commit", "--scheduler", address)
        assert (tasks := executed(cluster))
        repo.graphify("update", "--no-cluster", "--scheduler", address)
        assert executed(cluster) > tasks
    built = (repo.path / "graphify-out/graph.json").read_bytes()
    repo.graphify("update", "--no-cluster", "--force")
    assert (repo.path / "graphify-out/graph.json").read_bytes() == built
    assert remote == rows(repo, "--every", "commit")
