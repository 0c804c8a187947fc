"""The semantic pass from the command line: what is sent, what it costs, and what survives."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time

import pytest
from support.model_server import EMPTY, HANG, KEY, Raw, Say

from graphify.features.semantic.backends import chunks
from graphify.features.semantic.backends.protocol import estimate

OPENAI = ("extract", "--no-cluster", "--backend", "openai", "--max-concurrency", "1")
TOPICS = [f"Topic{n}" for n in range(6)]
#: With a budget of 400 tokens, each section is one request.
LONG = "".join(f"# {topic}\n\n{'Some more words. ' * 60}\n\n" for topic in TOPICS)
IN_PARTS = (*OPENAI, "--token-budget", "400")


def topics(seen):
    return re.findall(r"Topic\d", seen.text)


def reading(seen):
    found = [{"name": name, "kind": "concept", "summary": "", "quote": ""} for name in topics(seen)]
    return Say({**EMPTY, "concepts": found})


def error(status, message, *headers):
    return Raw(status, {"error": {"message": message}}, headers)


def stored(repo):
    files = (repo.path / "graphify-out/semantic/concepts").glob("*.json")
    return sorted(c["name"] for file in files for c in json.loads(file.read_text())["concepts"])


def ledger(repo):
    return [*map(json.loads, (repo.path / "graphify-out/usage.jsonl").read_text().splitlines())]


@pytest.fixture(autouse=True)
def model(server):
    server.answer = reading


def test_only_prose_in_scope_is_sent_and_only_once(repo, server, run):
    text = "Topic1 is here.\n\n```python\nfenced_code()\n```\n"
    files = {"a.md": text, "copy.md": text, "b.md": "Topic2\n", "app.py": "'Topic3'\n"}
    repo.write({**files, "ignored.md": "Topic4\n", ".gitignore": "ignored.md\n"})
    result = run(*OPENAI, "--exclude", "b.md")
    assert [topics(seen) for seen in server.seen] == [["Topic1"]]
    assert "fenced_code" not in server.seen[0].text
    notice = rf"Sending 1 file to {server.url} \(model gpt-\S+\): about \d+ tokens in 1 request\."
    assert re.search(notice, result.err)
    assert "Used 100 tokens in and 20 out" in result.out
    assert run(*OPENAI, "--force").code == 0
    (line,) = ledger(repo)
    expected = {"url": server.url, "requests": 1, "input_tokens": 100, "ending": "finished"}
    assert (len(server.seen), {key: line[key] for key in expected}) == (1, expected)
    run(*OPENAI, "--mode", "deep")
    run(*OPENAI, "--mode", "deep")
    assert len(server.seen) == 2 and server.seen[1].system != server.seen[0].system


def test_a_dry_run_needs_no_key_and_sends_nothing(repo, server, run, monkeypatch):
    repo.write({"long.md": LONG})
    monkeypatch.delenv("OPENAI_API_KEY")
    result = run(*IN_PARTS, "--dry-run")
    assert re.search(r"Would send 1 file .* in 6 requests\.\n +[\d,]+  long.md\n", result.out)
    assert (result.code, server.seen, stored(repo)) == (0, [], [])


def test_a_tracked_graph_reads_what_is_staged_and_a_teammate_pays_nothing(repo, server, run):
    repo.commit({"a.md": "Topic1\n"})
    run("init")
    repo.write({"private.md": "Topic2\n", "a.md": "Topic1 and Topic3\n"})
    run(*OPENAI)
    repo.git("commit", "-qm", "Read")
    assert "usage.jsonl" not in repo.git("status", "--porcelain") + repo.git("ls-files")
    repo.git("clone", "-q", ".", "../teammate")
    assert run(*OPENAI, "../teammate").code == 0
    assert [topics(seen) for seen in server.seen] == [["Topic1"]]


def test_passing_trouble_is_waited_out(repo, server, run):
    repo.write({"a.md": "Topic1\n"})
    limited = error(429, "Slow down", ("Retry-After", "0.01"))
    server.script = [Raw(200, "<html>"), limited, error(503, "Down"), Say("Sure! {")]
    assert run(*OPENAI).code == 0
    assert (stored(repo), len(server.seen)) == (["Topic1"], 5)
    assert "Your last reply" in server.seen[-1].text
    assert (ledger(repo)[0]["output_tokens"], ledger(repo)[0]["unanswered"]) == (40, 1)


@pytest.mark.parametrize(
    "trouble", [Say('{"concepts": [', "length"), error(400, "maximum context length exceeded")]
)
def test_what_does_not_fit_is_halved(repo, server, run, trouble):
    repo.write({"long.md": LONG})
    server.answer = lambda seen: trouble if len(topics(seen)) > 2 else reading(seen)
    assert run(*OPENAI).code == 0
    assert stored(repo) == TOPICS


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (error(429, "Slow down"), "HTTP 429: Slow down"),
        (error(429, "Slow down", ("Retry-After", "3600")), "a wait of 3,600 s"),
        (error(401, "Bad key"), "Check OPENAI_API_KEY"),
        (error(500, "Oops"), "Failed (HTTP 500: Oops): long.md"),
        (Say("No JSON here"), "no complete JSON object"),
        (Say("{", "length"), "cut off"),
        (Say("", "refusal"), "declined"),
    ],
)
def test_lasting_trouble_loses_no_finished_part(repo, server, run, trouble, said):
    repo.write({"a.md": "Topic9\n", "long.md": LONG})
    server.answer = lambda seen: trouble if "Topic5" in seen.text else reading(seen)
    result = run(*IN_PARTS)
    assert result.code == 1 and said in result.out + result.err
    assert "1 file still pending" in result.err and stored(repo) == ["Topic9"]
    server.answer, server.seen = reading, []
    assert run(*OPENAI).code == 0  # With another budget.
    assert [topics(seen) for seen in server.seen] == [["Topic5"]]
    assert stored(repo) == [*TOPICS, "Topic9"]


def test_a_model_that_always_fails_is_not_given_every_file(repo, server, run):
    repo.write({f"{n}.md": f"Text {n}\n" for n in range(20)})
    server.answer = lambda seen: Say("No JSON here")
    assert "5 requests in a row failed" in run(*OPENAI).err
    assert len(server.seen) == 10
    bad = {seen.text for seen in server.seen}
    server.answer = lambda seen: Say("No JSON here" if seen.text in bad else EMPTY)
    assert "Read 15 files" in run(*OPENAI).out  # Nor do the same few stand in the way for ever.


def test_a_model_that_writes_less_is_asked_for_less(repo, server, run):
    repo.write({"a.md": "Topic1\n", "b.md": "Topic2\n"})
    too_much = error(400, "max_tokens is too large. This model supports at most 4096.")
    server.answer = lambda seen: too_much if seen.limit > 4096 else reading(seen)
    assert run(*OPENAI).code == 0
    assert [seen.limit for seen in server.seen] == [16_000, 8000, 4000, 4000]


@pytest.mark.parametrize("concurrency", [1, 4])
def test_the_cap_holds_even_if_every_reply_is_as_long_as_it_may_be(repo, server, run, concurrency):
    repo.write({"long.md": LONG})
    server.answer = lambda seen: reading(seen)._replace(tokens=(900, seen.limit))
    result = run(*IN_PARTS, "--max-tokens", 40_000, "--max-concurrency", concurrency)
    (line,) = ledger(repo)
    assert 35_000 < line["input_tokens"] + line["output_tokens"] <= 40_000
    assert result.code == 0 and "--max-tokens: 1 file still pending" in result.out
    run(*IN_PARTS, "--max-tokens", 500)
    assert len(server.seen) == 3
    run(*IN_PARTS)
    assert sorted(topic for seen in server.seen for topic in topics(seen)) == TOPICS


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_an_interruption_loses_no_finished_part(repo, server, run, ending):
    repo.write({"long.md": LONG})
    server.answer = lambda seen: HANG if "Topic3" in seen.text else reading(seen)
    words = [*IN_PARTS, "--backend", "ollama", "--model", "m"]
    command = [sys.executable, "-P", "-m", "graphify", *words]
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert server.hanging.wait(120)
            deadline = time.monotonic() + 60
            while ledger(repo)[0]["requests"] < 4:  # The ledger knows of the one under way.
                assert time.monotonic() < deadline
                time.sleep(0.05)
            assert "Another run is calling a model" in run(*words).err
            process.send_signal(getattr(signal, ending))
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == (130 if ending == "SIGINT" else -9)
    server.answer, server.seen = reading, []
    run(*words)
    assert ([topics(seen)[0] for seen in server.seen], stored(repo)) == (TOPICS[3:], TOPICS)
    endings = [(line["ending"], line["input_tokens"]) for line in ledger(repo)]
    assert endings == [("interrupted", 300), ("finished", 300)]


def test_a_key_that_the_server_repeats_is_neither_shown_nor_kept(repo, server, run):
    repo.write({"a.md": "One\n", "b.md": "Two\n"})
    key = os.environ["OPENAI_API_KEY"]
    concept = {"name": "Echo", "kind": "concept", "summary": key, "quote": ""}
    server.script = [Say({**EMPTY, "concepts": [concept]}), error(401, f"Incorrect key: {key}")]
    result = run(*OPENAI)
    assert "Incorrect key: [OPENAI_API_KEY]" in result.err and KEY not in str(result)
    assert stored(repo) == ["Echo"]
    assert not [f for f in repo.path.rglob("*") if f.is_file() and KEY.encode() in f.read_bytes()]


def test_parts_cover_any_text_within_the_budget():
    chance = random.Random(1)
    pieces = ["word ", "x" * 900, "\n", "\n\n", "\n# Title\n", "語" * 70, ". ", " " * 700]
    for _ in range(100):
        text = "".join(chance.choices(pieces, k=chance.randrange(40)))
        spans = [*chunks.cut(text, chunks.Span(0, len(text)), 100)]
        assert all(0 < estimate(span.of(text)) <= 100 for span in spans)
        assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())
        assert not any(gap.of(text).strip() for gap in chunks.gaps(text, spans))


def test_a_request_over_the_tokens_per_minute_is_made_to_fit(repo, server, run):
    def answer(seen):
        if seen.limit > 2000 or len(topics(seen)) > 3:
            return error(429, "Request too large for m1 on tokens per min (TPM)")
        return reading(seen)

    server.answer = answer
    repo.write({"long.md": LONG})
    assert (run(*OPENAI).code, stored(repo)) == (0, TOPICS)
    assert len({(seen.text, seen.limit) for seen in server.seen}) == len(server.seen)
