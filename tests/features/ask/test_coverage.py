import json
from pathlib import Path

from graphify.languages.registry import language_of
from graphify.languages.unsupported import NAMES

FILES = {
    "a.py": "def f(x):\n    f(1)\n    f(2)\n    print()\n    x.save()\n",
    "broken.py": "x = = 1\n",
    "blob.py": b"\x00\x01\x02" * 9,
    "data.xyz": "",
}


def test_coverage_gives_each_languages_shares_and_gaps(repo):
    repo.commit(FILES)
    answer = json.loads(repo.graphify("coverage", "--json").stdout)
    assert answer == {
        "languages": {
            "python": {
                "files": 3,
                "references": 4,
                "resolved": 2,
                "external": 1,
                "unknown": 1,
                "shares": {"resolved": 0.5, "external": 0.25, "unknown": 0.25},
                "skipped": {"blob.py": "binary"},
                "partial": {"broken.py": "syntax error: line 1"},
            }
        },
        "unsupported": {".xyz": 1},
        "unsupported_languages": {},
        "frameworks": {"recognised": [], "without_rules": []},
    }


def test_unknown_references_are_listed_with_their_place_and_reason(repo):
    repo.commit(FILES)
    lines = repo.graphify("coverage", "--unknown").stdout.splitlines()
    assert lines[1].split() == ["python", "3", "4", "50.0%", "25.0%", "25.0%", "1", "1"]
    assert "- blob.py (binary)" in lines
    assert lines[-1] == "- save [calls] a.py:L5 (unknown receiver)"


def test_programming_languages_that_are_not_read_are_named(repo):
    scripts = {"bin/old": "#!/usr/bin/perl -w\n", "bin/new": "#!/bin/sh\n", "LICENSE": "Free.\n"}
    repo.commit({"PAY.CBL": "", "a.pl": "", "A.pm": "", "data.xyz": "", **scripts})
    answer = json.loads(repo.graphify("coverage", "--json").stdout)
    assert answer["unsupported_languages"] == {"Perl": 3, "COBOL": 1}
    assert answer["languages"]["bash"]["files"] == 1
    last = repo.graphify("coverage").stdout.splitlines()[-1]
    assert last == "Programming languages among them: Perl (3), COBOL (1)"


def test_the_manual_lists_the_languages_that_are_not_read():
    manual = " ".join((Path(__file__).parents[3] / "docs/languages.md").read_text("utf-8").split())
    assert ", ".join(dict.fromkeys(NAMES.values())) in manual
    assert not [extension for extension in NAMES if language_of(extension)]
