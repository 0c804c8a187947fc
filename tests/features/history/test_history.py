"""`graphify history`, against cold builds of the same commits."""

import csv
import io
import json
import random
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest
from support.repo import Repo

from graphify.features.history.history import Request, history, write_history
from graphify.index import Index
from graphify.index.extraction import TIMED_OUT
from graphify.index.parsing import cache_key
from graphify.languages.registry import LANGUAGES
from graphify.model.facts import skipped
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
    return {
        "files": len(network.files),
        "nodes": len(network.nodes),
        "edges": len(network.edges),
        "relations": Counter(edge.relation for edge in network.edges),
        "folders": folders,
        "cycles": len(import_cycles(network)),
        "files_in_cycles": sum(len(cycle.files) for cycle in import_cycles(network)),
        "hubs": [{"id": hub.node.id, "degree": hub.degree} for hub in god_nodes(network)],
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


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_works_offline_and_follows_a_hub_that_moves(repo):
    from playwright.sync_api import sync_playwright

    commit_on(repo, "2024-01-01T12:00:00Z", {"a.py": "def hub(): pass"})
    commit_on(repo, "2024-06-01T12:00:00Z", {"a.py": None, "lib/a.py": "def hub(): hub()"})
    with Project.at(repo.path) as project:
        folder = write_history(project, history(project, Request()).history)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto((folder / "history.html").as_uri())

        def series(chart):
            sets = page.evaluate(f"Chart.getChart('{chart}').data.datasets.map(s => ({{...s}}))")
            return {one["label"]: [point["y"] for point in one["data"]] for one in sets}

        assert series("growth") == {"top level": [2, 0], "lib/": [0, 2]}
        assert series("hubs") == {"lib/a.py::hub": [1, 3]}
        page.select_option("#split", "languages")
        assert series("growth") == {"python": [2, 2]}
        page.click("#jumps button")
        assert page.is_visible("#reset")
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
