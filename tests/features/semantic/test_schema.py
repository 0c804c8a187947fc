"""From a model's words to the stored file."""

import json

import pytest

from graphify.features.semantic import schema
from graphify.model import concepts


def reply(names=(), relations=(), groups=()):
    return {
        "concepts": [{"name": name} for name in names],
        "relations": [
            dict(zip(("source", "relation", "target", "confidence"), row, strict=True))
            for row in relations
        ],
        "hyperedges": [
            {"label": label, "members": members, "relation": "form", "confidence": "fair"}
            for label, members in groups
        ],
    }


@pytest.mark.parametrize(
    "wrapping",
    [
        "%s",
        "Here it is:\n```json\n%s\n```\nAnything else? {}",
        '<think>Perhaps {"concepts": []}</think>%s',
        '{"result": %s}',
        "[%s]",
    ],
)
def test_a_reply_is_found_in_its_wrapping(wrapping):
    assert schema.parse(wrapping % json.dumps(reply("A"))) == reply("A")


@pytest.mark.parametrize(
    "text", ["", "Sorry.", "{}", '{"concepts": 1}', json.dumps(reply("AB"))[:-9], '{"a":' * 99_999]
)
def test_a_cut_or_shapeless_reply_is_refused(text):
    with pytest.raises(schema.BadReply):
        schema.parse(text)


def test_bad_items_are_dropped_and_counted():
    value = reply(
        ["A", "B", "x" * 200, "code:f", 7, "..."],
        [
            ("A", "part_of", "b", "strong"),
            ("A", "part_of", "Nothing", "strong"),
            ("A", "calls", "B", "strong"),
            ("A", "cites", "B", float("nan")),
            ("code:f", "references", "code:g", "stated"),
        ],
        [("Small", ["A", "B", "Nothing"]), ("Whole", ["A", "B", "code:`f()`"])],
    )
    reading = schema.merge([value, {"concepts": [None], "relations": "none"}])
    assert [concept.name for concept in reading.concepts] == ["A", "B"]
    assert reading.relations == [("A", "B", "part_of", 85)]
    assert reading.hyperedges == [("Whole", ("A", "B", "code:f"), "form", 75)]
    assert reading.dropped == {"malformed": 9, "unknown node": 2, "fewer than three members": 1}


def test_parts_share_their_concepts_and_the_surest_relation_stays():
    first = reply(["Token bucket"], [("Refill", "part_of", "token-bucket", 0.7)])
    second = reply(["Refill", "TOKEN BUCKET"], [("Refill", "part_of", "Token bucket", 0.9)])
    second["concepts"][0]["quote"] = "tops it up"
    reading = schema.merge([first, second], "Title\n\nA token\nbucket.\nA timer *tops* it up.")
    assert [(c.name, c.line) for c in reading.concepts] == [("Refill", 5), ("Token bucket", 3)]
    assert reading.relations == [("Refill", "Token bucket", "part_of", 85)]


def test_no_relation_starts_at_code():
    reading = schema.merge([reply("A", [("code:f", "part_of", "A", "stated")])])
    assert reading.relations == [("A", "code:f", "references", 100)]


def test_text_is_made_safe_to_print_and_sizes_are_capped():
    reading = schema.merge([reply(["a\x1b[2J\n\ud800\u202eb", *map(str, range(600))])])
    assert reading.concepts[-1].name == "a [2J b"
    assert (len(reading.concepts), reading.dropped) == (500, {"over the limit": 101})


def test_the_stored_form_has_a_record_a_line_and_reads_back():
    value = reply("CBA", [("B", "shares_data_with", "A", "weak")], [("All", ["C", "A", "B"])])
    reading = schema.merge([value])._replace(model="m", deep=True)
    stored = schema.stored_form(reading)
    assert concepts.load(stored) == reading
    assert stored.decode().split("\n")[:7] == [
        '{"graphify_concepts":1,"mode":"deep","model":"m"',
        ',"concepts":[',
        '{"name":"A","kind":"concept"}',
        ',{"name":"B","kind":"concept"}',
        ',{"name":"C","kind":"concept"}',
        "]",
        ',"relations":[',
    ]
