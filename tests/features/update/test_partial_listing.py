"""An update that lists only what differs from the last tree gives the graph of a full listing."""

import random

import pytest
from support.snapshots import posix_only

from graphify.index import Index
from graphify.model.inputs import FOLDER, text_path
from graphify.project.project import Project
from graphify.snapshot import trees
from graphify.snapshot.repository import blob_id

NAMES = ["a.py", "b.py", "pkg/c.py", "pkg/d.txt", "pkg/50%.py", "pkg/é.py", "thing", "thing/e.py"]
TEXTS = ["def f(): ...\n", "from a import f\nf()\n", "from pkg.c import f\nf()\n"]
IGNORED = ["b.py\n", "pkg/\n", "*.txt\n", ""]


def edit(repo, root, chance):
    if chance.random() < 0.15:
        place = chance.choice(["", "sub/"])
        return repo.write({f"{place}.graphifyignore": chance.choice(IGNORED)})
    if chance.random() < 0.15:
        stored = chance.choice([text_path(blob_id(chance.choice(TEXTS).encode())), FOLDER + "x.py"])
        return repo.write({f"{root}/{stored}": chance.choice(TEXTS)})
    name = f"sub/{chance.choice(NAMES)}"
    for old in ("sub/thing/e.py", "sub/thing") if "thing" in name else (name,):
        file = repo.path / old
        if file.is_symlink() or file.is_file():
            file.unlink()
        elif file.is_dir():
            file.rmdir()
    if (action := chance.random()) < 0.6:
        repo.write({name: chance.choice(TEXTS)})
    elif action < 0.75 and (repo.path / name).parent.is_dir():
        (repo.path / name).symlink_to("a.py")
    return None


def contents(store, update):
    problems = (update.problems, update.unsupported, update.reused + len(update.parsed))
    return store.state, store.files(), [*store.graphs()], problems


@posix_only
@pytest.mark.parametrize(("root", "track"), [(".", ""), ("sub", "shards")])
def test_commits_and_queries_in_any_order(repo, root, track):
    chance = random.Random(root)
    repo.commit({"sub/a.py": TEXTS[0], "sub/keep.py": TEXTS[1]})
    with Project.at(repo.path / root) as project:
        settings = project.settings._replace(track=track)
        for _ in range(30):
            if chance.random() < 0.7:
                edit(repo, root, chance)
                repo.git("add", "--all")
            tree = repo.git("write-tree")
            found = project.build(project.tree(tree, settings), settings, contents)
            cold = Index(project.facts_file, None)
            with cold:
                assert found == project.build(
                    project.tree(tree, settings), settings, contents, index=cold
                )
            if chance.random() < 0.6:
                edit(repo, root, chance)
                project.current()


def test_a_commit_does_not_list_the_tree(repo, monkeypatch):
    first = repo.commit({"a.py": TEXTS[0], "b.py": TEXTS[1], ".graphifyignore": "c.py\n"})
    with Project.at(repo.path) as project:
        settings = project.settings
        project.build(project.tree(first, settings), settings, contents)
        second = repo.commit({"c.py": TEXTS[1], "d.py": TEXTS[1]})
        repo.write({"b.py": None, "draft.py": TEXTS[1]})
        project.current()
        monkeypatch.setattr(trees, "cached_entries", None)
        _, files, _, _ = project.build(project.tree(second, settings), settings, contents)
    assert [file.path for file in files if file.language] == ["a.py", "b.py", "d.py"]
