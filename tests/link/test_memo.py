"""No result, and no record of reads, may depend on what was looked up before."""

import random

import pytest

from graphify.link import memo


def reachable(cache, node):
    def compute():
        return (node, *(found for to in cache.read(("", node)) for found in reachable(cache, to)))[
            :9
        ]

    return cache.memo(node, compute)


def attempt(cache, node):
    try:
        return reachable(cache, node)
    except memo.TooComplex:
        return None


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize(("limit", "value"), [("MAX_DEPTH", 25), ("MAX_STEPS", 2)])
def test_lookups_in_any_order_equal_lookups_alone(seed, limit, value, monkeypatch):
    monkeypatch.setattr(memo, limit, value)
    rng = random.Random(seed)
    view = {("", n): rng.sample(range(14), rng.choice([0, 0, 1, 1, 1, 2, 3])) for n in range(14)}
    shared = memo.Memo(view)
    for node in rng.choices(range(14), k=40):
        alone = memo.Memo(view)
        result = attempt(alone, node)
        assert attempt(shared, node) == result
        # One that is given up may stop at another place, with other reads that suffice.
        reads, expected = {*shared.take_reads()}, {*alone.take_reads()}
        assert reads == expected if result else reads >= expected


@pytest.mark.parametrize("lasting", [True, False])
def test_a_shortcut_computes_once_and_still_tells_what_was_read(lasting):
    cache, runs = memo.Memo({("", 0): [1], ("", 1): [0]}), []

    def compute():
        runs.append(1)
        return reachable(cache, 0)

    for _ in range(2):
        assert {cache.shortcut("key", lasting, compute) for _ in range(3)} == {(0, 1)}
        assert sorted(cache.take_reads()) == [("", 0), ("", 1)]
    assert len(runs) == (1 if lasting else 2)
