import json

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
    }


def test_unknown_references_are_listed_with_their_place_and_reason(repo):
    repo.commit(FILES)
    lines = repo.graphify("coverage", "--unknown").stdout.splitlines()
    assert lines[1].split() == ["python", "3", "4", "50.0%", "25.0%", "25.0%", "1", "1"]
    assert "- blob.py (binary)" in lines
    assert lines[-1] == "- save [calls] a.py:L5 (unknown receiver)"
