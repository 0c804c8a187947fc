"""The format of a memory file: ours, Graphify's, and what editors and accidents make of them."""

import random
from datetime import UTC, datetime

import pytest

from graphify.features.memory.results import Anchor, Malformed, Result, document, file_name, parse

DATE = datetime(2025, 3, 1, 9, 30, tzinfo=UTC)
SAMPLE = r"""---
type: "explain"
date: "2025-03-01T09:30:00+00:00"
question: "Who pays the \"café\": C:\\till\nor nobody?"
contributor: "graphify"
outcome: "corrected"
correction: "The ledger"
source_nodes: ["shop_cart_total", ".pay()", "a, \"b\""]
---

# Q: Who pays?

---
outcome: "useful"
---
"""
READ = Result(
    'Who pays the "café": C:\\till\nor nobody?',
    DATE,
    "explain",
    "corrected",
    "The ledger",
    ("shop_cart_total", ".pay()", 'a, "b"'),
)
PIECES = [*"\"'\\[],:#- \t\n\r\0ax1é\x85\u2028😀", "---", "\n---\n", "\\u", "\\ud800", "null"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_graphifys_form_is_read_however_it_was_saved(encoding, newline):
    assert parse(SAMPLE.replace("\n", newline).encode(encoding)) == READ


def test_yaml_written_by_hand_is_read():
    text = """---
# A remark
date: 2025-03-01T10:30:00+01:00
question: 'It''s' # why
outcome: null
correction: # none yet
owner:
  name: {a: b}
source_nodes:
  - pay()
  - "\\U0010FFFD"
---
"""
    assert parse(text.encode()) == Result("It's", DATE, nodes=("pay()", "\U0010fffd"))


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("---\ntype", "type", "no front matter"),
        ("2025-03-01T", "yesterday", "no date"),
        ('"corrected"', '"great"', "outcome is none of"),
        ('"corrected"', '["corrected"]', "is a list"),
        ('"The ledger"', '"The ledger', "not YAML"),
        ('""]', '""', "not YAML"),
        ("contributor:", "<<<<<<< HEAD\ncontributor:", "not YAML"),
        pytest.param('"The ledger"', "[" * 100_000, "nesting depth", id="deep"),
        ("contributor:", 'anchors: "[1]"\ncontributor:', "anchors are damaged"),
    ],
)
def test_a_malformed_file_says_why(old, new, why):
    with pytest.raises(Malformed, match=why):
        parse(SAMPLE.replace(old, new).encode())


def noise(dice):
    return "x" + "".join(dice.choices(PIECES, k=dice.randrange(12)))


def random_result(dice):
    anchor = Anchor(*(noise(dice) for _ in range(5)), 3, 2**32 - 1, 0, (7,))
    nodes = tuple(noise(dice) for _ in range(dice.randrange(3)))
    return Result(noise(dice), DATE, noise(dice), "useful", noise(dice), nodes, (anchor,))


def test_whatever_is_saved_is_read_back():
    dice = random.Random(1)
    for _ in range(500):
        result = random_result(dice)
        assert parse(document(result, noise(dice))) == result
        assert not {*file_name(result, "0a1b2c3d")} & {*'"\\/:\n\0'}


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    dice, read = random.Random(2), 0
    for _ in range(3000):
        content = bytearray(dice.choice([SAMPLE.encode(), document(random_result(dice), "a")]))
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(content))
            piece = dice.choice([dice.choice(PIECES).encode(), dice.randbytes(2), b""])
            content[at : at + dice.randrange(6)] = piece
        try:
            result = parse(bytes(content))
        except Malformed:
            continue
        read += 1
        assert parse(document(result, "a")) == result
    assert 300 < read < 2700
