"""`graphify log`."""

import json

import pytest

from graphify.features.history.commits import last_change

BODY = "(text):\n    words = text.split()\n    return len(words)\n"
MAIN = "from {} import {} as use\ndef main():\n    return use('')\n"


def check(repo, *names):
    """Return (subject, change, ids) for each event, oldest first."""
    events = json.loads(repo.graphify("log", *names, "--json").stdout)["events"]
    return [
        (event["subject"], event["change"], *(event["after"] or event["before"]).values())
        for event in reversed(events)
    ]


def test_a_symbol_is_followed_through_moves_and_renames_under_any_of_its_names(repo):
    repo.commit({"a.py": "def other(): pass\n"}, "start")
    repo.commit({"a.py": f"def other(): pass\ndef count{BODY}"}, "add")
    repo.commit({"a.py": f"import os\ndef other(): pass\ndef count{BODY}"}, "shift")
    repo.commit({"a.py": "def other(): pass\n", "b.py": f"def count{BODY}"}, "move")
    repo.commit({"b.py": f"def tally{BODY}"}, "rename")
    repo.commit({"b.py": None, "lib/b.py": f"def tally{BODY}"}, "move file")
    life = [
        ("add", "appeared", "a.py::count"),
        ("move", "moved", "b.py::count"),
        ("rename", "renamed", "b.py::tally"),
        ("move file", "moved", "lib/b.py::tally"),
    ]
    assert check(repo, "tally") == check(repo, "count") == life
    repo.commit({"lib/b.py": None}, "drop")
    assert check(repo, "tally") == [*life, ("drop", "removed", "lib/b.py::tally")]
    assert [event[0] for event in check(repo, "lib/b.py")] == ["move", "move file", "drop"]
    assert repo.graphify("log", "never", check=False).returncode == 4


def test_a_dependency_comes_moves_and_goes_even_by_a_change_to_a_third_file(repo):
    repo.commit({"a.py": f"def count{BODY}", "api.py": "from a import count"}, "start")
    repo.commit({"main.py": MAIN.format("api", "count")}, "use")
    repo.commit({"a.py": None, "b.py": f"def count{BODY}", "api.py": "from b import count"}, "move")
    for n in range(3):
        repo.commit({"noise.py": f"x = {n}"})
    repo.commit({"api.py": "def count(text): pass"}, "detach")
    repo.commit({"noise.py": None})
    assert check(repo, "main()", "b.py::count") == [
        ("use", "appeared", "main.py::main", "a.py::count"),
        ("move", "moved", "main.py::main", "b.py::count"),
        ("detach", "removed", "main.py::main", "b.py::count"),
    ]
    assert "No such dependency" in repo.graphify("log", "b.py::count", "main()").stdout


def test_a_merged_branch_counts_at_its_merge(repo):
    repo.commit({"a.py": ""})
    repo.git("switch", "-qc", "side")
    repo.commit({"a.py": "def brief(): pass"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "merge", "side")
    repo.commit({"a.py": ""}, "drop")
    assert [event[:2] for event in check(repo, "brief")] == [
        ("merge", "appeared"),
        ("drop", "removed"),
    ]


@pytest.mark.parametrize(("hints", "most"), [([700], 4), ([], 13)])
def test_few_commits_are_looked_at(hints, most):
    seen = []
    assert last_change(lambda at: seen.append(at) or at >= 700, 1000, hints) == 700
    assert len(seen) <= most
