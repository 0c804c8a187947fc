from contextlib import closing

import pytest

from graphify.model.facts import Declaration, Facts
from graphify.store import FactStore, PackedFacts, facts

FACTS = Facts(
    {"f": (Declaration("function", "f"),)}, (("f", "f"),), (("", "calls"),), "partial", "syntax"
)
PACKED = PackedFacts.of(FACTS)


@pytest.fixture
def store(tmp_path):
    with closing(FactStore(tmp_path / "facts.db")) as opened:
        yield opened


def test_facts_come_back_as_they_were(store):
    store.put({"key": PACKED})
    assert store.get("key") == PACKED
    assert store.get("key").for_linking() == FACTS._replace(interface={})
    assert store.get("other") is None


def test_damage_is_a_miss(store, tmp_path):
    store.put({"key": PACKED})
    store.close()
    path = tmp_path / "facts.db"
    path.write_bytes(path.read_bytes().replace(b"calls", b"balls"))
    assert store.get("key") is None
    store.put({"key": PACKED})
    assert store.get("key") == PACKED


@pytest.mark.parametrize(
    ("roomy", "days", "kept"),
    [(facts.ROOMY_BYTES, 30, True), (facts.ROOMY_BYTES, 31, False), (0, 1, True), (0, 2, False)],
)
def test_unused_facts_are_pruned_and_sooner_if_many(store, monkeypatch, roomy, days, kept):
    monkeypatch.setattr(facts, "ROOMY_BYTES", roomy)
    monkeypatch.setattr(facts, "_today", lambda: 0)
    store.put({"used": PACKED, "unused": PACKED})
    monkeypatch.setattr(facts, "_today", lambda: days)
    store.get("used")
    store.put({})
    assert ("used" in store, "unused" in store) == (True, kept)
    assert (store.get("unused") is not None) == kept
